"""The commands for taking and giving the course: `lab`, `handout`, `export`, `grade` and `gradescope`."""

import argparse
import os
from collections.abc import Callable
from pathlib import Path

from compilerlab import files
from compilerlab.cli.terminal import FINE, write
from compilerlab.errors import counted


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
    lab.set_defaults(command=_lab, exercises=None)

    handout = add("handout", "put the course in a folder, without solutions, to give to students")
    handout.add_argument("folder", type=Path, metavar="DIR", help="files that were changed there are never replaced")
    handout.set_defaults(command=_handout)

    export = add("export", "run the lessons and write them as a site whose players need no kernel")
    export.add_argument("folder", type=Path, metavar="DIR", help="where the pages go")
    export.set_defaults(command=_export)

    grade = add("grade", "grade a folder of .ipynb or .py submissions")
    grade.add_argument("folder", type=Path, metavar="DIR", help="one file for each student")
    grade.add_argument(
        "-o", "--output", type=Path, default=Path("grades"), metavar="OUT", help="a folder (default: grades)"
    )
    grade.add_argument("--seconds", type=float, default=5, metavar="S", help="the limit for one case (default: 5)")
    grade.add_argument("--jobs", type=int, default=os.cpu_count(), metavar="N", help="submissions at a time")
    grade.add_argument("--results-json", type=Path, metavar="FILE", help="grade DIR as one submission, for Gradescope")
    grade.set_defaults(command=_grade)

    gradescope = add("gradescope", "write an autograder package for Gradescope")
    gradescope.add_argument(
        "-o", "--output", type=Path, default=Path("autograder.zip"), metavar="OUT.zip", help="(default: %(default)s)"
    )
    gradescope.set_defaults(command=_gradescope)

    for command in (grade, gradescope):
        help = "which lab (default: each that some submission answers)" if command is grade else "which lab"
        command.add_argument("--lab", type=int, action="append", required=command is gradescope, metavar="N", help=help)
    for command in (grade, gradescope, handout):
        command.add_argument("--exercises", type=Path, metavar="DIR", help="your own, in place of the course's")


def _lab(arguments: argparse.Namespace) -> int:
    from compilerlab import course

    _handout(arguments)
    return course.open_lab(arguments.folder, arguments.jupyter)


def _handout(arguments: argparse.Namespace) -> int:
    from compilerlab import course

    if kept := course.install(arguments.folder, arguments.exercises):
        print(f"Keeping your version of {', '.join(map(str, kept))}. Rename a file to get a fresh copy.")
    print(f"The course is in {arguments.folder.resolve()}", flush=True)
    return FINE


def _export(arguments: argparse.Namespace) -> int:
    from compilerlab.export import export

    export(arguments.folder)
    return FINE


def _grade(arguments: argparse.Namespace) -> int:
    from compilerlab.grading import batch, gradescope

    marked = batch.grade_folder(arguments.folder, arguments.exercises, arguments.lab, arguments.seconds, arguments.jobs)
    if arguments.results_json:
        files.write_whole(arguments.results_json, gradescope.results_json(marked))
        return FINE
    batch.write_results(marked, arguments.output)
    troubled = [f"{one.file}: {one.status}\n" for one in marked if one.status != batch.GRADED]
    write(f"{''.join(troubled)}{counted(len(marked), 'submission')}; the results are in {arguments.output}\n")
    return FINE


def _gradescope(arguments: argparse.Namespace) -> int:
    from compilerlab.grading import gradescope

    files.write_whole(arguments.output, gradescope.package(arguments.exercises, arguments.lab))
    return FINE
