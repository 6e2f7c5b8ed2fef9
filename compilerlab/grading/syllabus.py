"""A course file says which lessons and exercises a course has, in what order, and which are released.

Our own course is such a file too, `notebooks/course.toml`. docs/teaching.md gives the format.
"""

import datetime
import json
import re
import tomllib
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path, PurePath
from typing import Any

from compilerlab import files
from compilerlab.errors import Error, suggestion
from compilerlab.grading.exercises import Exercise, all_in, paths_in, public_part
from compilerlab.grading.judging import PACKAGE

FILE_NAME = "course.toml"
START_PAGE = "00-start-here.ipynb"

# For each key, the types that it takes and how to say so.
_Keys = dict[str, tuple[tuple[type, ...], str]]
_TEXT, _NAMES = ((str,), "text in quotes"), ((list,), 'a list of names, such as ["a", "b"]')
_COURSE_KEYS: _Keys = {"title": _TEXT, "files": _NAMES, "lessons": ((list,), "written as [[lessons]]")}
_LESSON_KEYS: _Keys = {
    "lesson": ((int, str), "a number or a name"),
    "lab": ((int,), "a whole number"),
    "exercises": _NAMES,
    "part": _TEXT,
    "column": _TEXT,
    "released": ((bool, datetime.date), "true, false or a date such as 2030-01-31, without quotes"),
}


@dataclass(frozen=True)
class Lesson:
    """A lesson and its lab. Either may be absent."""

    notebook: Path | None
    lab: int = 0
    exercises: tuple[Exercise, ...] = ()
    part: str = ""
    column: str = ""  # What the institution's gradebook calls the lab.
    is_released: bool = True


@dataclass(frozen=True)
class Syllabus:
    title: str
    lessons: list[Lesson]
    others: dict[str, Path]  # The start page, the other pages and the data, by their names in a handout.
    is_own: bool = False  # An instructor wrote it.

    def released(self) -> list[Lesson]:
        return [lesson for lesson in self.lessons if lesson.is_released]

    def all_released(self) -> "Syllabus":
        return replace(self, lessons=[replace(lesson, is_released=True) for lesson in self.lessons])

    def labs(self, numbers: Iterable[int] | None = None) -> dict[int, Lesson]:
        """Those that are released, or else those asked for."""
        if not numbers:
            return {lesson.lab: lesson for lesson in self.released() if lesson.exercises}
        labs = self.all_released().labs()
        if unknown := set(numbers) - labs.keys():
            raise Error(f"there is no lab {min(unknown)}; the course has {', '.join(map(str, labs))}")
        return {number: lesson for number, lesson in labs.items() if number in numbers}

    def working_files(self) -> dict[str, bytes]:
        """What a student's code can load from a handout: the data, and the public part of each exercise."""
        found = {name: path.read_bytes() for name, path in self.others.items() if path.suffix != ".ipynb"}
        for lesson in self.released():
            found |= {f"exercises/{e.path.name}": public_part(e.path).encode() for e in lesson.exercises}
        return found


def lessons_folder() -> Path:
    """A wheel carries the lessons inside the package. In a checkout they lie beside it."""
    return PACKAGE / "notebooks" if (PACKAGE / "notebooks").is_dir() else PACKAGE.parent / "notebooks"


def our_lessons() -> dict[int, Path]:
    paths = sorted(lessons_folder().glob("[0-9][0-9]-*.ipynb"))
    return {int(path.name[:2]): path for path in paths if path.name != START_PAGE}


def read_notebook(path: Path) -> dict[str, Any]:
    try:
        notebook = json.loads(files.read_source(path).text)
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"])
    except (ValueError, KeyError, TypeError) as error:
        raise Error(f"{path} is not a whole notebook ({type(error).__name__}: {error})") from None
    return dict(notebook)


def title_of(path: Path) -> str:
    text = "\n".join(cell["source"] for cell in read_notebook(path)["cells"] if cell["cell_type"] == "markdown")
    return heading[1].strip() if (heading := re.search(r"^# (.+)", text, re.MULTILINE)) else path.stem


def load(path: Path | None = None, exercises: Path | None = None) -> Syllabus:
    """The course in a file, or ours. A folder of `exercises` takes the place of all of that course's."""
    file = path / FILE_NAME if path and path.is_dir() else path or lessons_folder() / FILE_NAME
    text = files.read_source(file).text
    ours = cache(lambda: [] if exercises else all_in(None))  # Loading them all takes a while.
    try:
        syllabus = _read(tomllib.loads(text), file.parent, ours)
    except tomllib.TOMLDecodeError as error:
        raise Error(f"{file} is not valid TOML: {error}") from None
    except Error as error:
        raise Error(f"{file}: {error.message}") from None
    syllabus = replace(syllabus, is_own=path is not None)
    return _with_exercises(syllabus, all_in(exercises)) if exercises else syllabus


