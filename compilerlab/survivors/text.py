"""Lays out a report as a compiler lays out its warnings."""

import textwrap
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from compilerlab.errors import Location
from compilerlab.survivors.report import ARC_PLUS, Kind, Report, Survivor

_MARGIN = " " * 4
_LONGEST_LINE = 160


class Entry(NamedTuple):
    """The calls of one line that read the same, with only what the function's earlier entries have not said."""

    survivor: Survivor
    heading: str
    text: str
    culprit: Location | None
    remedies: list[str]


def summary(survivors: list[Survivor], report: Report) -> str:
    one, many = ("copy", "copies") if report.of_copies else ("counting call", "counting calls")
    if not survivors:
        return f"no {many}"
    kinds = Counter(survivor.kind for survivor in survivors)
    looping = sum(survivor.in_loop for survivor in survivors)
    total = f"{len(survivors):,} {one if len(survivors) == 1 else many}"
    if looping:
        total += f", {looping:,} in loops"
    return f"{total} ({', '.join(f'{kind}: {kinds[kind]:,}' for kind in Kind if kinds[kind])})"


def by_function(report: Report) -> Iterator[list[Survivor]]:
    return (list(group) for _, group in groupby(report, lambda survivor: survivor.function))


def by_line(survivors: list[Survivor]) -> Iterator[list[Entry]]:
    """The entries of each line of one function."""
    said: set[str] = set()
    for _, group in groupby(survivors, lambda survivor: (survivor.file, survivor.line)):
        on_line = list(group)
        takers = {survivor.instruction: survivor for survivor in on_line if survivor.instruction}
        released: dict[Survivor, Survivor] = {}  # A release is shown with its retain, if all else is the same.
        for release in on_line:
            taker = takers.get(release.taker) if release.taker else None
            if taker and taker not in released and _is_alike(taker, release):
                released[taker] = release
        alike: dict[tuple[str, str], list[Survivor]] = {}
        for survivor in on_line:
            if survivor not in released.values():
                alike.setdefault((_heading(survivor, survivor in released), survivor.reason), []).append(survivor)
        yield [_entry(same[0], heading, len(same), said) for (heading, _), same in alike.items()]


def _is_alike(taker: Survivor, release: Survivor) -> bool:
    is_same = all(getattr(taker, key) == getattr(release, key) for key in ("kind", "in_loop", "after_exception"))
    return is_same and release.instruction is not None and set(release.remedies) <= set(taker.remedies)


def _heading(survivor: Survivor, with_release: bool) -> str:
    heading = (
        survivor.heading.replace(survivor.call, f"{survivor.call} and release", 1) if with_release else survivor.heading
    )
    if survivor.after_exception:
        return f"{heading}, after an exception"
    return f"{heading}, in a loop" if survivor.in_loop else heading


def _entry(survivor: Survivor, heading: str, count: int, said: set[str]) -> Entry:
    if count > 1:
        heading = f"{count} × {heading}"
    why, remedies = survivor.why, [remedy for remedy in survivor.remedies if remedy not in said]
    is_repeat = survivor.call == "release" and why.obstacle in said
    said.add(why.obstacle)
    if survivor.call == "release" and survivor.taker:
        remedies = []  # They stand with the retain.
    said.update(remedy for remedy in remedies if remedy != ARC_PLUS)  # That one is about this call alone.
    if is_repeat:
        return Entry(survivor, heading, why.text, None, remedies)
    return Entry(survivor, heading, f"{why.text} {why.obstacle}".strip(), why.culprit, remedies)


def as_text(report: Report, width: int | None = None) -> str:
    """Sentences are wrapped only if a width is given."""

    def wrapped(text: str, margin: str = "") -> list[str]:
        text = _printable(text)
        if width is None:
            return [margin + text]
        return textwrap.wrap(
            text, width, initial_indent=margin, subsequent_indent=margin + "  ", break_on_hyphens=False
        )

    lines = []
    for survivors in by_function(report):
        lines += wrapped(f"{survivors[0].title}: {summary(survivors, report)}")
        for entries in by_line(survivors):
            places = [entry.survivor.location for entry in entries]
            lines += [_printable(f"{min(places, key=lambda place: place.offset)}:"), *_excerpt(places)]
            for survivor, heading, text, culprit, remedies in entries:
                lines += wrapped(f"{heading}: {survivor.kind}. {text}", _MARGIN)
                if culprit:
                    lines += _excerpt([culprit], " may release it")
                for remedy in remedies:
                    lines += wrapped(f"help: {remedy}", _MARGIN)
        lines.append("")
    for sentence in (
        f"{report.name}: {summary(report, report)}.",
        report.origin,
        *(f"note: {n}" for n in report.notes),
    ):
        lines += wrapped(sentence)
    return "\n".join(lines)


def source_line(location: Location) -> str:
    start = location.offset - location.column + 1
    return location.source.text[start : location.source.line_ends[location.line - 1] - 1]


def _excerpt(places: list[Location], label: str = "") -> list[str]:
    """A line of source, with a caret under each place."""
    line = source_line(places[0])
    if not line.strip():
        return []
    columns = {len(line[: place.column - 1].expandtabs(4)) for place in places}
    cut = max(0, min(columns) - _LONGEST_LINE // 2) if max(columns) >= _LONGEST_LINE else 0
    shown = _printable(line.expandtabs(4)[cut : cut + _LONGEST_LINE]).rstrip()
    carets = "".join("^" if cut + index in columns else " " for index in range(_LONGEST_LINE)).rstrip()
    return [f"{places[0].line:5} | {shown}", f"      | {carets}{label}"]


def _printable(text: str) -> str:
    """A source must not be able to send commands to the terminal."""
    return text if text.isprintable() else "".join(char if char.isprintable() else " " for char in text)
