// Draws marks over a picture, taking their shapes from the rows and arrows that they mark.
// `Diagram.marks` in draw/diagram.py does the same for pictures that are saved as files.

import { escaped, part } from "./dom.js";

/** @type {Record<string, string>} */
const SIGNS = { current: "▶", selected: "?", tracked: "●", changed: "∗", fault: "!" };
const CHARACTER = 7.25;
const SMALL_CHARACTER = 6.7;
const BASELINE = 13;

/** @typedef {{ element: Element, piece: Piece }} Drawn A row or an arrow, and the piece that it is in. */

/**
 * @param {Drawn} drawn
 * @returns {Rectangle}
 */
export function areaOf({ element, piece }) {
  const rect = element.querySelector("rect");
  const length = (/** @type {string} */ name) => Number(rect?.getAttribute(name));
  if (rect) return { x: piece.x, y: piece.y + length("y"), width: length("width"), height: length("height") };
  return { ...labelCorner(element), width: 0, height: 0 };
}

/**
 * @param {Mark[]} marks
 * @param {(name: Name) => Drawn | undefined} find
 */
export function marksMarkup(marks, find) {
  const signed = new Map(marks.filter(([kind]) => kind in SIGNS).map(([kind, name]) => [name, kind]));
  /** @type {Map<Name, { kind: string, texts: Set<string> }>} */
  const labels = new Map();
  const groups = new Set();
  for (const [kind, name, label] of marks) {
    const drawn = find(name);
    if (!drawn) continue;
    groups.add(markGroup(kind, shapesFor(drawn, kind, signed.get(name) === kind)));
    const texts = labels.get(name)?.texts ?? new Set();
    if (label) labels.set(name, { kind, texts: texts.add(kind === "point" ? `▴ ${label}` : label) });
  }
  for (const [name, { kind, texts }] of labels) {
    const drawn = find(name);
    if (drawn) groups.add(markGroup(kind, labelFor(drawn, [...texts].join(", "))));
  }
  return [...groups].join("");
}

/**
 * @param {string} kind
 * @param {string} shapes
 */
function markGroup(kind, shapes) {
  return `<g class="cl-mark cl-${escaped(kind)}">${shapes}</g>`;
}

/**
 * @param {Drawn} drawn
 * @param {string} kind
 * @param {boolean} hasSign
 */
function shapesFor(drawn, kind, hasSign) {
  if (drawn.element.matches(".cl-arrow")) {
    return part(drawn.element, "path").outerHTML + part(drawn.element, "polygon").outerHTML;
  }
  const { x, y, width, height } = areaOf(drawn);
  if (kind === "point") return `<path d="M${x},${y}h${width}"/>`;
  const sign = hasSign ? `<text x="${x + 3}" y="${y + BASELINE}">${SIGNS[kind]}</text>` : "";
  return `<rect x="${x}" y="${y}" width="${width}" height="${height}"/>${sign}`;
}

/**
 * A label ends where its row does. If it has too little room it sticks out, and does not cover the row's text.
 * @param {Drawn} drawn
 * @param {string} label
 */
function labelFor(drawn, label) {
  const area = areaOf(drawn);
  const own = part(drawn.element, ".cl-code, .cl-label");
  const columns = own.textContent?.length ?? 0;
  let x = area.x + (columns ? columns * SMALL_CHARACTER + 4 : 0);
  if (area.width) {
    const textEnd = area.x + Number(own.getAttribute("x")) + (columns + 1) * CHARACTER;
    x = Math.max(textEnd, area.x + area.width - label.length * SMALL_CHARACTER - 4);
  }
  return `<text class="cl-tag" x="${x}" y="${area.y + BASELINE}">${escaped(label)}</text>`;
}

/** @param {Element} arrow */
function labelCorner(arrow) {
  const label = part(arrow, ".cl-label");
  return { x: Number(label.getAttribute("x")), y: Number(label.getAttribute("y")) - BASELINE };
}
