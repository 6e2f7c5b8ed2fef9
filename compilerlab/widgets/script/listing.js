// The annotated listing of `cl.why`. It reads the same with no kernel, but needs one to open the player.

import { around, part } from "./dom.js";
import { View } from "./view.js";

const NO_KERNEL = "The player needs a running kernel. Run this cell in JupyterLab, and then click again.";

export class ListingView extends View {
  /**
   * @param {string} html
   * @param {(link: string) => HTMLElement} playerFor
   */
  constructor(html, playerFor) {
    super();
    this.playerFor = playerFor;
    this.stage.hidden = true;
    this.listing = part(this.root, ".cl-above");
    this.listing.classList.add("cl-listing");
    this.listing.innerHTML = html;
    this.listing.addEventListener("click", (event) => {
      if (getSelection()?.isCollapsed !== false) this.#open(event); // Otherwise the reader is selecting text.
    });
    this.listing.addEventListener("keydown", (event) => {
      if (![" ", "Enter"].includes(event.key) || event.shiftKey || event.ctrlKey || event.metaKey) return;
      event.stopPropagation();
      this.#open(event);
    });
  }

  /** @override */
  async onLink() {
    if (this.link) this.notice("");
  }

  /** @param {Event} event */
  async #open(event) {
    const row = around(event, "[data-command]");
    if (!row) return;
    event.preventDefault();
    if (!this.link) this.notice(NO_KERNEL);
    const reply = await this.ask({ open: Number(row.dataset.command) });
    if (!reply?.opened) return;
    this.listing.querySelector("[aria-current]")?.removeAttribute("aria-current");
    row.setAttribute("aria-current", "true");
    part(this.root, ".cl-below").replaceChildren(this.playerFor(reply.opened));
  }
}
