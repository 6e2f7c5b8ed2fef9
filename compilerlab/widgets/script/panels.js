// The HTML of the player's side panel, and its legend.

import { escaped } from "./dom.js";

const MOST_ROWS = 40;
const MOST_PHASES = 30;
/** @type {Record<string, string>} By what became of the instruction. */
const QUESTIONS = {
  kept: "Why is {} still here?",
  removed: "Why did {} go?",
  moved: "Why did {} move?",
  added: "Why was {} added?",
  ran: "What did {} do?",
  "not run": "What did {} do?",
  "not finished": "What did {} do?",
};
const LEGEND = {
  current: "▶ this step",
  tracked: "● tracked",
  point: "▴ insertion point",
  added: "+ added",
  removed: "− removed",
  changed: "∗ edited",
  fault: "! at fault",
};

/**
 * The numbers of the table's rows, without those about other values than the one being followed.
 * @param {Page} page
 * @param {Frame} frame
 * @param {number | null} followed
 */
export function rowsShown(page, frame, followed) {
  const rows = frame.table?.rows ?? [];
  return rows.filter((row) => followed === null || [null, followed].includes(page.rows[row].subject));
}

/**
 * @param {Page} page
 * @param {Frame} frame
 * @param {number[]} rows
 */
export function stateSections(page, frame, rows) {
  const [above, below] = [frame.above, frame.below].map((texts) => texts.map((text) => page.texts[text]));
  if (!frame.table) return [...above, ...below];
  const { head, lit } = frame.table;
  const middle = lit === null ? 0 : rows.indexOf(lit);
  const start = Math.max(0, Math.min(middle - MOST_ROWS / 2, rows.length - MOST_ROWS));
  const lines = rows.slice(start, start + MOST_ROWS).map((row) => {
    return `<tr class="${row === lit ? "cl-lit" : ""}">${page.texts[page.rows[row].cells]}</tr>`;
  });
  if (rows.length > MOST_ROWS) lines.push(`<tr><td colspan="9"><i>… and ${rows.length - MOST_ROWS} more</i></td></tr>`);
  if (rows.length === 0) lines.push('<tr><td colspan="9"><i>none</i></td></tr>');
  const table = `<table class="cl-table"><tr>${page.texts[head]}</tr>${lines.join("")}</table>`;
  return [...above, `<section><h4>State</h4>${table}</section>`, ...below];
}

/**
 * @param {Recording} recording
 * @param {string} current
 */
export function phasesPanel({ phases }, current) {
  const links = phases.slice(0, MOST_PHASES).map(([phase, step]) => {
    const name = phase === current ? `<b>▶ ${escaped(phase)}</b>` : escaped(phase);
    return `<p><button data-command="${step}">${name}</button></p>`;
  });
  return `<section><h4>Phases</h4>${links.join("")}</section><p>Click an instruction to ask why. ← and → step.</p>`;
}

/**
 * @param {Page} page
 * @param {Name} name
 * @param {string | undefined} text The instruction as it now reads, if it is in the picture.
 */
export function answerPanel(page, name, text) {
  const answer = page.answers[name];
  const code = `<code>${escaped(text ?? page.texts[answer.text])}</code>`;
  const question = (QUESTIONS[answer.fate] ?? QUESTIONS.kept).replace("{}", () => code);
  const close = '<button data-command="close" title="Close" aria-label="Close the answer">×</button>';
  return `<section class="cl-answer">${close}<h4>${question}</h4>${page.texts[answer.words]}</section>`;
}

/**
 * Explains only the signs that are in the picture.
 * @param {Pane[]} panes
 */
export function legendFor(panes) {
  const kinds = new Set(panes.flatMap(({ marks, picture }) => [...marks.map(([kind]) => kind), ...picture.edits]));
  const shown = Object.entries(LEGEND).filter(([kind]) => kinds.has(kind));
  return shown.map(([, meaning]) => meaning).join("   ");
}
