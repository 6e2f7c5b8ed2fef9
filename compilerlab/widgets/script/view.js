// What the player and the workbenches share: a caption, diagrams, a side panel and a footer, and perhaps a kernel.

import { around, escaped, part } from "./dom.js";
import { PaneView } from "./pane.js";
import { write } from "./write.js";

const STEP_KEYS = ["ArrowLeft", "ArrowRight", "Home", "End"];
const ZOOM_STEP = 1.25;
const PATIENCE = 1000; // Milliseconds before we say that the kernel is keeping us waiting.
const SKELETON = `
  <div class="cl-above"></div>
  <div class="cl-notice" role="status"></div>
  <div class="cl-stage" tabindex="0">
    <div class="cl-caption" aria-live="polite" aria-atomic="true"></div>
    <div class="cl-middle"><div class="cl-panes"></div><div class="cl-side"></div></div>
    <div class="cl-footer">
      <span class="cl-tools">
        <button data-zoom="out" title="Zoom out" aria-label="Zoom out">−</button>
        <button data-zoom="in" title="Zoom in" aria-label="Zoom in">+</button>
        <button data-zoom="fit" title="Show the whole diagram">Fit</button>
        <button data-zoom="screen" title="Escape comes back">Full screen</button>
        <input type="search" placeholder="Find…" aria-label="Find an instruction" title="Enter finds the next">
        <output></output>
      </span>
      <span class="cl-legend"></span><code class="cl-call"></code>
    </div>
  </div>
  <div class="cl-below"></div>`;

export class View {
  /** @type {import("./link.js").Link | null} */
  link = null;
  /** @type {PaneView[]} */
  #panes = [];
  /** @type {"width" | "fit" | number} */
  #zoom = "width";
  #search = { text: "", count: 0 };

