"""The commands for taking and giving the course: `lab`, `handout`, `export`, `validate`, `grade` and `gradescope`."""

import argparse
import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from compilerlab import files
from compilerlab.cli.terminal import AT_FAULT, FINE, write
from compilerlab.errors import Error, counted

# Each command imports what it needs when it is run, so that the others start quickly.
if TYPE_CHECKING:
    from compilerlab.grading.roster import Roster
    from compilerlab.grading.syllabus import Syllabus


def add_commands(add: Callable[..., argparse.ArgumentParser]) -> None:
    lab = add("lab", "open the course in JupyterLab", usage="%(prog)s [DIR] [-- JUPYTER ARGS]")
    lab.add_argument(
        "folder",
        nargs="?",
        type=Path,
        default=Path("compilerlab-course"),
        metavar="DIR",
        help="where your copy goes; files that you changed there are never replaced (default: %(default)s)",
    )
    lab.set_defaults(command=_lab)

    handout = add("handout", "put the course in a folder, without solutions, to give to students")
    handout.add_argument("folder", type=Path, metavar="DIR", help="files that were changed there are never replaced")
    handout.set_defaults(command=_handout)

    export = add("export", "run the lessons and write them as a site whose players need no kernel")
    export.add_argument("folder", type=Path, metavar="DIR", help="where the pages go")
    export.set_defaults(command=_export)

    validate = add("validate", "check that a course's exercises mark fairly, and that its handout gives nothing away")
    validate.add_argument("folder", nargs="?", type=Path, metavar="COURSE", help="the same as --course")
    validate.set_defaults(command=_validate)

    grade = add("grade", "grade submissions, and write a gradebook and feedback")
    grade.add_argument("folders", nargs="+", type=Path, metavar="DIR", help="a folder, a zip or a single submission")
    grade.add_argument(
        "-o", "--output", type=Path, default=Path("grades"), metavar="OUT", help="a folder (default: grades)"
    )
    grade.add_argument(
        "--gradebook", type=Path, metavar="FILE.csv", help="an export of Canvas or Moodle, to fill in as OUT/import.csv"
    )
    grade.add_argument("--seconds", type=_seconds, metavar="S", help="the limit for one case (default: 5)")
    grade.add_argument("--results-json", type=Path, metavar="FILE", help="grade DIR as one submission, for Gradescope")
    grade.set_defaults(command=_grade)

    gradescope = add("gradescope", "write an autograder package for Gradescope")
    gradescope.add_argument(
        "-o", "--output", type=Path, default=Path("autograder.zip"), metavar="OUT.zip", help="(default: %(default)s)"
    )
    gradescope.add_argument("--python", metavar="3.N", help="what to grade with (default: 3.15, or this one if newer)")
    gradescope.set_defaults(command=_gradescope)

    for command in (grade, gradescope):
        help = "which lab (default: each that is released)" if command is grade else "which lab"
        command.add_argument("--lab", type=int, action="append", required=command is gradescope, metavar="N", help=help)
        command.add_argument("--roster", type=Path, metavar="FILE.csv", help="the class, with a column of ids")
    for command in (grade, validate):
        command.add_argument("--jobs", type=int, default=os.cpu_count() or 1, metavar="N", help="how many at a time")
    for command in (handout, export, validate, grade, gradescope):
        help = "a course file (default: ./course.toml if there is one, or else the whole course)"
        command.add_argument("--course", type=Path, metavar="FILE", help=help)
        command.add_argument("--exercises", type=Path, metavar="DIR", help="your own, in place of the course's")


def _seconds(text: str) -> float:
    if not 0 < (seconds := float(text)) < math.inf:
        raise argparse.ArgumentTypeError("it must be more than 0")
    return seconds


def _syllabus(arguments: argparse.Namespace) -> "Syllabus":
    from compilerlab.grading import syllabus

    here = Path(syllabus.FILE_NAME)
    return syllabus.load(arguments.course or (here if here.is_file() else None), arguments.exercises)


def _lab(arguments: argparse.Namespace) -> int:
    from compilerlab import course

    _install(arguments.folder, None)
    return course.open_lab(arguments.folder, arguments.passed_on)


def _handout(arguments: argparse.Namespace) -> int:
    from compilerlab import course

    syllabus = _syllabus(arguments)
    _install(arguments.folder, syllabus)
    if early := course.unreleased_in(arguments.folder, syllabus):
        print(f"It still has {', '.join(early)}, which the course has not released. Delete those to hold them back.")
    return FINE


def _install(folder: Path, syllabus: "Syllabus | None") -> None:
    from compilerlab import course

    if kept := course.install(folder, syllabus):
        print(f"Keeping your version of {', '.join(map(str, kept))}. Rename a file to get a fresh copy.")
    print(f"The course is in {folder.resolve()}", flush=True)


def _export(arguments: argparse.Namespace) -> int:
    from compilerlab.export import export

    export(arguments.folder, _syllabus(arguments))
    return FINE


def _validate(arguments: argparse.Namespace) -> int:
    from compilerlab.grading.validation import problems_of

    folder = arguments.folder
    if folder and folder.is_dir() and not (folder / "course.toml").exists():
        arguments.exercises = folder
    elif folder:
        arguments.course = folder
    problems = problems_of(_syllabus(arguments), arguments.jobs)
    fine = "Solutions get full marks, starters none and wrong answers less. The handout holds nothing private."
    _write_lines([*problems, counted(len(problems), "problem") if problems else fine])
    return AT_FAULT if problems else FINE


def _grade(arguments: argparse.Namespace) -> int:
    syllabus = _syllabus(arguments)
    if arguments.results_json:
        from compilerlab.grading import batch, gradescope

        if len(arguments.folders) > 1:
            raise Error("--results-json grades one folder")
        grader = batch.Batch(syllabus, syllabus.labs(arguments.lab), arguments.seconds)
        gradescope.grade(arguments.folders[0], grader, _roster(arguments), arguments.results_json, bool(arguments.lab))
        return FINE

    from compilerlab.grading.term import grade_term

    _write_lines(
        grade_term(
            arguments.folders,
            arguments.output,
            syllabus,
            lab_numbers=arguments.lab,
            roster_file=arguments.roster,
            export_file=arguments.gradebook,
            seconds=arguments.seconds,
            jobs=arguments.jobs,
        )
    )
    return FINE


def _gradescope(arguments: argparse.Namespace) -> int:
    from compilerlab.grading import gradescope

    syllabus, python = _syllabus(arguments), arguments.python or gradescope.PYTHON
    package = gradescope.package(syllabus, syllabus.labs(arguments.lab), python, _roster(arguments))
    files.write_whole(arguments.output, package)
    return FINE


def _roster(arguments: argparse.Namespace) -> "Roster | None":
    from compilerlab.grading import roster

    return roster.read(roster.read_table(arguments.roster)) if arguments.roster else None


def _write_lines(lines: list[str]) -> None:
    """Students choose the names of their files, which must not be able to steer a terminal."""
    write("".join("".join(char if char.isprintable() else " " for char in line) + "\n" for line in lines))
