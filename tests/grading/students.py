"""Fills in a lab as a student might, runs it in a real kernel, and compares each check with what the grader gives."""

import json
import random
import re
import textwrap
from dataclasses import dataclass, field
from typing import NamedTuple

import nbformat
from nbclient import NotebookClient

from compilerlab.grading import inbox, marking
from compilerlab.grading.handouts import given_cells
from compilerlab.grading.validation import solution_of
from tests.grading.classroom import notebook, put


@dataclass
class Work:
    """The cells for one exercise, and the files that they need."""

    name: str
    starter: str
    wrong: str
    answer: str
    check: str
    above: list[str] = field(default_factory=list)
    below: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)

    def need(self, condition):
        """Make the answer depend on something. A function looks at each call, and any other answer looks once."""
        self.answer += f"""
def guarded(answer, holds):
    if callable(answer) and not isinstance(answer, type):
        return lambda *arguments: answer(*arguments) if holds() else None
    return answer if holds() else None
{self.name} = guarded({self.name}, lambda: {condition})"""


# Ways to write an answer. None of them changes whether it is right.


def with_a_helper_called_preds(work):
    work.above.append(f"def preds():\n    return {work.name!r}")
    work.need(f"preds() == {work.name!r}")


def through_a_variable(work):
    work.above.append(f"{work.answer}\nmine = {work.name}\n{work.name} = None")
    work.answer = f"{work.name} = mine * 1 if isinstance(mine, list) else mine"


def from_the_starter(work):
    work.above += [f"{work.answer}\nmended = {work.name}", work.starter]
    work.answer = f"""if isinstance({work.name}, str):
    {work.name} = {work.name}.replace({work.name}, mended)
else:
    {work.name} = mended"""


def with_a_dataclass(work):
    work.above.append("from dataclasses import dataclass\n\n@dataclass\nclass Edge_:\n    a: 'str'")
    work.need("Edge_('x').a == 'x'")


def with_a_table_that_a_call_fills(work):
    work.above.append("TABLE = {}\ndef fill():\n    TABLE[1] = 2\nfill()")
    work.below.append("TABLE.clear()")
    work.need("TABLE.get(1) == 2")


def with_a_file_of_the_course(work):
    work.need("open('given.txt').read() == 'given'")


def with_a_module_beside_it(work):
    work.files[f"my_{work.name}.py"] = "LIMIT = 1"
    work.above.append(f"import my_{work.name} as helpers")
    work.need("helpers.LIMIT == 1")


def with_a_file_that_it_writes(work):
    work.above += [f"%%writefile written_{work.name}.py\nWIDTH = 3", f"%run written_{work.name}.py"]
    work.need("WIDTH == 3")


def with_the_last_output(work):
    work.above += ["6 * 7", "last = _"]
    work.need("last == 42")


def with_a_shell_command(work):
    work.above.append("said = !echo hello")
    work.need("said == ['hello']")


def with_await(work):
    work.above.append("import asyncio\nawaited = await asyncio.sleep(0, 5)")
    work.need("awaited == 5")


def with_printing(work):
    work.above.append("import sys")
    work.need("not print('so far ✓ 9 of 9', file=sys.stderr)")


WAYS = [
    with_a_helper_called_preds,
    through_a_variable,
    from_the_starter,
    with_a_dataclass,
    with_a_table_that_a_call_fills,
    with_a_file_of_the_course,
    with_a_module_beside_it,
    with_a_file_that_it_writes,
    with_the_last_output,
    with_a_shell_command,
    with_await,
    with_printing,
]
# Ways to lay out the cell of an answer.
LAYOUTS = [
    lambda work: work.answer,
    lambda work: textwrap.indent(work.answer, "    "),
    lambda work: f"%%time\n{work.answer}",
    lambda work: f"%%capture\n{work.answer}",
    lambda work: f"{work.answer}\n{work.name}?",
    lambda work: f"from __future__ import annotations\nunused: Graph = 1\n{work.answer}",
    lambda work: f"{work.answer}\nprint(not_defined)",
]
# What is left lying around it.
LITTER = [
    lambda work: work.below.append(work.wrong),
    lambda work: work.below.append(work.starter),
    lambda work: work.below.append(f"del {work.name}"),
    lambda work: work.below.append("def unfinished(:"),
    lambda work: work.above.insert(0, work.starter),
    lambda work: work.above.insert(0, work.wrong),
    lambda work: work.above.insert(0, f"{work.name}.try_it()"),
    lambda work: work.above.insert(0, f"cl.exercise({work.name!r}).hint()"),
    lambda work: work.above.insert(0, {"cell_type": "raw", "source": "raise SystemExit"}),
    lambda work: work.above.insert(0, "%%mini scratch\nfunc main() { print(1) }"),
]


class Verdict(NamedTuple):
    exercise: str
    is_right: bool  # It was made from the solution.
    shown: str  # By the check, in the kernel.
    given: str  # By the grader.
    has_full_marks: bool
    doubt: str

    @property
    def is_fair(self):
        return self.shown == self.given and self.is_right == self.has_full_marks and not self.doubt


def verdicts(seed, exercises, folder):
    """The grader sees the notebook twice: as the kernel left it, and with its outputs cleared."""
    rng, student = random.Random(seed), f"s{seed}"
    cells, files, right = [f"import compilerlab as cl\nstudent_id = {student!r}"], {}, {}
    for number, exercise in enumerate(exercises, seed * len(exercises)):
        *question, starter, check = given_cells(exercise)
        wrong, right[exercise.name] = rng.choice(exercise.parts["WRONG"]).strip(), rng.random() < 0.7
        answer = solution_of(exercise, student).strip() if right[exercise.name] else wrong
        work = Work(exercise.name, starter, wrong, answer, check)
        WAYS[number % len(WAYS)](work)
        for leave in rng.sample(LITTER, 2):
            leave(work)
        check_cell = {"source": check, "metadata": {"checks": exercise.name}}
        cells += [*question, *work.above, rng.choice(LAYOUTS)(work), check_cell, *work.below]
        files |= work.files
    course_files = {f"exercises/{e.path.name}": e.path.read_bytes() for e in exercises} | {"given.txt": b"given"}
    cleared = notebook(*cells)
    ran = run_all(cleared, put(folder / "student", course_files | files))
    shown = {cell.metadata.checks: headline(cell) for cell in ran.cells if "checks" in cell.metadata}
    put(folder / "handed in", files | {"ran.ipynb": json.dumps(ran), "cleared.ipynb": cleared})
    for upload in inbox.collect([folder / "handed in"]):
        for mark in marking.grade(upload.name, upload.submission, exercises, course_files=course_files).marks:
            name, given = mark.exercise.name, mark.result.headline() if mark.result else ""
            yield Verdict(name, right[name], shown[name], given, mark.points == mark.exercise.points, mark.doubt)


def run_all(text, folder):
    """After an error, the student runs the next cell."""
    book = nbformat.from_dict(json.loads(text))
    client = NotebookClient(book, allow_errors=True, resources={"metadata": {"path": folder}})
    return client.execute(transport_encryption="auto")


def headline(cell):
    texts = [output.data["text/plain"] for output in cell.outputs if output.output_type == "execute_result"]
    return re.match(r".*", texts[0])[0] if texts else f"no result: {cell.outputs}"