  constructor() {
    this.root = document.createElement("div");
    // JupyterLab would otherwise set what lies between two dollar signs as mathematics.
    this.root.className = "cl-widget mathjax_ignore tex2jax_ignore";
    this.root.innerHTML = SKELETON;
    this.stage = part(this.root, ".cl-stage");
    part(this.stage, "[data-zoom=screen]").hidden = !document.fullscreenEnabled; // A frame may forbid it.
    this.stage.addEventListener("click", (event) => this.#onClick(event));
    this.root.addEventListener("keydown", (event) => this.#onKey(event));
    new ResizeObserver(() => requestAnimationFrame(() => this.#arrange())).observe(part(this.stage, ".cl-panes"));
  }

  // What each kind of view decides

  /** Called when the kernel has come or gone. */
  async onLink() {}
  /** @param {Message} _message */
  receive(_message) {}
  /**
   * @param {Name} _name A row or an arrow that was clicked.
   * @param {number} _pane
   * @param {boolean} _isRepeat Whether it was the second half of a double click.
   */
  onPick(_name, _pane, _isRepeat) {}
  /** @param {Name} _name Something out of the picture, to go to. */
  onGoTo(_name) {}
  /** @param {string} _command A key's name, or the `data-command` of a button in the side panel. */
  onCommand(_command) {}
  /**
   * @param {string} _text
   * @param {number} _skipped How many matches to pass, going round as often as it takes.
   * @returns {Promise<number>} How many there are.
   */
  async onFind(_text, _skipped) {
    return 0;
  }

  /** @param {{ caption: string, panes: Pane[], side: string[], legend: string, call: string }} content */
  show({ caption, panes, side, legend, call }) {
    if (panes.length !== this.#panes.length) {
      this.#panes = panes.map(() => new PaneView());
      part(this.stage, ".cl-panes").replaceChildren(...this.#panes.map(({ element }) => element));
      this.stage.dataset.panes = String(panes.length);
    }
    panes.forEach((pane, index) => {
      this.#panes[index].show(pane);
    });
    write(part(this.stage, ".cl-caption"), caption);
    write(part(this.stage, ".cl-side"), ...side);
    write(part(this.stage, ".cl-legend"), escaped(legend));
    write(part(this.stage, ".cl-call"), escaped(call));
    this.#arrange();
    this.#revealLitRow();
  }

  /** @param {string} text */
  notice(text) {
    write(part(this.root, ".cl-notice"), escaped(text));
  }

  /**
   * @param {object} request
   * @returns {Promise<Message | null>} Nothing, if there is no kernel or it goes before it has answered.
   */
  async ask(request) {
    if (!this.link) return null;
    const timer = setTimeout(() => this.notice("Waiting for the kernel…"), PATIENCE);
    const reply = await this.link.ask(request);
    clearTimeout(timer);
    if (reply) this.notice(reply.error ?? "");
    return reply;
  }

  /** A table can be longer than the side panel. An answer, which is above it, matters more. */
  #revealLitRow() {
    const side = part(this.stage, ".cl-side");
    const row = side.querySelector(".cl-lit")?.getBoundingClientRect();
    if (!row || side.querySelector(".cl-answer")) return;
    const { top, bottom } = side.getBoundingClientRect();
    if (row.top < top || row.bottom > bottom) side.scrollTop += row.top - (top + bottom) / 2;
  }

  #arrange() {
    for (const pane of this.#panes) pane.arrange(this.#zoom);
  }

  /** @param {MouseEvent} event */
  #onClick(event) {
    const target = around(event, "[data-zoom], [data-command], .cl-scroller [data-id]");
    if (!target) return;
    const { zoom, command } = target.dataset;
    if (zoom) {
      this.#changeZoom(zoom);
      return;
    }
    // What was clicked is about to be redrawn. If the focus went with it, the arrow keys would stop working.
    this.stage.focus({ preventScroll: true });
    if (command) this.onCommand(command);
    this.#panes.forEach((pane, number) => {
      const found = pane.locate(target);
      if (!found) return;
      const name = found.piece.keys[found.index];
      if (name !== null) this.onPick(name, number, event.detail > 1);
      else if (found.index in found.piece.links) this.onGoTo(found.piece.links[found.index]);
    });
  }

  /** @param {string} wish */
  #changeZoom(wish) {
    const factor = wish === "in" ? ZOOM_STEP : 1 / ZOOM_STEP;
    if (wish === "screen" && document.fullscreenElement) document.exitFullscreen();
    else if (wish === "screen") this.root.requestFullscreen();
    else if (wish === "fit") this.#zoom = this.#zoom === "fit" ? "width" : "fit";
    else this.#zoom = Math.min(4, Math.max(0.05, this.#panes[0].scale * factor));
    this.#arrange();
  }

  /**
   * Every key that is not ours goes on to the notebook, so that its shortcuts still work.
   * @param {KeyboardEvent} event
   */
  #onKey(event) {
    const { key, target } = event;
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey || (event.shiftKey && key === "Enter");
    if (isShortcut || key === "Escape" || !(target instanceof HTMLElement)) return;
    if (around(event, ".cl-widget") !== this.root) return;
    const isTyping = target.matches("textarea, [type=text], [type=search]");
    if (key === "Enter" && target instanceof HTMLInputElement && target.type === "search") {
      this.#find(target.value.trim());
    } else if (STEP_KEYS.includes(key) && !isTyping) {
      event.preventDefault();
      event.stopPropagation();
      this.onCommand(key);
    }
    const isPress = target.matches("button") && (key === "Enter" || key === " ");
    if (isPress || target.matches("input, select, textarea")) event.stopPropagation();
  }

  /** @param {string} text */
  async #find(text) {
    const skipped = text === this.#search.text ? this.#search.count : 0;
    this.#search = { text, count: skipped + 1 };
    const matches = text ? await this.onFind(text, skipped) : 0;
    const result = matches ? `${(skipped % matches) + 1} of ${matches}` : "no match";
    part(this.stage, "output").textContent = text ? result : "";
  }
}
