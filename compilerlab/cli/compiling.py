"""The commands that work on a program: `why`, `opt`, `run`, `check` and `draw`."""

import argparse
import json
import shutil
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from compilerlab import api, files
from compilerlab.cli.terminal import AT_FAULT, FINE, UNDECIDED, write, write_code
from compilerlab.errors import Error
from compilerlab.ir.functions import Function
from compilerlab.limits import MAX_STEPS, TRIPS
from compilerlab.passes.pipeline import PASSES, resolve, run_passes
from compilerlab.survivors.function_names import functions_named
from compilerlab.tracing import Narrator, Trace


def add_commands(add: Callable[..., argparse.ArgumentParser]) -> None:
    file_help = "a .ll, .sil, .ir or .mini file, or a .c, .m, .mm or .swift file for your compiler"
    why = add("why", "list the retains and releases that your build keeps, each with its reason")
    why.usage = "%(prog)s FILE [-f F] [--json] [--compile-commands PATH] [-- COMPILER FLAGS]"
    why.add_argument("file", type=Path, help="a .m or .mm file for your Clang, or a .ll, .swift or .sil file")
    why.add_argument("-f", "--function", metavar="F", help="only this one, such as `-[Feed merge:]` or `merge:`")
    why.add_argument("--json", action="store_true", help="print a list with an object for each call")
    why.add_argument(
        "--compile-commands", type=Path, metavar="PATH", help="take the flags from this compile_commands.json"
    )
    why.set_defaults(command=_why)

    opt = add("opt", "verify a file, run passes and print the result")
    opt.add_argument("file", type=Path, help=file_help)
    opt.add_argument("-p", "--passes", default="", metavar="A,B", help=f"any of: {', '.join(PASSES)}")
    opt.add_argument("-o", "--output", type=Path, metavar="OUT", help="write here; .ll, .sil or .ir picks the language")
    opt.add_argument("--stats", action="store_true", help="report what the passes counted")
    opt.add_argument("--explain", action="store_true", help="report why each retain and release stayed or went")
    opt.add_argument("-f", "--function", metavar="F", help="report on this one only, such as `merge:`")
    opt.set_defaults(command=_opt)

    run = add("run", "run a file's `main`, and report leaks and other faults")
    run.add_argument("file", type=Path, help=file_help)
    run.add_argument("-p", "--passes", default="", metavar="A,B", help="passes to run first")
    run.add_argument("-f", "--function", metavar="F", help="run this one, on made-up arguments")
    run.add_argument(
        "--max-steps", type=int, default=MAX_STEPS, metavar="N", help="stop after N steps (default: %(default)s)"
    )
    run.add_argument("--stats", action="store_true", help="report how often each opcode ran")
    run.set_defaults(command=_run)

    check = add("check", "look for an execution on which a rewrite goes wrong")
    check.add_argument("before", type=Path, help=file_help)
    check.add_argument("after", type=Path, help="the same functions, rewritten")
    check.add_argument("-f", "--function", metavar="F", help="check only this one")
    check.add_argument(
        "--trips",
        type=int,
        default=TRIPS,
        metavar="N",
        help="how many times to go round unknown loops (default: %(default)s)",
    )
    check.add_argument("--json", action="store_true", help="print a verdict for each function as JSON")
    check.set_defaults(command=_check)

    draw = add("draw", "draw a function's control-flow graph")
    draw.add_argument("file", type=Path, help=file_help)
    draw.add_argument("-f", "--function", metavar="F", help="which one (default: the first)")
    draw.add_argument("-o", "--output", type=Path, required=True, metavar="OUT.svg", help="where the picture goes")
    draw.set_defaults(command=_draw)

    for command in (opt, run, check, draw):
        command.add_argument(
            "--cleanups",
            choices=("inline", "shared"),
            default="inline",
            help="for Mini: Swift's way (the default) or Clang's",
        )


