// The player's buttons, slider and menus. Each use of one is a command.

import { around, change, escaped, part } from "./dom.js";

const TRANSPORT = `
  <div class="cl-controls">
    <button name="back" title="The step before (←)">Back</button>
    <button name="next" title="The next step (→)" class="cl-primary">Next</button>
    <button name="next_change" title="The next step that edits the code">Skip to change</button>
    <button name="play"></button>
    <button name="rewind" title="Stop, and go to the start (Home)">■ Stop</button>
    <input name="step" type="range" min="0" aria-label="Step">
  </div>
  <div class="cl-controls">
    <label>Phase <select name="phase"></select></label>
    <label>Follow <select name="follow"></select></label>
    <button name="compare">Before and after</button>
    <button name="difference" title="Go to the next block that differs">Show another change</button>
  </div>`;

export class Transport {
  /**
   * @param {HTMLElement} parent
   * @param {Recording} recording
   * @param {(command: string, value: string) => void} obey
   */
  constructor(parent, recording, obey) {
    parent.innerHTML = TRANSPORT;
    this.recording = recording;
    this.control = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (part(parent, `[name=${name}]`));
    const option = (/** @type {string} */ name, /** @type {number | string} */ value) => {
      return `<option value="${value}">${escaped(name)}</option>`;
    };
    const subjects = recording.subjects.map(({ name }, index) => option(name, index));
    this.control("phase").innerHTML = recording.phases.map(([name], index) => option(name, index)).join("");
    this.control("follow").innerHTML = option("everything", "") + subjects.join("");
    this.control("step").max = String(recording.count - 1);
    part(parent, "label:has([name=follow])").hidden = subjects.length === 0;
    this.control("next_change").hidden = this.control("compare").hidden = recording.changes.length === 0;
    parent.addEventListener("click", (event) => {
      const button = around(event, "button");
      if (button instanceof HTMLButtonElement) obey(button.name, "");
    });
    parent.addEventListener("input", ({ target }) => {
      if (target instanceof HTMLInputElement || target instanceof HTMLSelectElement) obey(target.name, target.value);
    });
  }

  /**
   * @param {Place} place
   * @param {{ phase: string, isPlaying: boolean, isComparing: boolean }} state
   */
  show({ step, followed }, { phase, isPlaying, isComparing }) {
    const phaseNumber = this.recording.phases.findIndex(([name]) => name === phase);
    const values = { step, follow: followed ?? "", ...(isComparing ? {} : { phase: phaseNumber }) };
    for (const [name, value] of Object.entries(values)) {
      if (this.control(name).value !== String(value)) this.control(name).value = String(value);
    }
    const label = isPlaying ? "❚❚ Pause" : "▶ Play";
    if (this.control("play").textContent !== label) this.control("play").textContent = label;
    change(this.control("compare"), "aria-pressed", String(isComparing));
    this.control("difference").hidden = !isComparing || this.recording.differences.length < 2;
  }
}
