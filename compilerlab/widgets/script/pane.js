// One diagram, which scrolls and can be drawn at any scale.

import { change, part } from "./dom.js";
import { areaOf, marksMarkup } from "./marks.js";
import { write } from "./write.js";

const SVG = "http://www.w3.org/2000/svg";
const SMALLEST_READABLE = 11 / 12;
const WIDEST_SHARE = 600; // Two panes share the width as their pictures need, but neither crowds the other out.
// The marks lie over the picture in an SVG of their own, so that moving one does not make a browser redo the picture.
const PANE = `
  <h4></h4>
  <div class="cl-scroller">
    <div class="cl-layers">
      <svg class="cl-graph cl-pieces" role="img"></svg>
      <svg class="cl-graph cl-marks" aria-hidden="true"></svg>
    </div>
  </div>`;

export class PaneView {
  /** @type {Pane | undefined} */
  pane;
  /** @type {{ node: Element, markup: string, piece: Piece }[]} */
  #drawn = [];
  /** @type {Map<Name, [piece: number, row: number]>} */
  #places = new Map();
  #culledAt = "";
  scale = 1;

  constructor() {
    this.element = document.createElement("div");
    this.element.className = "cl-pane";
    this.element.innerHTML = PANE;
    this.scroller = part(this.element, ".cl-scroller");
    /** @type {SVGSVGElement} */
    this.svg = part(this.element, ".cl-pieces");
    this.overlay = part(this.element, ".cl-marks");
    this.scroller.addEventListener("scroll", () => this.#cull());
  }

  /** @param {Pane} pane */
  show(pane) {
    if (pane.picture !== this.pane?.picture) this.#paint(pane);
    this.pane = pane;
    const title = part(this.element, "h4");
    if (title.textContent !== pane.title) title.textContent = pane.title;
    const marks = marksMarkup(pane.marks, (name) => this.#find(name));
    write(this.overlay, marks);
  }

  /**
   * The piece that holds an element, and the element's number in it.
   * @param {HTMLElement} row
   */
  locate(row) {
    const piece = this.#drawn.find(({ node }) => node === row.parentElement)?.piece;
    return piece && { piece, index: Number(row.dataset.id) };
  }

  /**
   * Scale the picture, and scroll to its focus.
   * @param {"width" | "fit" | number} zoom
   */
  arrange(zoom) {
    const { width, height } = this.svg.viewBox.baseVal;
    const available = this.scroller.clientWidth;
    if (!available || !width) return;
    const across = Math.min(1, (available - 2) / width);
    if (zoom === "width") this.scale = Math.max(across, SMALLEST_READABLE);
    else if (zoom === "fit") this.scale = Math.min(across, (this.#tallest() - 6) / height);
    else this.scale = zoom;
    const size = `width: ${width * this.scale}px; height: ${height * this.scale}px`;
    change(part(this.scroller, ".cl-layers"), "style", size);
    const focus = this.#find(this.pane?.focus ?? this.#firstTitle());
    if (focus) this.#reveal(areaOf(focus));
    this.#cull();
  }

  #tallest() {
    return Number.parseFloat(getComputedStyle(this.scroller).maxHeight);
  }

  #firstTitle() {
    return this.#drawn.find(({ node }) => node.querySelector(".cl-title"))?.piece.keys[0] ?? "";
  }

  /**
   * Setting text is what takes a browser time, so a piece that is there already is only moved.
   * @param {Pane} pane
   */
  #paint({ album, picture }) {
    change(this.svg, "viewBox", picture.viewBox);
    change(this.overlay, "viewBox", picture.viewBox);
    change(this.element, "style", `flex-grow: ${Math.min(this.svg.viewBox.baseVal.width, WIDEST_SHARE)}`);
    change(this.svg, "aria-label", picture.description);
    const spare = new Map(this.#drawn.map(({ node, markup }) => [markup, node]));
    const old = this.#drawn;
    this.#places.clear();
    this.#culledAt = "";
    this.#drawn = picture.pieces.map((number, index) => {
      const piece = album.pieces[number];
      const markup = album.texts[piece.markup];
      const node = spare.get(markup) ?? document.createElementNS(SVG, "g");
      if (!spare.delete(markup)) node.innerHTML = markup;
      change(node, "transform", `translate(${piece.x} ${piece.y})`);
      piece.keys.forEach((name, row) => {
        if (name !== null) this.#places.set(name, [index, row]);
      });
      return { node, markup, piece };
    });
    const kept = new Set(this.#drawn.map(({ node }) => node));
    for (const { node } of old) if (!kept.has(node)) node.remove();
    this.#drawn.forEach(({ node }, index) => {
      if (this.svg.children[index] !== node) this.svg.insertBefore(node, this.svg.children[index] ?? null);
    });
  }

  /** @param {Name} name */
  #find(name) {
    const place = this.#places.get(name);
    if (!place) return undefined;
    const { node, piece } = this.#drawn[place[0]];
    return { element: part(node, `[data-id="${place[1]}"]`), piece };
  }

  /**
   * Scrolls the pane alone, and only if it must: scrollIntoView would move the notebook too.
   * @param {Rectangle} area
   */
  #reveal(area) {
    const { scrollTop, scrollLeft, clientHeight, clientWidth } = this.scroller;
    const corner = this.svg.viewBox.baseVal;
    const [x, y] = [(area.x - corner.x) * this.scale, (area.y - corner.y) * this.scale];
    const [width, height] = [area.width * this.scale, area.height * this.scale];
    if (y < scrollTop || y + height > scrollTop + clientHeight) this.scroller.scrollTop = y - clientHeight / 3;
    if (x < scrollLeft || x + Math.min(width, clientWidth - 20) > scrollLeft + clientWidth) {
      this.scroller.scrollLeft = x - Math.max(4, (clientWidth - width) / 2);
    }
  }

  /** A browser paints even what is scrolled far out of view, which in a tall picture is most of the work. */
  #cull() {
    const { scrollTop, clientHeight, scrollHeight } = this.scroller;
    const state = `${scrollTop} ${clientHeight} ${this.scale}`;
    if (state === this.#culledAt) return;
    this.#culledAt = state;
    for (const { node, piece } of this.#drawn) {
      const [top, bottom] = piece.span.map((y) => y * this.scale - scrollTop);
      const isFar = bottom < -0.5 * clientHeight || top > 1.5 * clientHeight;
      change(node, "display", isFar && scrollHeight > 8 * clientHeight ? "none" : "inline");
    }
  }
}
