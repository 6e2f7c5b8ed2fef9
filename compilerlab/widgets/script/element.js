// The custom element that a cell's output is, and how it finds its kernel.
//
// An output holds all that it shows, so it works when it is reopened, exported or saved as a file. While there
// is a kernel, a widget that is never displayed joins the two: both know the same `link`.

import { BenchView } from "./bench.js";
import { DownloadView } from "./download.js";
import { Link } from "./link.js";
import { ListingView } from "./listing.js";
import { PlayerView } from "./player.js";

class WidgetElement extends HTMLElement {
  /** @type {Map<string, Link>} */
  static #links = new Map();
  /** @type {Set<WidgetElement>} */
  static #onPage = new Set();
  /** @type {import("./view.js").View | undefined} */
  #view;
  #isStarting = false;

  /** @param {Model} model */
  static async connect(model) {
    const id = model.get("link");
    const elements = () => [...WidgetElement.#onPage].filter((element) => element.dataset.link === id);
    const setLink = (/** @type {Link | undefined} */ link) => {
      if (link) WidgetElement.#links.set(id, link);
      else WidgetElement.#links.delete(id);
      for (const element of elements()) element.#update();
    };
    // A notebook can hold the state of widgets whose kernel is long gone.
    if (!(await model.widget_manager.get_model(id)).comm_live) return;
    const onMessage = (/** @type {Message} */ message) => {
      for (const element of elements()) element.#view?.receive(message);
    };
    /** @type {Link} */
    const link = new Link(model, onMessage, () => WidgetElement.#links.get(id) === link && setLink(undefined));
    setLink(link);
  }

  connectedCallback() {
    WidgetElement.#onPage.add(this);
    // The still picture inside this element must have been read before it can be replaced.
    if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", () => this.#update());
    else this.#update();
  }

  disconnectedCallback() {
    WidgetElement.#onPage.delete(this);
  }

  async #update() {
    const link = () => WidgetElement.#links.get(this.dataset.link ?? "") ?? null;
    if (this.#isStarting) return;
    if (!this.#view) {
      this.#isStarting = true;
      const greeting = this.dataset.packed
        ? await unpack(this.dataset.packed)
        : await link()?.ask({ everything: true });
      this.#isStarting = false;
      if (greeting?.recording) this.#view = new PlayerView(greeting.recording, greeting);
      if (greeting?.frame) this.#view = new BenchView(greeting.frame, (id) => elementFor(this.localName, id, true));
      if (greeting?.listing)
        this.#view = new ListingView(greeting.listing, (id) => elementFor(this.localName, id, true));
      if (greeting?.downloadAdvice) this.#view = new DownloadView(greeting.downloadAdvice);
      if (!this.#view) return;
      this.replaceChildren(this.#view.root);
      if (this.dataset.isOpened) requestAnimationFrame(() => this.#present());
    }
    this.#view.link = link();
    await this.#view.onLink();
  }

  /** A player that a workbench has just opened is what the reader wants to see next. */
  #present() {
    this.scrollIntoView({ block: "nearest" });
    this.#view?.stage.focus({ preventScroll: true });
  }
}

/**
 * @param {string} packed JSON, compressed with gzip, in base 64.
 * @returns {Promise<Message>}
 */
function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/**
 * An element with nothing in it, which asks the kernel for what to show.
 * @param {string} tag
 * @param {string} link
 */
function elementFor(tag, link, isOpened = false) {
  const element = document.createElement(tag);
  element.dataset.link = link;
  if (isOpened) element.dataset.isOpened = "yes";
  return element;
}

/**
 * Every output brings this script. The first to run defines the element, and the others use that definition.
 * @param {string} tag
 * @param {string} css
 * @returns What anywidget wants of a module.
 */
export function install(tag, css) {
  if (!customElements.get(tag)) {
    document.head.append(Object.assign(document.createElement("style"), { textContent: css }));
    customElements.define(tag, WidgetElement);
  }
  const defined = /** @type {typeof WidgetElement} */ (customElements.get(tag));
  return {
    /** @param {{ model: Model }} context */
    initialize({ model }) {
      defined.connect(model); // Not awaited: it waits for the model, which is ready only when this returns.
    },
    /** @param {{ model: Model, el: HTMLElement }} context For a widget that is put in a box of ipywidgets. */
    render({ model, el }) {
      el.append(elementFor(tag, model.get("link")));
    },
  };
}
