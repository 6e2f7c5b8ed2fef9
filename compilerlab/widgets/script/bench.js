// A workbench: it shows what the kernel sends, and sends back what the reader does.

import { ControlView } from "./controls.js";
import { part } from "./dom.js";
import { View } from "./view.js";

export class BenchView extends View {
  /** @type {Map<number, ControlView>} */
  #controls = new Map();
  /** @type {Record<number, string | boolean>} What has been typed or chosen, and not yet sent. */
  #edits = {};
  #unanswered = 0;
  #opened = document.createElement("div");

  /**
   * @param {BenchFrame} frame
   * @param {(link: string) => HTMLElement} playerFor
   */
  constructor(frame, playerFor) {
    super();
    this.root.classList.add("cl-bench");
    part(this.stage, ".cl-side").classList.toggle("cl-wide", frame.side.includes('class="cl-diff"'));
    this.frame = frame;
    this.playerFor = playerFor;
    part(this.root, ".cl-above").append(...frame.above.map((row) => this.#makeRow(row)));
    part(this.root, ".cl-below").append(...frame.below.map((row) => this.#makeRow(row)), this.#opened);
    this.receive({ frame });
    addEventListener("beforeunload", () => Object.keys(this.#edits).length && this.#send({})); // Text half typed.
  }

  /** @override */
  async onLink() {
    this.notice(this.link ? "" : this.frame.advice);
    this.#updateControls();
    await this.#send({ hello: true });
  }

  /** @override @param {Message} message */
  receive({ frame }) {
    if (!frame) return;
    this.frame = frame;
    const { album } = frame;
    const panes = frame.panes.map((pane) => ({ ...pane, album, picture: album.pictures[pane.picture] }));
    this.stage.hidden = panes.length === 0;
    this.show({ ...frame, side: [frame.side], panes });
    this.#updateControls();
    if ((this.#opened.dataset.link ?? "") !== frame.opened) {
      this.#opened.dataset.link = frame.opened;
      this.#opened.replaceChildren(...(frame.opened ? [this.playerFor(frame.opened)] : []));
    }
  }

  /** @override @param {Name} name @param {number} _pane @param {boolean} isRepeat */
  onPick(name, _pane, isRepeat) {
    this.#send({ click: name, isRepeat });
  }

  /** @override @param {Name} name */
  onGoTo(name) {
    this.#send({ wanted: name });
  }

  /** @override @param {string} command */
  onCommand(command) {
    this.#send({ command });
  }

  /** @override @param {string} text @param {number} skipped */
  async onFind(text, skipped) {
    return (await this.#send({ find: text, skipped }))?.matches ?? 0;
  }

  /** @param {Control[]} controls */
  #makeRow(controls) {
    const row = document.createElement("div");
    row.className = "cl-controls";
    for (const control of controls) {
      const view = new ControlView(control, {
        edit: (value) => {
          this.#edits[control.id] = value;
        },
        send: (isPress) => this.#send(isPress ? { press: control.id } : {}),
      });
      this.#controls.set(control.id, view);
      row.append(view.element);
    }
    return row;
  }

  /** @param {object} request */
  async #send(request) {
    if (!this.link) return null;
    const edits = this.#edits;
    this.#edits = {};
    this.#unanswered += 1;
    const reply = await this.ask({ ...request, edits });
    this.#unanswered -= 1;
    if (reply) this.receive(reply);
    return reply;
  }

  #updateControls() {
    const isAwake = this.link !== null;
    for (const control of [...this.frame.above, ...this.frame.below].flat()) {
      const isSettled = !isAwake || (this.#unanswered === 0 && !(control.id in this.#edits));
      this.#controls.get(control.id)?.update(control, isAwake, isSettled);
    }
    for (const button of this.stage.querySelectorAll("[data-command]")) button.toggleAttribute("disabled", !isAwake);
    /** @type {HTMLInputElement} */ (part(this.stage, "[type=search]")).disabled = !isAwake;
    this.stage.classList.toggle("cl-asleep", !isAwake);
  }
}
