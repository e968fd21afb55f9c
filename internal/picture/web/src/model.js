// The picture, as package picture writes it. The files of this folder are joined into one script.
/* exported picture, items, columns, gradeOf, gravest, linksFrom, around, byId, make, markOf, markOfItem */
"use strict";

/**
 * @typedef {{ file?: string, line?: number }} Place
 * @typedef {Place & { source: string, message?: string, score?: number }} Site
 * @typedef {Place & { id: string, name: string, kind: string, subject: boolean, detail?: string, score: number, cluster: string }} Described
 * @typedef {object} Picture
 * @property {string} summary
 * @property {Described[]} nodes
 * @property {{ from: number, to: number, kind: string, score: number, sites: Site[], either?: boolean }[]} edges
 * @property {string[]} cut
 * @property {{ heading: string, nodes: number[], noun: string, lane: boolean, folded: boolean }[][]} columns
 *
 * @typedef {Described & { links: Link[], column: number }} Item A node, with its edges.
 * @typedef {{ from: Item, to: Item, kind: string, score: number, sites: Site[], either?: boolean }} Link
 * @typedef {{ heading: string, items: Item[], first: Item, noun: string, lane: boolean, folded: boolean }} Slot
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(text: string) => Picture} */
const parsePicture = JSON.parse;
const picture = parsePicture(byId("data").textContent);

/** @type {Item[]} */
const items = picture.nodes.map((node) => ({ ...node, links: [], column: 0 }));

/** @param {number} position */
const itemAt = (position) => /** @type {Item} */ (items[position]);

for (const edge of picture.edges) {
  const link = { ...edge, from: itemAt(edge.from), to: itemAt(edge.to) };
  new Set([link.from, link.to]).forEach((end) => end.links.push(link));
}

/** @type {Slot[][]} */
const columns = picture.columns.map((slots, column) =>
  slots.map(({ nodes, ...slot }) => {
    if (!slot.lane) {
      nodes.forEach((node) => (itemAt(node).column = column));
    }
    return { ...slot, items: nodes.map(itemAt), first: itemAt(nodes[0] ?? 0) };
  }),
);

/** @param {number} score */
function gradeOf(score) {
  if (score >= 0.5) {
    return score === 1 ? { tone: "hard", words: "fails" } : { tone: "medium", words: "may fail" };
  }
  return score > 0 ? { tone: "soft", words: "affected" } : { tone: "plain", words: "" };
}

/** @param {{ score: number }[]} scored */
const gravest = (scored) => scored.reduce((highest, { score }) => Math.max(highest, score), 0);

/**
 * Returns the links on all chains from some items to one side, nearest first.
 * @param {Item[]} origins
 * @param {-1 | 1} side left or right
 */
function linksFrom(origins, side) {
  const reached = new Set(origins);
  /** @type {Link[]} */
  const links = [];
  for (const item of reached) {
    for (const link of item.links) {
      const other = link.from === item ? link.to : link.from;
      if (Math.sign(other.column - item.column) === side) {
        links.push(link);
        reached.add(other);
      }
    }
  }
  return links;
}

/**
 * Returns some items with all that lies on their chains.
 * @param {Item[]} origins
 */
function around(origins) {
  const links = [...linksFrom(origins, -1), ...linksFrom(origins, 1)];
  return { links: new Set(links), items: new Set([...origins, ...links.flatMap(({ from, to }) => [from, to])]) };
}

/**
 * Replaces what would hide or reorder the text around it.
 * @param {string} text
 */
const printable = (text) => text.replace(/\s/g, " ").replace(/[\p{Cc}\p{Bidi_Control}]/gu, "\ufffd");

/**
 * Makes an element. Strings become text, never markup.
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children.map((child) => (typeof child === "string" ? printable(child) : child)));
  return element;
}

/** @param {number} score */
function markOf(score) {
  const { tone, words } = gradeOf(score);
  return Object.assign(make("span", `mark ${tone}`), { role: "img", ariaLabel: words, title: words });
}

/**
 * The subject is not affected by itself.
 * @param {Item} item
 */
const isCause = ({ subject, score }) => subject && score < 0.5;

/** @param {Item} item */
const markOfItem = (item) => (isCause(item) ? make("span", "mark cause") : markOf(item.score));
