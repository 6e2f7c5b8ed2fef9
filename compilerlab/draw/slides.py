"""One step as one SVG file, for a slide."""

import textwrap

from compilerlab.draw.cfg import readable
from compilerlab.draw.diagram import escape
from compilerlab.draw.scenes import Scene
from compilerlab.draw.theme import stylesheet

_CHARACTER = 7.25
_LINE = 18
_MARGIN = 8
_NARROWEST = 480


def slide_svg(scene: Scene, narration: bool) -> str:
    """The step's diagrams side by side, under its heading and its words if those are wanted."""
    playback, shots = scene.playback, scene.shots()
    diagrams = [scene.diagram(shot.function, shot.focus) for shot in shots]
    width, lines = sum(diagram.width for diagram in diagrams), []
    if narration:
        width = max(width, _NARROWEST)
        heading = f"Step {playback.index} of {len(playback.trace.steps) - 1} · {playback.step.phase}"
        for text in (heading, playback.step.text.replace("`", "")):
            lines += textwrap.wrap(readable(text), int((width - 2 * _MARGIN) / _CHARACTER))
    parts = [_text(_MARGIN, number, line) for number, line in enumerate(lines, 1)]
    rows = len(lines) + (1 if shots[0].title else 0)
    left, top = 0.0, rows * _LINE + (_MARGIN if rows else 0)
    for shot, diagram in zip(shots, diagrams, strict=True):
        marks = shot.marks if playback.trace.other else playback.marks()
        parts.append(_text(left + _MARGIN, rows, shot.title) if shot.title else "")
        parts.append(f'<g transform="translate({left:.0f} {top})">{diagram.svg(diagram.marks(marks), style="")}</g>')
        left += diagram.width
    size = f'width="{width:.0f}" height="{top + max(diagram.height for diagram in diagrams):.0f}"'
    paper = f'<style>{stylesheet()}</style><rect class="cl-paper" {size}/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" class="cl-graph" {size}>{paper}{"".join(parts)}</svg>\n'


def _text(x: float, line: int, text: str) -> str:
    return f'<text x="{x:.0f}" y="{line * _LINE}">{escape(text)}</text>'
