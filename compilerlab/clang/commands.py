"""What Clang is asked to build: a file or a cell, and the flags that the user gave or that their project records."""

import json
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from compilerlab.compilers import CLANG, file_argument, split_flags
from compilerlab.errors import Error
from compilerlab.texts import read_source

LANGUAGES = {".c": "c", ".m": "objective-c", ".mm": "objective-c++"}
DATABASE = "compile_commands.json"
CELL = "<cell>"

# These need no headers and no libraries, so they work on any system.
OBJC_FLAGS = ("-target", "arm64-apple-macos13", "-fobjc-arc", "-fblocks", "-O2")
# C is left as the front end makes it, so that our passes have work to do. At -O0 it would be marked `optnone`.
C_FLAGS = ("-O1", "-Xclang", "-disable-llvm-passes", "-Xclang", "-disable-lifetime-markers")

# Flags that choose a machine or a way of counting describe a whole build, as does a file of flags.
# Others only adjust ours.
_WHOLE_BUILD = ("-target", "--target", "-arch", "-isysroot", "-fobjc-runtime", "-fobjc-arc", "-fno-objc-arc")
# Flags that say what to write and where, with the number of words after each. The user's build must not be touched.
_OUTPUTS = {
    **dict.fromkeys(("-c", "-S", "-E", "-M", "-MM", "-MD", "-MMD", "-MP", "-emit-llvm", "-fsyntax-only", "--"), 0),
    **dict.fromkeys(("-o", "-MF", "-MT", "-MQ", "-MJ", "--serialize-diagnostics", "-serialize-diagnostics"), 1),
    **dict.fromkeys(("-index-store-path", "-index-unit-output-path", "-gen-cdb-fragment-path"), 1),
}
_JOINED_OUTPUTS = (
    *("-MF", "-MT", "-MQ", "-MJ", "-Wp,-MD,", "-Wp,-MMD,", "--output=", "-save-temps", "--save-temps", "-ftime-trace"),
    *("-fsave-optimization-record", "-foptimization-record-file"),
)


@dataclass(frozen=True)
class Command:
    path: Path  # As the user named it. For a cell it is `CELL`, with the suffix of its language.
    flags: tuple[str, ...]
    folder: Path | None = None  # Where Clang runs, if not here.
    text: str | None = None  # What to compile in place of the file.
    origin: str = ""  # The file that the flags are from.
    clang: list[str] = field(default_factory=CLANG.command)  # Looked for once, since `why` builds several times.

    @property
    def language(self) -> str:
        return "objective-c++" if self.path.suffix == ".M" else LANGUAGES[self.path.suffix.lower()]

    @property
    def name(self) -> str:
        return CELL if self.path.stem == CELL else str(self.path)

    def input_arguments(self) -> list[str]:
        language = [] if any(flag.startswith("-x") for flag in self.flags) else ["-x", self.language]
        if self.text is not None:
            return [*language, "-"]
        return [*language, file_argument(self.path.absolute() if self.folder else self.path)]

    def __str__(self) -> str:
        return shlex.join([*self.clang, *self.flags, self.name])


def command_for(path: Path, flags: str | Sequence[str] | None = None, database: Path | None = None) -> Command:
    """With neither flags nor a database, one is looked for where clangd would look, and then our flags are used."""
    read_source(path)  # So that a file that is missing or too large gets the same error in every language.
    given = _without_outputs(split_flags(flags or ()), path, Path())
    if database:
        recorded = _recorded(path, database / DATABASE if database.is_dir() else database, given)
        if recorded is None:
            raise Error(f"{database} has no command for {path}")
        return recorded
    if not flags:
        for folder in path.resolve().parents:
            for candidate in (folder / DATABASE, folder / "build" / DATABASE):
                if candidate.is_file() and (recorded := _recorded(path, candidate, [])):
                    return recorded
    return Command(path, _with_ours(given, path.suffix))


def command_for_cell(cell: str, suffix: str, flags: str | Sequence[str] | None) -> Command:
    path = Path(CELL + suffix)
    given = _without_outputs(split_flags(flags or ()), path, Path())
    # The magic had the first line, so Clang's line numbers are the cell's.
    return Command(path, _with_ours(given, suffix), text=f'#line 2 "{CELL}"\n{cell}')


def _with_ours(given: list[str], suffix: str) -> tuple[str, ...]:
    if suffix.lower() == ".c":
        is_whole = any(flag.startswith("-O") for flag in given)
        return (*given,) if is_whole else (*C_FLAGS, *given)
    is_whole = any(flag.partition("=")[0] in _WHOLE_BUILD or flag.startswith("@") for flag in given)
    return (*given,) if is_whole else (*OBJC_FLAGS, *given)


def _recorded(path: Path, database: Path, more: list[str]) -> Command | None:
    try:
        wanted = path.resolve()
        for entry in json.loads(database.read_bytes()):
            folder = database.absolute().parent / entry["directory"]
            if Path(entry["file"]).name in (path.name, wanted.name) and (folder / entry["file"]).resolve() == wanted:
                words = split_flags(entry.get("arguments") or entry["command"])
                # The compiler comes first, perhaps after a launcher such as `ccache`.
                start = next((i for i, word in enumerate(words) if word.startswith(("-", "@"))), len(words))
                flags = _without_outputs(words[start:], path, folder)
                return Command(path, (*flags, *more), folder, origin=str(database))
    except OSError as error:
        raise Error(f"cannot read {database}: {error.strerror}") from None
    except ValueError as error:
        raise Error(f"{database} is not JSON: {error}") from None
    except (KeyError, TypeError):
        raise Error(f"{database} must be a list of entries, each with `directory`, `file` and `command`") from None
    return None


def _without_outputs(words: list[str], path: Path, folder: Path) -> list[str]:
    """The flags that decide the code. A command that was pasted whole also names the file and its outputs."""
    flags: list[str] = []
    remaining = iter(words)
    for word in remaining:
        if word.startswith("-X") or word == "-mllvm":  # The next word is for another program.
            flags += [word, next(remaining, "")]
        elif word in _OUTPUTS:
            for _ in range(_OUTPUTS[word]):
                next(remaining, "")
        elif not word.startswith(_JOINED_OUTPUTS) and not _is_same_file(folder / word, path):
            flags.append(word)
    return flags


def _is_same_file(one: Path, other: Path) -> bool:
    return one.name == other.name and one.resolve() == other.resolve()
