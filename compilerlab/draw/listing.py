"""The report of `why` as an annotated listing: each function's source, with its counting calls under their lines."""

from compilerlab.draw.diagram import escape
from compilerlab.draw.pages import prose
from compilerlab.errors import Location, counted
from compilerlab.survivors.report import Kind, Report, Survivor
from compilerlab.survivors.text import Entry, by_function, by_line, source_line, summary

_LINES_AROUND = 1
_LONGEST_GAP = 4  # Of lines that are shown only because they lie between two that matter.
_LONGEST_LINE = 300
_MOST_CALLS = 4000


def listing_html(report: Report) -> str:
    """A line or a note that can be clicked has the survivor's index in the report as its `data-command`."""
    numbers = {survivor: number for number, survivor in enumerate(report)}
    sections, left_out = [], 0
    for survivors in by_function(report):
        if numbers[survivors[0]] < _MOST_CALLS:
            sections.append(_function(survivors, report, numbers))
        else:
            left_out += 1
    notes = [report.origin, *(f"Note: {note}" for note in report.notes)]
    if left_out:
        notes.append(f"Not shown: {counted(left_out, 'function')}. Name one with `function=`, or print the report.")
    head = f"<p><b>{escape(report.name)}</b>: {escape(summary(report, report))}.</p>"
    if any(survivor.decision for survivor in report):
        head += "<p>Click a marked line, or one of its notes, to see the optimizer decide.</p>"
    body = f'<div class="cl-functions">{"".join(sections)}</div>' if sections else ""
    return f'{head}{body}<p class="cl-origin">{"<br>".join(map(prose, notes))}</p>'


def _function(survivors: list[Survivor], report: Report, numbers: dict[Survivor, int]) -> str:
    """It starts folded if all of its calls are needed."""
    lines = sorted(by_line(survivors), key=lambda entries: (entries[0].survivor.file, entries[0].survivor.line))
    annotated = {(entries[0].survivor.location.source, entries[0].survivor.line): entries for entries in lines}
    rows: list[str] = []
    for source in dict.fromkeys(source for source, _ in annotated):
        if source is not survivors[0].location.source or rows:
            rows.append(f'<div class="cl-gap">{escape(source.name)}</div>')
        marked = [line for each, line in annotated if each is source]
        culprits = [s.why.culprit.line for s in survivors if s.why.culprit and s.why.culprit.source is source]
        previous = None
        for line in _with_context([*marked, *culprits], len(source.line_ends)):
            if previous and line > previous + 1:
                rows.append('<div class="cl-gap">⋮</div>')
            start = Location(source, source.line_ends[line - 2] if line > 1 else 0)
            entries = annotated.get((source, line), [])
            if entries or source_line(start).strip():  # Of Swift, we have only the lines that made code.
                rows.append(_line(start, entries, numbers))
            previous = line
    is_open = len(survivors) == len(report) or any(survivor.why.kind is not Kind.NEEDED for survivor in survivors)
    title = f"<summary><code>{escape(survivors[0].title)}</code> {escape(summary(survivors, report))}</summary>"
    return f"<details{' open' if is_open else ''}>{title}{''.join(rows)}</details>"


def _with_context(lines: list[int], last: int) -> list[int]:
    shown: list[int] = []
    for line in sorted(set(lines)):
        first = max(1, line - _LINES_AROUND)
        if shown and first - shown[-1] <= _LONGEST_GAP:
            first = shown[-1] + 1
        shown += range(first, min(last, line + _LINES_AROUND) + 1)
    return shown


def _line(start: Location, entries: list[Entry], numbers: dict[Survivor, int]) -> str:
    text = source_line(start)[:_LONGEST_LINE]
    columns = {entry.survivor.location.column - 1 for entry in entries}
    code = "".join(
        f"<u>{escape(char)}</u>" if i in columns else escape(char) for i, char in enumerate(text.replace("\t", " "))
    )
    row = f"<small>{start.line}</small><code>{code}</code>"
    if not entries:
        return f'<div class="cl-line">{row}</div>'
    most_telling = min((entry.survivor for entry in entries), key=lambda survivor: list(Kind).index(survivor.why.kind))
    notes = [_clickable(entry.survivor, "cl-note", _note(entry), numbers) for entry in entries]
    return _clickable(most_telling, "cl-line cl-marked", row, numbers) + "".join(notes)


def _note(entry: Entry) -> str:
    kind = entry.survivor.kind
    label = f'<span class="cl-kind cl-{kind.replace(" ", "-")}">{kind}</span>'
    remedies = "".join(f'<span class="cl-help">Help: {prose(remedy)}</span>' for remedy in entry.remedies)
    call = entry.survivor.location.inlined_at
    inlined = f" This copy of the code was inlined at {escape(call.source.name)}:{call.line}." if call else ""
    return f"{label}<span><b>{prose(entry.heading)}.</b> {prose(entry.text)}{inlined}{remedies}</span>"


def _clickable(survivor: Survivor, style: str, html: str, numbers: dict[Survivor, int]) -> str:
    if survivor.decision is None:
        return f'<div class="{style}">{html}</div>'
    return f'<div class="{style}" role="button" tabindex="0" data-command="{numbers[survivor]}">{html}</div>'
