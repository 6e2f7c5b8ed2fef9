"""The `compilerlab` command."""

import argparse
import gc
import os
import sys
import warnings
from pathlib import Path
from typing import Any, NoReturn, TextIO

from compilerlab.cli import compiling, teaching
from compilerlab.cli.terminal import AT_FAULT, BAD_INPUT, FINE, INTERRUPTED, UNDECIDED
from compilerlab.collector import collecting_rarely
from compilerlab.errors import Error
from compilerlab.files import COMPILERS

_EPILOG = f"""\
To begin, run `compilerlab lab`. `compilerlab COMMAND --help` explains a command.

exit status:
  {FINE}  all is well
  {AT_FAULT}  the program or the rewrite is at fault
  {BAD_INPUT}  bad input or usage
  {UNDECIDED}  the checker is undecided"""


def main(argv: list[str] | None = None) -> int:
    try:
        try:
            return _run_command(sys.argv[1:] if argv is None else argv)
        finally:
            sys.stdout.flush()
    except Error as error:
        message = str(error)
    except MemoryError:  # The message waits until the handler has let go of all that was being built.
        message = "error: out of memory; the input may be too large for the memory that this process is allowed"
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        _discard(sys.stdout)
        return FINE
    except OSError as error:  # Such as a full disk under the output.
        _discard(sys.stdout)
        message = f"error: {error.filename or 'cannot write the output'}: {error.strerror or error}"
    try:
        print(message, file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)
    return BAD_INPUT


def _run_command(argv: list[str]) -> int:
    cut = argv.index("--") if "--" in argv else len(argv)
    # What follows `--` is for Jupyter or a compiler, if one is called. Otherwise it is only the end of our options.
    is_compiled = any(Path(word).suffix.lower() in COMPILERS for word in argv[:cut])
    if argv[:1] != ["lab"] and not is_compiled:
        cut = len(argv)
    parser = _parser()
    arguments, unknown = parser.parse_known_args(argv[:cut], argparse.Namespace(passed_on=argv[cut + 1 :]))
    if unknown:
        advice = "; flags for the compiler go after `--`" if is_compiled else ""
        parser.error(f"unrecognized arguments: {' '.join(unknown)}{advice}")
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: print(f"warning: {message}", file=sys.stderr)
        status: int = arguments.command(arguments)
    return status


def _discard(stream: TextIO) -> None:
    """Or Python would try again to write what is left in the buffer, on its way out."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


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
