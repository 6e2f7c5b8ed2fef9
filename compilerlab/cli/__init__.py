"""The `compilerlab` command."""

import argparse
import gc
import os
import sys
from typing import Any, NoReturn

from compilerlab.cli import compiling, teaching
from compilerlab.cli.terminal import AT_FAULT, BAD_INPUT, FINE, INTERRUPTED, UNDECIDED
from compilerlab.collector import collecting_rarely
from compilerlab.errors import Error

_EPILOG = f"""\
To begin, run `compilerlab lab`. `compilerlab COMMAND --help` explains a command.

exit status:
  {FINE}  all is well
  {AT_FAULT}  the program or the rewrite is at fault
  {BAD_INPUT}  bad input or usage
  {UNDECIDED}  the checker is undecided"""


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    cut = argv.index("--") if argv[:1] == ["lab"] and "--" in argv else len(argv)
    arguments = _parser().parse_args(argv[:cut], argparse.Namespace(jupyter=argv[cut + 1 :]))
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
        return FINE


def run_and_exit() -> NoReturn:
    with collecting_rarely():
        status = main()
        gc.freeze()  # Or Python would look through every object once more on its way out.
    sys.exit(status)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="compilerlab",
        description="See how compilers manage object lifetimes.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    commands = parser.add_subparsers(required=True, title="commands", metavar="COMMAND")

    def add(name: str, purpose: str, **options: Any) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.", **options)

    teaching.add_commands(add)
    compiling.add_commands(add)
    return parser
