// The panel with the source of what is selected.
/* exported showDetails, describeItem */

/** @typedef {{ acquireVsCodeApi?: () => { postMessage(place: Place): void } }} Host */

/** Only a page in VS Code has one. */
const editor = /** @type {Host} */ (globalThis).acquireVsCodeApi?.();

/** @param {Place} place */
function openCode({ file, line }) {
  if (file) {
    editor?.postMessage({ file, line });
  }
}

/** @param {Place} place */
const placeName = ({ file, line }) => (file ? `${file}:${line ?? 1}` : "");

/** @param {Item} item */
function describeItem(item) {
  const facts = [item.kind, !item.file?.endsWith(item.detail ?? "") && item.detail, !isCause(item) && gradeOf(item.score).words, item.cluster && `in “${item.cluster}”`, placeName(item)].filter(Boolean);
  return [markOfItem(item), make("b", "", item.name), make("span", "faint", facts.join(" · "))];
}

/**
 * @param {HTMLElement[]} heading
 * @param {Link[]} links
 * @param {() => void} close
 */
function showDetails(heading, links, close) {
  const closer = Object.assign(make("button", "close", "Close"), { onclick: close });
  const panel = byId("details");
  panel.replaceChildren(make("h2", "", ...heading, closer), ...links.map(describeLink));
  Object.assign(panel, { hidden: false, scrollTop: 0 });
}

/** @param {Link} link */
function describeLink({ from, to, kind, sites, either }) {
  const sentence = make("p", "", make("b", "", from.name), make("span", "faint", ` ${kind} `), make("b", "", to.name));
  return make("div", "use", sentence, make("div", "", either ? make("p", "faint", "By one of these:") : "", ...sites.map(describeSite)));
}

/** @param {Site} site */
function describeSite(site) {
  const { source, message, score = 0 } = site;
  const finding = message ? make("span", `message ${gradeOf(score).tone}`, markOf(score), message) : "";
  const element = make(editor ? "button" : "div", "site", make("code", "", source), finding, make("span", "faint", placeName(site)));
  return Object.assign(element, { onclick: () => openCode(site) });
}
