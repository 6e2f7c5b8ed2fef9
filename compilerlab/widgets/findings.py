"""What the CFG workbench says of its function: the verifier's findings, an analysis, and a run."""

from itertools import pairwise
from typing import NamedTuple

from compilerlab.analysis.verifier import Problem
from compilerlab.draw.diagram import escape
from compilerlab.draw.graphs import graph_svg
from compilerlab.draw.pages import prose, section, table_html
from compilerlab.errors import Error
from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Instruction
from compilerlab.runtime import Run
from compilerlab.tracing import Mark
from compilerlab.workbench.cfg import CfgBench
from compilerlab.workbench.playback import table_marks

LIVE_RANGE = "live range"
_MOST_PROBLEMS = 8
_MOST_LINES = 20


class Overlay(NamedTuple):
    sentence: str
    marks: list[Mark]
    side: str = ""


def problem_marks(problems: list[Problem]) -> list[Mark]:
    marks = []
    for number, problem in enumerate(problems, 1):
        marks.append(Mark("fault", problem.where, f"problem {number}"))
        marks += [Mark("fault", edge) for edge in pairwise(problem.path)]
    return marks


def verifier_findings(model: CfgBench) -> tuple[list[Mark], str]:
    problems = model.problems()
    paragraphs = [f"<p><b>{number}.</b> {prose(problem.message)}.</p>" for number, problem in enumerate(problems, 1)]
    body = "".join(paragraphs[:_MOST_PROBLEMS]) or "<p>✓ The function is well formed.</p>"
    return problem_marks(problems), section("The verifier", body, "cl-verifier")


def overlay(model: CfgBench, name: str, selected: Instruction | Block) -> Overlay:
    if name == "none":
        return Overlay("", [])
    if name == LIVE_RANGE:
        values = [selected, *selected.results] if isinstance(selected, Instruction) else selected.arguments
        names = [f"%{value.name}" for value in values if value.name]
        if not names:
            return Overlay("Click an instruction that has a result, or a block that has an argument.", [])
        name = names[0]
    try:
        step = model.findings(name)
    except Error as error:
        return Overlay(f"There is no overlay for now: {error.message}.", [])
    table = step.table() if step.table else None
    marks = table_marks(table) if table else []
    if step.graph:
        return Overlay(step.text, marks, section(step.graph().title, graph_svg(step.graph())))
    return Overlay(step.text, marks, section(name, table_html(table)) if table else "")


def run_panel(run: Run) -> str:
    lines = run.output.splitlines()
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [f"… and {len(lines) - _MOST_LINES:,} more lines"]
    printed = escape("\n".join(lines))
    body = f"<pre>{printed}</pre>" if lines else "<p>It prints nothing.</p>"
    if run.result is not None:
        body += f"<p>It returns {escape(str(run.result))}.</p>"
    body += "".join(f'<p class="cl-error">{prose(f"{f.kind.capitalize()}: {f.message}.")}</p>' for f in run.faults)
    return section("The run", body, "cl-answer")
