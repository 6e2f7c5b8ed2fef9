"""The `compilerlab` command.

Exit status: 0 fine; 1 the program or the rewrite is at fault; 2 bad input or usage; 3 undecided.
"""

import argparse
import gc
import json
import os
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from compilerlab import api, files
from compilerlab.errors import Error, counted
from compilerlab.ir.functions import Function
from compilerlab.limits import MAX_STEPS, TRIPS
from compilerlab.passes.pipeline import PASSES, resolve, run_passes
from compilerlab.tracing import Narrator, Trace

AT_FAULT = 1
BAD_INPUT = 2
UNDECIDED = 3
INTERRUPTED = 130


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    cut = argv.index("--") if argv[:1] == ["lab"] and "--" in argv else len(argv)
    arguments = _parser().parse_args(argv[:cut], argparse.Namespace(jupyter=argv[cut + 1 :]))
    # A module is millions of small objects that live to the end, which the collector would scan again and again.
    gc.set_threshold(1_000_000)
    try:
        status: int = arguments.command(arguments)
        sys.stdout.flush()
        return status
    except Error as error:
        print(error, file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


def run_and_exit() -> NoReturn:
    status = main()
    gc.freeze()  # Or Python would look through every object once more on its way out.
    sys.exit(status)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="compilerlab", description="See how compilers manage object lifetimes.")
    commands = parser.add_subparsers(required=True, title="commands", metavar="COMMAND")
    file_help = "a .ll, .ir or .mini file"

    lab = commands.add_parser("lab", help="open the course in JupyterLab", usage="%(prog)s [DIR] [-- JUPYTER ARGS]")
    lab.add_argument(
        "folder",
        nargs="?",
        type=Path,
        default=Path("compilerlab-course"),
        metavar="DIR",
        help="where your copy goes; your files there are never replaced (default: %(default)s)",
    )
    lab.set_defaults(command=_lab, exercises=None)

    opt = commands.add_parser("opt", help="verify a file, run passes and print the result")
    opt.add_argument("file", type=Path, help=file_help)
    opt.add_argument("-p", "--passes", default="", metavar="A,B", help=f"any of: {', '.join(PASSES)}")
    opt.add_argument("-o", "--output", type=Path, metavar="OUT", help="write here; .ll or .ir picks the language")
    opt.add_argument("--stats", action="store_true", help="report what the passes counted")
    opt.add_argument("--explain", action="store_true", help="report why each retain and release stayed or went")
    opt.set_defaults(command=_opt)

    run = commands.add_parser("run", help="run a file's `main`, and report leaks and other faults")
    run.add_argument("file", type=Path, help=file_help)
    run.add_argument("-p", "--passes", default="", metavar="A,B", help="passes to run first")
    run.add_argument("-f", "--function", default="main", metavar="F", help="run this one, on made-up arguments")
    run.add_argument("--max-steps", type=int, default=MAX_STEPS, metavar="N", help="stop after (default: %(default)s)")
    run.add_argument("--stats", action="store_true", help="report how often each opcode ran")
    run.set_defaults(command=_run)

    check = commands.add_parser("check", help="look for an execution on which a rewrite goes wrong")
    check.add_argument("before", type=Path, help=file_help)
    check.add_argument("after", type=Path, help="the same functions, rewritten")
    check.add_argument("-f", "--function", metavar="F", help="check only this one")
    check.add_argument(
        "--trips", type=int, default=TRIPS, metavar="N", help="round unknown loops (default: %(default)s)"
    )
    check.add_argument("--json", action="store_true", help="print a verdict for each function as JSON")
    check.set_defaults(command=_check)

    draw = commands.add_parser("draw", help="draw a function's control-flow graph")
    draw.add_argument("file", type=Path, help=file_help)
    draw.add_argument("-f", "--function", metavar="F", help="which one (default: the first)")
    draw.add_argument("-o", "--output", type=Path, required=True, metavar="OUT.svg", help="where the picture goes")
    draw.set_defaults(command=_draw)
    _add_teaching(commands.add_parser)
    for command in (opt, run, check, draw):
        command.add_argument(
            "--cleanups",
            choices=("inline", "shared"),
            default="inline",
            help="for Mini: Swift's way (the default) or Clang's",
        )
    return parser


def _add_teaching(add: Callable[..., argparse.ArgumentParser]) -> None:
    grade = add("grade", help="grade a folder of .ipynb or .py submissions")
    grade.add_argument("folder", type=Path, metavar="DIR")
    grade.add_argument(
        "-o", "--output", type=Path, default=Path("grades"), metavar="OUT", help="a folder (default: grades)"
    )
    grade.add_argument("--seconds", type=float, default=5, metavar="S", help="the limit for one case (default: 5)")
    grade.add_argument("--jobs", type=int, default=os.cpu_count(), metavar="N", help="submissions at a time")
    grade.add_argument("--results-json", type=Path, metavar="FILE", help="grade DIR as one submission, for Gradescope")
    grade.set_defaults(command=_grade)

    gradescope = add("gradescope", help="write an autograder package for Gradescope")
    gradescope.add_argument("-o", "--output", type=Path, default=Path("autograder.zip"), metavar="OUT.zip")
    gradescope.set_defaults(command=_gradescope)

    handout = add("handout", help="put the course in a folder, without solutions, to give to students")
    handout.add_argument("folder", type=Path, metavar="DIR")
    handout.set_defaults(command=_handout)

    export = add("export", help="write the lessons as static HTML")
    export.add_argument("folder", type=Path, metavar="DIR")
    export.set_defaults(command=_export)
    for command in (grade, gradescope):
        help = "which lab" + " (default: each that some submission answers)" * (command is grade)
        command.add_argument("--lab", type=int, action="append", required=command is gradescope, metavar="N", help=help)
    for command in (grade, gradescope, handout):
        command.add_argument("--exercises", type=Path, metavar="DIR", help="your own, in place of the course's")


