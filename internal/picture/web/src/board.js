// The boxes and the wires between them.
/* exported Board */

/**
 * @typedef {{ links: Link[], path: Port[], pointsLeft: boolean }} Wire The links that have the same two ends on the board.
 * @typedef {{ toggle(slot: Slot): void, pickItem(item: Item): void, pickLinks(links: Link[]): void }} Gestures
 */

class Board {
  /** @type {Map<Item, HTMLElement>} */
  rows = new Map();
  /** @type {Map<Slot, HTMLElement>} */
  titles = new Map();
  /** @type {Map<Wire, Element>} */
  wires = new Map();

  /**
   * Draws the items that are shown, in place of whatever was drawn before.
   * @param {Set<Item>} shown
   * @param {Set<Item>} found
   * @param {Gestures} gestures
   */
  constructor(shown, found, gestures) {
    this.found = found;
    this.gestures = gestures;
    const stacks = columns.map((slots) =>
      slots
        .map((slot) => ({ slot, members: slot.items.filter((item) => shown.has(item)) }))
        .filter(({ members }) => members.length > 0)
        .map(({ slot, members }) => ({ slot, element: slot.lane ? make("div", "lane") : this.box(slot, members), top: 0, height: 0, left: 0, right: 0 })),
    );
    byId("columns").replaceChildren(...stacks.filter((stack) => stack.length > 0).map((stack) => make("div", "column", ...stack.map(({ element }) => element))));

    const wires = this.connect(stacks, shown);
    const used = new Set(wires.flatMap(({ path }) => path.map(({ block }) => block)));
    stacks.flat().forEach((block) => (block.element.hidden = block.slot.lane && !used.has(block)));
    const kept = stacks.map((stack) => stack.filter(({ element }) => !element.hidden));
    settle(kept, wires.map(({ path }) => path));
    for (const stack of kept) {
      stack.reduce((bottom, { element, top, height }) => {
        element.style.marginTop = `${top - bottom}px`;
        return top + height;
      }, 0);
    }
    kept.flat().forEach((block) => Object.assign(block, measure(block.element)));
    byId("wires").replaceChildren(...wires.toSorted((a, b) => gravest(a.links) - gravest(b.links)).map((wire) => this.wire(wire)));
  }

  /**
   * @param {Slot} slot
   * @param {Item[]} members
   */
  box(slot, members) {
    const name = slot.heading || "in no cluster";
    const title = make("button", "title", make("span", "name", name), slot.folded ? tally(members, slot.noun) : "");
    Object.assign(title, { title: name, ariaExpanded: String(!slot.folded), onclick: () => this.gestures.toggle(slot) });
    this.titles.set(slot, title);
    const box = make("div", "box", title, ...(slot.folded ? [] : members.map((item) => this.row(item, slot.heading))));
    box.classList.toggle("folded", slot.folded);
    box.classList.toggle("subject", slot.first.subject);
    return box;
  }

  /**
   * @param {Item} item
   * @param {string} heading
   */
  row(item, heading) {
    const [, verb, rest] = ["route", "entry point"].includes(item.kind) ? (/^(\S+) (.*)$/s.exec(item.name) ?? []) : [];
    const text = rest?.startsWith(heading) && heading.lastIndexOf("/") > 0 ? `…${rest.slice(heading.lastIndexOf("/"))}` : (rest ?? item.name);
    const parts = text.split(/(?=[./])|(?<=[^_]_)(?!_)|(?<=[a-z])(?=[A-Z])/).flatMap((part) => [part, make("wbr", "")]); // a long name breaks between its words
    const name = make("span", "name", make("b", "", ...parts), item.detail ? make("small", "", item.detail) : "");
    const row = make("button", `row ${gradeOf(item.score).tone}`, markOfItem(item), verb ? make("span", "verb", `${verb} `) : "", name);
    row.classList.toggle("finding", item.links.some((link) => link.from === item && hasFinding(link)));
    row.classList.toggle("found", this.found.has(item));
    this.rows.set(item, row);
    return Object.assign(row, { title: [item.id, item.detail ?? []].flat().join("\n"), onclick: () => this.gestures.pickItem(item) });
  }

