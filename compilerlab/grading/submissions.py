"""One notebook or script that was handed in, and what can be told of it without running it."""

import json
import re
from collections.abc import Collection, Mapping
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import webencodings

from compilerlab import files
from compilerlab.errors import Error
from compilerlab.grading.exercises import Exercise
from compilerlab.grading.handouts import given_cells
from compilerlab.grading.syllabus import Lesson

_ASKS_FOR = re.compile(r"""exercise\(\s*["'](\w+)""")
_HEADLINE = re.compile(r"[✓✗] (\d{1,6}) of ([1-9]\d{0,5}) visible cases pass")
_STATEMENT = re.compile(r"## .*\s+\*[\d.]+ points?, about")  # As a lab is handed out.
_DEFINES_UNSEEN = re.compile(r"\bimport +\*|^\s*%run\b|\bexec\(", re.MULTILINE)


class Cell(NamedTuple):
    number: int  # Among the cells of code, from 1.
    source: str
    id: str = ""
    ran_cleanly: bool = False  # When the student last ran it.
    is_meant_to_raise: bool = False


class Submission:
    def __init__(self, path: PurePath, content: bytes | None = None) -> None:
        self.name = path.name
        self.beside: dict[str, bytes] = {}  # The files that came with it, and that it may load.
        self.cells: list[Cell] = []
        self.headings: list[str] = []
        self.statements: dict[str, str] = {}  # For each exercise, what this copy of the lab asks.
        self.python: tuple[int, ...] = ()  # The version that the student ran, if it is known.
        self.shown: dict[str, tuple[int, int]] = {}  # For each exercise, the best "N of M" among its saved checks.
        if content is None:
            text = files.read_source(Path(path)).text
        else:
            text = files.source(self.name, webencodings.decode(content, "utf-8", errors="replace")[0]).text
        self.is_notebook = path.suffix.lower() == ".ipynb" or bool(
            re.match(r'\s*\{\s*"(cells|metadata|nbformat)', text)
        )
        if self.is_notebook:
            try:
                self._read_notebook(json.loads(text))
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
                raise Error(f"it is not a whole notebook ({type(error).__name__}: {error})") from None
        elif self.name.lower().endswith((".py", ".py.txt")):
            self.cells = [Cell(1, text)]
        else:
            raise Error("it is neither a notebook nor a .py file")
        self.code = "\n".join(cell.source for cell in self.cells)

    def _read_notebook(self, notebook: Any) -> None:
        version = notebook.get("metadata", {}).get("language_info", {}).get("version", "")
        self.python = tuple(map(int, re.findall(r"\d+", str(version))[:2]))
        statement = ""
        for cell in notebook["cells"]:
            source = "".join(cell["source"]).replace("\r\n", "\n")
            if cell["cell_type"] == "markdown":
                self.headings += map(str.strip, re.findall(r"^# (.+)", source, re.MULTILINE))
                statement = source if _STATEMENT.match(source) else statement
            elif cell["cell_type"] == "code":
                if statement and (asked := _ASKS_FOR.search(source)):
                    self.statements.setdefault(asked[1], statement)
                    statement = ""
                outputs = cell.get("outputs") or []
                failed = any(output.get("output_type") == "error" for output in outputs)
                ran_cleanly = bool(cell.get("execution_count")) and not failed
                is_meant_to_raise = "raises-exception" in cell.get("metadata", {}).get("tags", [])
                self.cells.append(
                    Cell(len(self.cells) + 1, source, str(cell.get("id", "")), ran_cleanly, is_meant_to_raise)
                )
                self._note_checks(source, outputs)

    def _note_checks(self, source: str, outputs: list[Any]) -> None:
        texts = ("".join(output.get("text") or output.get("data", {}).get("text/plain", "")) for output in outputs)
        counts = [(int(passed), int(total)) for text in texts for passed, total in _HEADLINE.findall(text)]
        # A cell shows only its last value, so the two lists are paired from the end.
        for name, count in zip(reversed(_ASKS_FOR.findall(source)), reversed(counts), strict=False):
            self.shown[name] = max(count, self.shown.get(name, count))

    def has_attempted(self, exercise: Exercise) -> bool:
        """Whether any cell may touch its answer, other than those that the lab came with."""
        given = [source.split() for source in given_cells(exercise)]
        own = (cell.source for cell in self.cells if cell.source.split() not in given)
        return any(mentions(source, exercise.name) or _DEFINES_UNSEEN.search(source) for source in own)

    def was_asked_otherwise(self, exercise: Exercise) -> bool:
        """Whether the exercise has been reworded since this lab was handed out."""
        asked = self.statements.get(exercise.name)
        return asked is not None and "".join(exercise.statement.split()) not in "".join(asked.split())

    def labs_answered(self, labs: Mapping[int, Lesson], lesson_titles: Collection[str] = ()) -> list[int]:
        """By its heading, or else its checks, or else the names that it defines.

        The surer signs come first, since a helper in one lab may be called what an answer is in another.
        """
        if self.headings and self.headings[0] in lesson_titles:
            raise Error(f"it is the lesson “{self.headings[0]}”, and not a lab")
        names = {number: [exercise.name for exercise in lab.exercises] for number, lab in labs.items()}
        headed = {int(match[1]) for text in self.headings if (match := re.match(r"Lab (\d{1,4})\b", text))}
        asked = set(_ASKS_FOR.findall(self.code))
        found = [n for n in labs if n in headed and any(mentions(self.code, name) for name in names[n])]
        found = found or [n for n in labs if asked.intersection(names[n])]
        if not found and not (headed and asked):
            found = [n for n in labs if any(self._defines(name) for name in names[n])]
        if not found and headed - labs.keys():
            raise Error(f"it is lab {min(headed - labs.keys())}, which is not being graded")
        if not found:
            raise Error("it has none of the lab's answers, so it may be the wrong file")
        return found

    def _defines(self, name: str) -> bool:
        word = re.escape(name)
        forms = rf"\b(def|class|as|import) +{word}\b|\bimport .*, *{word}\b|%%\w+ +{word}\b|\b{word} *(:.*)?=(?!=)"
        return bool(re.search(forms, self.code))


def mentions(text: str, word: str) -> bool:
    return word in text and bool(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text))
