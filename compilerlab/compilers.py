"""Finds a compiler that the user has installed, and calls it. No argument ever passes through a shell."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from compilerlab.errors import Error


class CompilerError(Error):
    """The compiler refused. Its own words are the whole message."""

    def __str__(self) -> str:
        return self.message


class Output(NamedTuple):
    out: str
    err: str


@dataclass(frozen=True)
class Compiler:
    title: str
    variable: str  # The environment variable that chooses one.
    program: str
    advice: str  # How to install one.

    def command(self) -> list[str]:
        """What the variable says, or else the program's plain name, or else its newest name with a version."""
        if chosen := os.environ.get(self.variable, "").strip():
            words = [chosen] if shutil.which(chosen) else split_flags(chosen)  # It may be `ccache clang`.
            if not shutil.which(words[0]):
                raise Error(f"{self.variable} is set to `{chosen}`, but there is no such program. {self.advice}")
            return words
        for name in (self.program, *self._versioned_names()):
            if shutil.which(name):
                return [name]
        raise Error(f"this needs {self.title}, and there is no `{self.program}` on the PATH. {self.advice}")

    def _versioned_names(self) -> list[str]:
        found = [path for folder in os.get_exec_path() for path in Path(folder).glob(f"{self.program}-[0-9]*")]
        versions = {int(match[1]) for path in found if (match := re.fullmatch(r".*-([0-9]+)(\.exe)?", path.name))}
        return [f"{self.program}-{version}" for version in sorted(versions, reverse=True)]

    def run(
        self, arguments: Sequence[str], text: str = "", folder: Path | None = None, found: Sequence[str] = ()
    ) -> Output:
        """Call it in a folder, with `text` as its standard input. `found` is what `command` gave, if it was asked."""
        program, *first = found or self.command()
        whole_path = Path(shutil.which(program) or program).absolute()  # `./clang` would not be found from `folder`.
        try:
            done = subprocess.run(
                [whole_path, *first, *arguments],
                input=text,
                cwd=folder,
                capture_output=True,
                encoding="utf-8",
                errors="surrogateescape",
            )
        except (OSError, ValueError) as error:
            raise Error(f"cannot run `{program}`: {getattr(error, 'strerror', error)}") from None
        if done.returncode:
            raise CompilerError(done.stderr.rstrip() or f"error: `{program}` ended with status {done.returncode}")
        return Output(done.stdout, done.stderr)


def split_flags(flags: str | Sequence[str]) -> list[str]:
    """A string is cut into words as a shell would cut it, but nothing in it is expanded or run."""
    if not isinstance(flags, str):
        return [str(flag) for flag in flags]
    try:
        return shlex.split(flags)
    except ValueError as error:
        raise Error(f"cannot read the flags `{flags}`: {str(error).lower()}") from None


def file_argument(path: Path) -> str:
    """A file's name, spelled so that a compiler cannot take it for a flag or for a file of flags."""
    return f".{os.sep}{path}" if str(path).startswith(("-", "@")) else str(path)


CLANG = Compiler(
    "Clang",
    "CC",
    "clang",
    "Install Clang with `xcode-select --install` on macOS, `apt install clang` on Debian or Ubuntu, "
    "or `conda install -c conda-forge clang`, or set CC to one that you have.",
)
