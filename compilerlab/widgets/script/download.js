// The button that downloads a learner's folder. It has JupyterLab save first, and says what could not be saved.

import { part } from "./dom.js";
import { evaluateInSpareKernel } from "./server.js";
import { View } from "./view.js";

const ARCHIVE_NAME = "compilerlab-work.zip";
const SAVING_PATIENCE = 10_000; // Milliseconds.
const ARCHIVE_IMPORTS = "from pathlib import Path; from compilerlab.widgets.download import encoded_archive";

export class DownloadView extends View {
  #button;

  /** @param {string} advice What to say where the button cannot work. */
  constructor(advice) {
    super();
    this.advice = advice;
    this.stage.hidden = true;
    // JupyterLab runs the command that a clicked element names in this attribute.
    part(this.root, ".cl-above").innerHTML = `<div class="cl-controls">
      <button data-commandlinker-command="docmanager:save-all">Download all my work</button></div>`;
    this.#button = part(this.root, ".cl-above button");
    // JupyterLab hears of the click after we do, so we wait our turn.
    this.#button.addEventListener("click", () => setTimeout(() => this.#download()));
  }

  /** @override */
  async onLink() {
    const canWork = this.link !== null || this.root.closest(".jp-NotebookPanel") !== null;
    this.#button.toggleAttribute("disabled", !canWork);
    this.notice(canWork ? "" : this.advice);
  }

  async #download() {
    this.#button.toggleAttribute("disabled", true);
    try {
      this.notice("Saving…");
      const unsaved = await unsavedAfterWaiting();
      this.notice("Packing…");
      offerArchive(await this.#archive());
      this.notice(this.#account(unsaved));
    } catch (error) {
      this.notice(`Nothing was downloaded: ${/** @type {Error} */ (error).message}`);
    }
    this.#button.toggleAttribute("disabled", false);
  }

  async #archive() {
    const reply = await this.ask({});
    if (reply?.error) throw new Error(reply.error);
    if (reply?.archive) return reply.archive;
    const path = this.#notebookPath();
    if (path === undefined) throw new Error(this.advice);
    return evaluateInSpareKernel(path, ARCHIVE_IMPORTS, "encoded_archive(Path.cwd())");
  }

  /** @param {string[]} unsaved */
  #account(unsaved) {
    if (unsaved.length)
      return `⚠ ${ARCHIVE_NAME} lacks your latest changes to ${unsaved.join(", ")}. Save, and press again.`;
    if (this.#notebookPath() === undefined) return `${ARCHIVE_NAME} has each file as it was last saved.`;
    return `All that is open in this window was saved, and is in ${ARCHIVE_NAME}.`;
  }

  /** In JupyterLab, the second line of the tip on a notebook's tab is "Path: …", in the reader's language. */
  #notebookPath() {
    const panel = this.root.closest(".jp-NotebookPanel");
    const tab = panel && document.querySelector(`.lm-TabBar-tab[data-id="${panel.id}"]`);
    return tab?.getAttribute("title")?.match(/\n.*?[:：]\s*(.+)/)?.[1];
  }
}

/** The names of the documents that JupyterLab has not managed to save. Their tabs have a dot. */
async function unsavedAfterWaiting() {
  const unsaved = () => [...document.querySelectorAll(".lm-TabBar-tab.jp-mod-dirty .lm-TabBar-tabLabel")];
  const deadline = Date.now() + SAVING_PATIENCE;
  do await new Promise((resolve) => setTimeout(resolve, 250));
  while (unsaved().length && Date.now() < deadline);
  return [...new Set(unsaved().map((label) => label.textContent))];
}

/** @param {string} encoded In base 64. */
function offerArchive(encoded) {
  const href = URL.createObjectURL(new Blob([Uint8Array.from(atob(encoded), (character) => character.charCodeAt(0))]));
  Object.assign(document.createElement("a"), { href, download: ARCHIVE_NAME }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
