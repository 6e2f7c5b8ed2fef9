// Looks things up in a recording, and in the pages that the kernel has sent since.

const MOST_PAGES = 8;

export class Reel {
  /** @param {Recording} recording */
  constructor(recording) {
    this.recording = recording;
    this.last = recording.count - 1;
    /** The newest comes first. The recording's own is never dropped. */
    this.pages = [recording.page];
    const held = Object.keys(recording.page.frames).map(Number);
    this.firstHeld = held[0];
    this.lastHeld = held[held.length - 1];
  }

  /** @param {Page} page */
  add(page) {
    this.pages = [page, ...this.pages.slice(0, -1).slice(0, MOST_PAGES), this.recording.page];
  }

  /**
   * The step that Next, Back or Skip to change leads to. If there is none, it is that end of the trace.
   * @param {Place} place
   * @param {"next" | "back" | "next_change"} move
   */
  stepAfter({ step, followed }, move) {
    let stops = followed === null ? null : this.recording.subjects[followed].steps;
    if (move === "back") return stops ? (stops.findLast((stop) => stop < step) ?? 0) : Math.max(step - 1, 0);
    if (move === "next_change") {
      const allowed = new Set(stops ?? this.recording.changes);
      stops = this.recording.changes.filter((stop) => allowed.has(stop));
    }
    return stops ? (stops.find((stop) => stop > step) ?? this.last) : Math.min(step + 1, this.last);
  }

  /**
   * Where the next step about the value that is being followed takes place.
   * @param {Place} place
   */
  whereFollowed({ step, followed }) {
    if (followed === null) return null;
    const { steps, places } = this.recording.subjects[followed];
    return places.find((name, index) => name !== null && steps[index] >= step) ?? places[0];
  }
}

/**
 * @param {Page} page
 * @param {RecordedPane} pane
 * @param {Name | null} name
 * @returns {Picture | undefined} The sheet that has a row or a block.
 */
export function sheetWith(page, pane, name) {
  const pictures = page.atlases[pane.atlas].pictures.map((number) => page.pictures[number]);
  if (name === null) return undefined;
  return pictures.find((picture) => picture.pieces.some((number) => page.pieces[number].keys.includes(name)));
}

/**
 * The rows of some panes that have a text in them, in capitals or not.
 * @param {Page} page
 * @param {RecordedPane[]} panes
 * @param {string} text
 */
export function rowsWith(page, panes, text) {
  const pictures = panes.flatMap((pane) => page.atlases[pane.atlas].pictures);
  /** @type {Set<Name>} */
  const found = new Set();
  const scratch = document.createElementNS("http://www.w3.org/2000/svg", "g");
  for (const number of new Set(pictures.flatMap((picture) => page.pictures[picture].pieces))) {
    const piece = page.pieces[number];
    scratch.innerHTML = page.texts[piece.markup];
    scratch.querySelectorAll(".cl-title, .cl-row").forEach((row, index) => {
      const name = piece.keys[index];
      // A long row is shortened, but its tooltip starts with the whole of it.
      const whole = (row.querySelector("title") ?? row).textContent?.split("\n")[0] ?? "";
      if (name !== null && whole.toLowerCase().includes(text.toLowerCase())) found.add(name);
    });
  }
  return [...found];
}

/**
 * A row's short text, and the arguments by which `why` finds it.
 * @param {Page} page
 * @param {Picture[]} pictures
 * @param {Name} name
 */
export function questionAbout(page, pictures, name) {
  for (const number of pictures.flatMap((picture) => picture.pieces)) {
    const question = page.pieces[number].questions?.[name];
    if (question) return { text: page.texts[question[0]], listed: page.texts[question[1]] };
  }
  return undefined;
}