def _read(table: dict[str, Any], folder: Path, ours: Callable[[], list[Exercise]]) -> Syllabus:
    _check_keys(table, _COURSE_KEYS)
    lessons = []
    for place, entry in enumerate(table.get("lessons", []), 1):
        try:
            lessons.append(_lesson(entry, folder, ours))
        except Error as error:
            raise Error(f"in [[lessons]] number {place}, {error.message}") from None
    if not lessons:
        raise Error("it has no [[lessons]]")
    numbered = {*our_lessons().values(), lessons_folder() / FILE_NAME}
    others = {name: path for name, path in _files_in(lessons_folder(), PurePath()).items() if path not in numbered}
    for name in table.get("files", []):
        path = _existing(folder, name)
        others |= _files_in(path, PurePath(path.name)) if path.is_dir() else {path.name: path}
    labs = [lesson for lesson in lessons if lesson.exercises]
    _check_once("lab", [lesson.lab for lesson in labs])
    _check_once("the exercise", [exercise.name for lesson in labs for exercise in lesson.exercises])
    notebooks = [lesson.notebook.name for lesson in lessons if lesson.notebook]
    _check_once("the file", [*others, *notebooks, *(lab_file(lesson.lab) for lesson in labs)])
    return Syllabus(table.get("title", ""), lessons, others)


def lab_file(lab: int) -> str:
    return f"lab-{lab:02}.ipynb"


def _lesson(entry: Any, folder: Path, ours: Callable[[], list[Exercise]]) -> Lesson:
    if not isinstance(entry, dict) or not entry:
        raise Error("there must be a `lesson`, a `lab` or `exercises`")
    _check_keys(entry, _LESSON_KEYS)
    notebook, lab = None, entry.get("lab")
    is_own = str(entry.get("lesson")).endswith(".ipynb")
    if is_own:
        notebook = _existing(folder, entry["lesson"])
    elif "lesson" in entry:
        number, notebook = _our_lesson(entry["lesson"])
        if lab not in (None, number):
            raise Error(f"the lab of {notebook.stem} keeps its number, {number}")
        lab = number
    if "exercises" in entry:
        exercises = [_exercise(name, folder) for name in entry["exercises"]]
    else:
        exercises = [] if is_own else [exercise for exercise in ours() if exercise.lesson == lab]
    if not notebook and not exercises:
        raise Error("there is neither a lesson nor an exercise")
    if lab is None:
        lab = exercises[0].lesson if exercises else 0
    for exercise in exercises:
        exercise.lesson = lab
    released = entry.get("released", True)
    is_released = released if isinstance(released, bool) else released <= datetime.date.today()
    return Lesson(notebook, lab, tuple(exercises), entry.get("part", ""), entry.get("column", ""), is_released)


def _our_lesson(wanted: int | str) -> tuple[int, Path]:
    for number, path in our_lessons().items():
        if str(wanted) in (str(number), path.name[:2], path.stem):
            return number, path
    names = [path.stem for path in our_lessons().values()]
    advice = suggestion(str(wanted), names) or f"; there is {', '.join(names)}, and one of your own ends in .ipynb"
    raise Error(f"there is no lesson `{wanted}`{advice}")


def _exercise(name: str, folder: Path) -> Exercise:
    if name.endswith(".py"):
        path = _existing(folder, name)
        if not path.stem.isidentifier():
            raise Error(f"`{path.stem}` cannot be the name of an answer in Python, so rename {path}")
        return Exercise(path)
    if name not in (paths := paths_in(None)):
        advice = suggestion(name, list(paths)) or "; one of your own ends in .py"
        raise Error(f"there is no exercise `{name}`{advice}")
    return Exercise(paths[name])


def _existing(folder: Path, name: str) -> Path:
    if not (path := folder / name.replace("\\", "/")).exists():
        raise Error(f"there is no file {path}")
    return path


def _files_in(folder: Path, prefix: PurePath) -> dict[str, Path]:
    names = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    shown = (name for name in names if not any(part[0] == "." or part == "__pycache__" for part in name.parts))
    return {(prefix / name).as_posix(): folder / name for name in shown}


def _check_keys(table: dict[str, Any], keys: _Keys) -> None:
    for key, value in table.items():
        if key not in keys:
            raise Error(f"`{key}` is not a key here{suggestion(key, list(keys)) or '; there is ' + ', '.join(keys)}")
        types, form = keys[key]
        if type(value) not in types or (keys[key] is _NAMES and not all(isinstance(name, str) for name in value)):
            raise Error(f"`{key}` must be {form}")


def _check_once(kind: str, things: Iterable[object]) -> None:
    if twice := [thing for thing, count in Counter(things).items() if count > 1]:
        raise Error(f"{kind} {twice[0]} is there twice")


def _with_exercises(syllabus: Syllabus, exercises: list[Exercise]) -> Syllabus:
    labs = {e.lesson: tuple(other for other in exercises if other.lesson == e.lesson) for e in exercises}
    lessons = [replace(lesson, exercises=labs.pop(lesson.lab, ())) for lesson in syllabus.lessons]
    return replace(syllabus, lessons=lessons + [Lesson(None, lab, left) for lab, left in labs.items()])
