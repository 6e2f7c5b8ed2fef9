// A workbench's controls, which Python describes. They are made once and then only updated, to keep the focus.

import { change, escaped, part } from "./dom.js";
import { write } from "./write.js";

/** @param {Control} control */
function controlMarkup({ kind, label }) {
  const text = escaped(label);
  return {
    button: `<button>${text}</button>`,
    toggle: `<button>${text}</button>`,
    copy: `<button>${text}</button>`,
    check: `<label><input type="checkbox"> ${text}</label>`,
    menu: `<label>${text} <select></select></label>`,
    choice: `<span role="group" aria-label="${text}"></span>`,
    field: `<input type="text" placeholder="${text}" aria-label="${text}" spellcheck="false">`,
    text: `<textarea rows="10" aria-label="${text}" spellcheck="false"></textarea>`,
  }[kind];
}

export class ControlView {
  /**
   * @param {Control} control
   * @param {{ edit(value: string | boolean): void, send(isPress: boolean): void }} bench
   */
  constructor(control, bench) {
    const template = document.createElement("template");
    template.innerHTML = controlMarkup(control);
    this.element = part(template.content, "*");
    this.element.className = control.style;
    this.element.title = control.tip;
    const input = /** @type {HTMLInputElement} */ (this.element.querySelector("input, select") ?? this.element);
    this.input = input;
    const choose = (/** @type {string | boolean} */ value) => {
      bench.edit(value);
      bench.send(false);
    };
    const { kind } = control;
    input.addEventListener("click", (event) => {
      // A double click on a button that deletes is one wish, not two.
      if (kind === "button" && !(control.style === "cl-once" && event.detail > 1)) bench.send(true);
      if (kind === "toggle") choose(input.getAttribute("aria-pressed") !== "true");
      if (kind === "choice" && event.target instanceof HTMLButtonElement) choose(event.target.value);
      if (kind === "copy") this.#copy();
    });
    input.addEventListener("input", () => {
      if (kind === "field" || kind === "text") bench.edit(input.value);
      else choose(kind === "check" ? input.checked : input.value);
    });
    input.addEventListener("keydown", (event) => {
      const hasControl = event.ctrlKey || event.metaKey;
      if (kind === "field" && event.key === "Enter" && !event.shiftKey && !hasControl) {
        input.select(); // So that what is typed next replaces it, even before the kernel has emptied the field.
        bench.send(true);
      } else if (kind === "text" && event.key === "Enter" && (event.shiftKey || hasControl)) {
        event.preventDefault(); // The notebook would run the cell, and what has been typed would go with the output.
        event.stopPropagation();
        bench.send(false);
      } else if (kind === "text" && event.key === "s" && hasControl) {
        bench.send(false);
      }
    });
    // Redrawing while the mouse is down would move what it is on, and the click would be lost.
    const apply = () => (input.closest(".cl-widget:active") ? setTimeout(apply, 50) : bench.send(false));
    if (kind === "text") input.addEventListener("change", () => setTimeout(apply));
  }

  /**
   * @param {Control} control
   * @param {boolean} isAwake
   * @param {boolean} isSettled Whether the kernel has seen all that the reader did to it.
   */
  update({ kind, value, options, style, isEnabled, isHidden }, isAwake, isSettled) {
    const { input } = this;
    this.element.hidden = isHidden;
    if (kind === "text") input.readOnly = !isAwake || style === "cl-output";
    else if (kind !== "copy") input.disabled = !isAwake || !isEnabled;
    if (!isSettled) return;
    if (kind === "choice") {
      const buttons = options.map(([label, option]) => `<button value="${escaped(option)}">${escaped(label)}</button>`);
      write(input, buttons.join(""));
      for (const button of input.querySelectorAll("button")) {
        change(button, "aria-pressed", String(button.value === value));
        button.disabled = !isAwake;
      }
    } else if (kind === "toggle") {
      change(input, "aria-pressed", String(value));
    } else if (kind === "check") {
      input.checked = Boolean(value);
    } else if (kind === "menu") {
      const items = options.map(([label, option]) => `<option value="${escaped(option)}">${escaped(label)}</option>`);
      write(input, items.join(""));
    }
    if (["menu", "field", "text"].includes(kind) && input.value !== value) input.value = String(value);
  }

  #copy() {
    /** @type {HTMLTextAreaElement} */
    const output = part(this.element.closest(".cl-below") ?? document, "textarea.cl-output");
    output.select();
    document.execCommand("copy"); // The newer interface is missing on a server without HTTPS.
  }
}