def _why(arguments: argparse.Namespace) -> int:
    from compilerlab.survivors.text import as_text

    options = {"function": arguments.function, "compile_commands": arguments.compile_commands}
    report = api.why(arguments.file, arguments.passed_on, **options)
    if arguments.json:
        write(json.dumps([survivor.as_json() for survivor in report], indent=2) + "\n")
        sys.stderr.writelines(f"note: {note}\n" for note in report.notes)
    else:
        write(as_text(report, shutil.get_terminal_size().columns if sys.stdout.isatty() else None) + "\n")
    return FINE


def _opt(arguments: argparse.Namespace) -> int:
    passes, module = resolve(arguments.passes), files.load(arguments.file, arguments.cleanups, arguments.passed_on)
    names = [function.name for function in module]
    wanted = set(functions_named(names, arguments.function)) if arguments.function else None
    narrators: dict[Function, Narrator] = {}

    def narrator_for(function: Function) -> Narrator:
        if wanted is not None and function.name not in wanted:
            return Narrator()
        if function not in narrators:
            narrators[function] = Trace(function) if arguments.explain else Narrator()
        return narrators[function]

    run_passes(module, passes, narrator_for)
    named = [path.suffix.lower() for path in (arguments.output, arguments.file) if path]
    language = next((suffix for suffix in named if suffix in files.WRITERS), ".sil" if "sil" in module.attrs else ".ir")
    text = files.WRITERS[language](module)
    to_file = arguments.output not in (None, Path("-"))
    if to_file:
        files.write_whole(arguments.output, text)
    else:
        write_code(text, language)
        sys.stdout.flush()
    report = [narrator.explanation() for narrator in narrators.values() if isinstance(narrator, Trace)]
    if arguments.stats:
        totals: Counter[str] = Counter()
        for narrator in narrators.values():
            totals.update(narrator.statistics)
        report += [f"{count:8} {label}\n" for label, count in totals.items()]
    # Reports keep out of the way of a module that is on its way down a pipe.
    (sys.stdout if to_file else sys.stderr).buffer.write("".join(report).encode(errors="surrogateescape"))
    return FINE


def _run(arguments: argparse.Namespace) -> int:
    from compilerlab.runtime import Run

    passes, module = resolve(arguments.passes), files.load(arguments.file, arguments.cleanups, arguments.passed_on)
    function = api.one_function(module[arguments.function or "main"])
    run_passes(module, passes, lambda _: Narrator())
    run = Run(function, max_steps=arguments.max_steps, on_print=write, is_whole_program=not arguments.function)
    sys.stdout.flush()
    sys.stderr.write(run.errors)
    report = [f"{count:10} {name}" for name, count in run.counts.items()] if arguments.stats else []
    sys.stderr.writelines(f"{line}\n" for line in (*report, *run.notes, *run.faults))
    return AT_FAULT if run.faults else FINE


def _check(arguments: argparse.Namespace) -> int:
    before, after = (
        files.load(path, arguments.cleanups, arguments.passed_on if path.suffix.lower() in files.COMPILERS else None)
        for path in (arguments.before, arguments.after)
    )
    report = api.check(before[arguments.function] if arguments.function else before, after, trips=arguments.trips)
    outcomes = {name: outcome.as_json() for name, outcome in report.items()}
    write(f"{json.dumps(outcomes, indent=2) if arguments.json else report}\n")
    return {"ok": FINE, "counterexample": AT_FAULT, "undecided": UNDECIDED}[report.verdict]


def _draw(arguments: argparse.Namespace) -> int:
    from compilerlab.draw.cfg import whole_cfg

    if arguments.output.suffix.lower() not in (".svg", ""):
        raise Error(f"diagrams are drawn as SVG, so the name {arguments.output} should end in .svg")
    module = files.load(arguments.file, arguments.cleanups, arguments.passed_on)
    functions = [module[arguments.function]] if arguments.function else list(module)
    if not functions:
        raise Error(f"{arguments.file} defines no function to draw")
    if len(functions) > 1:
        print(
            f"Drawing {functions[0].spelling}, the first of {len(functions)}; --function picks another.",
            file=sys.stderr,
        )
    files.write_whole(arguments.output, whole_cfg(functions[0]).svg())
    return FINE