  /**
   * Returns the wires of the links between shown items. The items of a folded box share its port and its lanes.
   * @param {(Block & { slot: Slot })[][]} stacks
   * @param {Set<Item>} shown
   */
  connect(stacks, shown) {
    /** @type {Map<Item | undefined, Port>} */
    const ports = new Map();
    /** @type {Map<Port | undefined, Port[]>} */
    const lanes = new Map();
    stacks.forEach((stack, column) => {
      for (const block of stack) {
        const { slot } = block;
        const whole = { block, offset: Object.assign(block, measure(block.element), { top: 0 }).height / 2 };
        if (slot.lane) {
          const passes = lanes.get(ports.get(slot.first)) ?? [];
          passes[column] ??= whole;
          lanes.set(ports.get(slot.first), passes);
          continue;
        }
        for (const item of slot.items) {
          const row = this.rows.get(item);
          ports.set(item, row ? { block, offset: row.offsetTop + row.offsetHeight / 2 + 1 } : whole);
        }
      }
    });

    /** @type {Map<Port, Wire[]>} */
    const arriving = new Map();
    for (const link of [...shown].flatMap((item) => item.links.filter(({ from, to }) => from === item && to !== item && shown.has(to)))) {
      const pointsLeft = link.to.column < link.from.column;
      const [left, right] = pointsLeft ? [link.to, link.from] : [link.from, link.to];
      const [start, end] = /** @type {[Port, Port]} */ ([ports.get(left), ports.get(right)]);
      const wires = arriving.get(end) ?? [];
      const twin = wires.find((wire) => wire.path[0] === start && wire.pointsLeft === pointsLeft);
      if (twin) {
        twin.links.push(link);
      } else {
        const passes = lanes.get(start)?.slice(left.column + 1, right.column) ?? [];
        arriving.set(end, [...wires, { links: [link], path: [start, ...passes, end], pointsLeft }]);
      }
    }
    return [...arriving.values()].flat();
  }

  /** @param {Wire} wire */
  wire(wire) {
    const { links } = wire;
    const { line, tip } = curveThrough(wire.path, wire.pointsLeft);
    const score = gravest(links);
    const sources = links.flatMap(({ sites }) => sites).slice(0, 8).map((site) => `${placeName(site)}  ${site.source}`);
    const group = vector("g", { class: `wire ${gradeOf(score).tone}` });
    group.append(
      Object.assign(vector("title", {}), { textContent: sources.join("\n") }),
      vector("path", { class: "line", d: line }),
      vector("path", { class: "tip", d: tip }),
      vector("path", { class: "grip", d: line }),
    );
    group.classList.toggle("finding", links.some(hasFinding));
    group.style.setProperty("--weight", `${(score === 1 ? 1.6 : 1.1) + Math.log2(links.length) / 3}px`);
    group.addEventListener("click", () => this.gestures.pickLinks(links));
    this.wires.set(wire, group);
    return group;
  }

  /**
   * Brings out some items and links, and fades the rest.
   * @param {{ items: Set<Item>, links: Set<Link>, selected?: Item }} [lit] nothing, to fade nothing
   */
  light(lit) {
    byId("board").classList.toggle("selecting", lit !== undefined);
    this.rows.forEach((row, item) => {
      row.classList.toggle("lit", lit?.items.has(item) ?? false);
      row.classList.toggle("selected", item === lit?.selected);
    });
    this.titles.forEach((title, slot) => title.parentElement?.classList.toggle("lit", slot.items.some((item) => lit?.items.has(item))));
    this.wires.forEach((group, { links }) => group.classList.toggle("lit", links.some((link) => lit?.links.has(link))));
    byId("wires").append(...byId("wires").querySelectorAll(".lit")); // over those that share their trunks
  }
}

/**
 * Counts the members of a folded box: those that fail or may, and then all.
 * @param {Item[]} members
 * @param {string} noun
 */
function tally(members, noun) {
  const grave = [1, 0.5].map((score) => ({ score, count: members.filter((item) => item.score === score).length })).filter(({ count }) => count > 0);
  const all = noun === "declaration" ? String(members.length) : `${members.length} ${noun}${members.length === 1 ? "" : "s"}`;
  const parts = grave.flatMap(({ score, count }) => [markOf(score), count < members.length ? `${count} ` : ""]);
  return make("span", "tally", ...parts, parts.at(-1) ? `of ${all}` : all);
}

/** @param {Link} link */
const hasFinding = ({ sites }) => sites.some(({ message }) => message);

/** @param {HTMLElement} element */
function measure({ offsetTop, offsetHeight, offsetLeft, offsetWidth }) {
  return { top: offsetTop, height: offsetHeight, left: offsetLeft, right: offsetLeft + offsetWidth };
}

/**
 * @param {"g" | "path" | "title"} tag
 * @param {Record<string, string>} attributes
 */
function vector(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  return element;
}