def _grade(arguments: argparse.Namespace) -> int:
    from compilerlab.grading import batch, gradescope

    marked = batch.grade_folder(arguments.folder, arguments.exercises, arguments.lab, arguments.seconds, arguments.jobs)
    if arguments.results_json:
        files.write_whole(arguments.results_json, gradescope.results_json(marked))
        return 0
    batch.write_results(marked, arguments.output)
    troubled = [f"{one.file}: {one.status}\n" for one in marked if one.status != batch.GRADED]
    _write(f"{''.join(troubled)}{counted(len(marked), 'submission')}; the results are in {arguments.output}\n")
    return 0


def _export(arguments: argparse.Namespace) -> int:
    from compilerlab import course

    course.export(arguments.folder)
    return 0


def _gradescope(arguments: argparse.Namespace) -> int:
    from compilerlab.grading import gradescope

    files.write_whole(arguments.output, gradescope.package(arguments.exercises, arguments.lab))
    return 0


def _handout(arguments: argparse.Namespace) -> int:
    from compilerlab import course

    if kept := course.install(arguments.folder, arguments.exercises):
        print(f"Keeping your version of {', '.join(map(str, kept))}. Rename a file to get a fresh copy.")
    print(f"The course is in {arguments.folder.resolve()}", flush=True)
    return 0


def _lab(arguments: argparse.Namespace) -> int:
    from compilerlab import course

    _handout(arguments)
    return course.open_lab(arguments.folder, arguments.jupyter)


def _opt(arguments: argparse.Namespace) -> int:
    passes, module = resolve(arguments.passes), files.load(arguments.file, arguments.cleanups)
    narrators: dict[Function, Narrator] = {}

    def narrator_for(function: Function) -> Narrator:
        return narrators.setdefault(function, Trace(function) if arguments.explain else Narrator())

    run_passes(module, passes, narrator_for)
    named = [path.suffix.lower() for path in (arguments.output, arguments.file) if path]
    text = files.WRITERS[next((suffix for suffix in named if suffix in files.WRITERS), ".ir")](module)
    to_file = arguments.output not in (None, Path("-"))
    if to_file:
        files.write_whole(arguments.output, text)
    else:
        _write(text)
        sys.stdout.flush()
    report = [narrator.explanation() for narrator in narrators.values() if isinstance(narrator, Trace)]
    if arguments.stats:
        totals: Counter[str] = Counter()
        for narrator in narrators.values():
            totals.update(narrator.statistics)
        report += [f"{count:8} {label}\n" for label, count in totals.items()]
    # Reports keep out of the way of a module that is on its way down a pipe.
    (sys.stdout if to_file else sys.stderr).buffer.write("".join(report).encode(errors="surrogateescape"))
    return 0


def _run(arguments: argparse.Namespace) -> int:
    from compilerlab.runtime import Run

    passes, module = resolve(arguments.passes), files.load(arguments.file, arguments.cleanups)
    function = api.one_function(module[arguments.function])
    run_passes(module, passes, lambda _: Narrator())
    run = Run(function, max_steps=arguments.max_steps, on_print=_write)
    sys.stdout.flush()
    report = [f"{count:10} {name}" for name, count in run.counts.items()] * arguments.stats
    sys.stderr.writelines(f"{line}\n" for line in (*report, *run.faults))
    return AT_FAULT if run.faults else 0


def _check(arguments: argparse.Namespace) -> int:
    before, after = (files.load(path, arguments.cleanups) for path in (arguments.before, arguments.after))
    report = api.check(before[arguments.function] if arguments.function else before, after, trips=arguments.trips)
    outcomes = {name: outcome.as_json() for name, outcome in report.items()}
    _write(f"{json.dumps(outcomes, indent=2) if arguments.json else report}\n")
    return {"ok": 0, "counterexample": AT_FAULT, "undecided": UNDECIDED}[report.verdict]


def _write(text: str) -> None:
    """Always as UTF-8, and with any bytes that were not text as they came."""
    sys.stdout.buffer.write(text.encode(errors="surrogateescape"))


def _draw(arguments: argparse.Namespace) -> int:
    from compilerlab.draw.cfg import whole_cfg

    if arguments.output.suffix.lower() not in (".svg", ""):
        raise Error(f"diagrams are drawn as SVG, so the name {arguments.output} should end in .svg")
    module = files.load(arguments.file, arguments.cleanups)
    functions = [module[arguments.function]] if arguments.function else list(module)
    if not functions:
        raise Error(f"{arguments.file} defines no function to draw")
    if len(functions) > 1:
        print(
            f"Drawing {functions[0].spelling}, the first of {len(functions)}; --function picks another.",
            file=sys.stderr,
        )
    files.write_whole(arguments.output, whole_cfg(functions[0]).svg())
    return 0
