// What the reader does: fold, select, search, zoom and pan.

const view = byId("view");
const search = /** @type {HTMLInputElement} */ (byId("search"));
const boxes = columns.flat().filter(({ lane }) => !lane);

/** A search that leaves no more items than this unfolds them all. */
const fewItems = 80;

/** The page begins at a zoom that shows both sides, if that can still be read. */
const [easyZoom, leastZoom] = [0.85, 0.62];

let shown = new Set(items);
/** @type {Set<Item>} */
let found = new Set();
/** @type {Parameters<Board["light"]>[0]} */
let lit;
/** @type {Slot[] | undefined} */
let foldedBeforeSearch;
let zoom = 1;

/** @type {Gestures} */
const gestures = {
  toggle(slot) {
    const before = board.titles.get(slot)?.getBoundingClientRect();
    slot.folded = !slot.folded;
    redraw();
    // The box stays under the pointer, and keeps the focus.
    const title = board.titles.get(slot);
    if (before && title) {
      const after = title.getBoundingClientRect();
      view.scrollBy(after.left - before.left, after.top - before.top);
      title.focus({ preventScroll: true });
    }
  },

  pickItem(item) {
    const links = new Set([...item.links.filter(({ from, to }) => from === to), ...linksFrom([item], -1), ...item.links]);
    board.light((lit = { ...around([item]), selected: item }));
    showDetails(describeItem(item), [...links], deselect);
    board.rows.get(item)?.scrollIntoView({ block: "nearest", inline: "nearest" });
    openCode(item);
  },

  pickLinks(links) {
    board.light((lit = { links: new Set(links), items: new Set(links.flatMap(({ from, to }) => [from, to])) }));
    showDetails([make("span", "", links.length === 1 ? "1 use" : `${links.length} uses`)], links, deselect);
    if (links.length === 1) {
      openCode(links[0]?.sites[0] ?? {});
    }
  },
};

// Names wrap before the board gets wider than its view.
byId("board").style.setProperty("--share", `${(view.clientWidth / easyZoom - 150) / columns.length - 60}px`);
let board = new Board(shown, found, gestures);

function redraw() {
  // Rows are measured at their true size, where no length is rounded.
  const { scrollLeft, scrollTop } = view;
  byId("board").style.zoom = "1";
  board = new Board(shown, found, gestures);
  board.light(lit);
  byId("board").style.zoom = String(zoom);
  view.scrollTo(scrollLeft, scrollTop);
}

function deselect() {
  board.light((lit = undefined));
  byId("details").hidden = true;
}

/** @param {(box: Slot) => boolean} folds */
function refold(folds) {
  boxes.forEach((box) => (box.folded = folds(box)));
  redraw();
  const [first] = found.size > 0 ? found : items.filter((item) => item.subject);
  board.titles.forEach((title, box) => first && box.items.includes(first) && title.scrollIntoView({ block: "center", inline: "nearest" }));
}

/** Shows only what has each word of the search, with its chains. */
function filter() {
  /** @param {string} text */
  const plain = (text) => text.normalize("NFKC").toLowerCase();
  const words = plain(search.value).split(/\s+/).filter(Boolean);
  const folded = (foldedBeforeSearch ??= boxes.filter((box) => box.folded));
  found = new Set(items.filter(({ id, name, file }) => words.length > 0 && words.every((word) => plain(`${id} ${name} ${file ?? ""}`).includes(word))));
  shown = words.length > 0 ? around([...found]).items : new Set(items);
  byId("found").textContent = words.length > 0 ? `${found.size} found` : "";
  deselect();
  if (words.length > 0) {
    refold((box) => shown.size > fewItems && folded.includes(box) && !box.items.some((item) => found.has(item)));
  } else {
    foldedBeforeSearch = undefined;
    refold((box) => folded.includes(box));
  }
}

function pickNextFound() {
  const rows = [...board.rows.keys()].filter((item) => found.has(item));
  const next = rows[(rows.findIndex((item) => item === lit?.selected) + 1) % rows.length];
  if (next) {
    gestures.pickItem(next);
  }
}

/** @param {number} wish */
function zoomTo(wish) {
  const factor = Math.min(Math.max(wish, 0.2), 2) / zoom;
  const [x, y] = [view.clientWidth / 2, view.clientHeight / 2];
  const [left, top] = [(view.scrollLeft + x) * factor - x, (view.scrollTop + y) * factor - y];
  byId("board").style.zoom = String((zoom *= factor));
  view.scrollTo(left, top);
}

/** Returns the zooms at which the board is as wide, and as high, as its view. */
function fits() {
  const { width, height } = byId("board").getBoundingClientRect();
  return { across: (zoom * (view.clientWidth - 4)) / width, down: (zoom * (view.clientHeight - 4)) / height };
}

search.oninput = filter;
search.addEventListener("keydown", ({ key }) => {
  if (key === "Enter") {
    pickNextFound();
  }
});
byId("fold").onclick = () => refold((box) => !box.first.subject || box.items.length > 1);
byId("unfold").onclick = () => refold(() => false);
byId("smaller").onclick = () => zoomTo(zoom / 1.2);
byId("larger").onclick = () => zoomTo(zoom * 1.2);
byId("fit").onclick = () => zoomTo(Math.min(1, ...Object.values(fits())));

view.addEventListener("pointermove", ({ buttons, movementX, movementY, pointerType, target }) => {
  if (buttons === 1 && pointerType === "mouse" && !(target instanceof Element && target.closest(".box"))) {
    view.scrollBy(-movementX, -movementY);
  }
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    deselect();
  } else if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.select();
  }
});

byId("summary").textContent = picture.summary;
byId("cut").textContent = picture.cut.join(" ");
for (const score of [1, 0.5, 0.1].filter((score) => items.some((item) => item.score === score && !isCause(item)))) {
  byId("legend").append(make("span", "", markOf(score), gradeOf(score).words));
}
const findings = items.flatMap(({ links }) => links.filter(hasFinding));
if (findings.length > 0) {
  byId("legend").append(make("span", `shade ${gradeOf(gravest(findings)).tone}`, "has a line to fix"));
}
byId("legend").append(make("span", "", "An arrow points to what is used."));
zoomTo(fits().across < leastZoom ? easyZoom : Math.min(fits().across, 1));
refold((box) => box.folded);
