"""The class, from a list or a gradebook as some system exported it, and which of them a name or an id means."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from compilerlab.errors import Error
from compilerlab.grading import tables
from compilerlab.grading.senders import Sender

# The headings of ids. A student may give any of theirs, and is shown by the first.
_IDS = [
    r"sis user id|(student|matriculation|matric|registration|roll) ?(id|number|no|num|nr)( number)?|sid|id number",
    r"(?!section|course|group|class|integration)(\w+ ){0,2}(id|netid|userid|uid|uni)",
    r"user ?name|login( name)?",
    r"(\w+ )?e?mail( ?ad+res+e?)?",
]
_NAMES = {
    "whole": r"student|(student|full|display|sortable) ?name|name",
    "first": r"(first|given) ?names?|forenames?|first",
    "last": r"(last|family) ?name|surname|last",
}
_OTHERS = {"role": "role", "participant": "identifier"}
_STAFF = ("instructor", "teacher", "non editing teacher", "ta", "teaching assistant", "reader", "grader", "observer")
_NOT_PEOPLE = ("points possible", "student test", "test student", "total", "average")


@dataclass(eq=False)
class Student:
    id: str
    name: str = ""
    ids: list[str] = field(default_factory=list)
    canvas_id: str = ""
    participant: str = ""  # The number in a Moodle grading worksheet.
    rows: list[int] = field(default_factory=list)  # Where the table has them.
    is_unknown: bool = False


def id_key(text: str) -> str:
    """Ids that differ only in case, or in the zeros that a spreadsheet drops or adds, are one id."""
    text = unicodedata.normalize("NFKC", text).strip().casefold()
    return re.sub(r"\A0*(\d+?)(\.0+)?\Z", r"\1", text)


def _name_keys(name: str) -> set[str]:
    """`Ada King Lovelace`, `Lovelace, Ada King` and `lovelaceadaking` share a key."""
    plain = unicodedata.normalize("NFKD", name).casefold()
    parts = ["".join(filter(str.isalnum, part)) for part in re.split(r"[\s,]+", plain)]
    return {"".join(parts[cut:] + parts[:cut]) for cut in range(len(parts))} - {""}


class Roster:
    def __init__(self, students: list[Student]) -> None:
        self.students = students
        self._by_name: dict[str, list[Student]] = defaultdict(list)
        claims: dict[str, set[Student]] = defaultdict(set)
        for student in students:
            for key in _name_keys(student.name):
                self._by_name[key].append(student)
            for one in student.ids:
                claims[id_key(one)].add(student)
        self._by_id = {key: student for key, owners in claims.items() if len(owners) == 1 for student in owners}
        self._by_id |= {id_key(student.id): student for student in students}
        for student in students:  # An id that two of them have tells nothing.
            student.ids = [one for one in student.ids if self.with_id(one) is student]

    def with_id(self, given: str) -> Student | None:
        return self._by_id.get(id_key(given))

    def who_sent(self, sender: Sender) -> list[Student]:
        """More than one, if they are namesakes."""
        if sender.is_canvas and self.has_canvas_ids:
            return [student for student in self.students if student.canvas_id == sender.site_id]
        numbered = [s for s in self.students if not sender.is_canvas and s.participant == sender.site_id]
        named = [student for key in _name_keys(sender.name) for student in self._by_name.get(key, [])]
        return numbered or list(dict.fromkeys(named))

    @property
    def has_canvas_ids(self) -> bool:
        return any(student.canvas_id for student in self.students)

    def named_by(self, path: str, *, whole_parts: bool) -> Student | None:
        """The one student whose id is the name of a file or of its folder, or else a word in it."""
        parts = [name for part in PurePosixPath(path).parts for name in (part, part.rpartition(".")[0])]
        words = parts if whole_parts else re.findall(r"[^\W_]+", path)
        found = {self.with_id(word) for word in words if not (word.isdigit() and len(word) < 4)} - {None}
        return found.pop() if len(found) == 1 else None


def _meaning(heading: str) -> str | None:
    kinds = {**_NAMES, **_OTHERS, **{f"id {rank}": pattern for rank, pattern in enumerate(_IDS)}}
    return next((kind for kind, pattern in kinds.items() if re.fullmatch(pattern, heading)), None)


def read_table(path: Path) -> tables.Table:
    return tables.read(path, _meaning)


def read(table: tables.Table) -> Roster:
    header, body = table.header, table.body()
    if not header and all(len(row) == 1 and not re.search(r"[\s;|]", row[0]) for _, row in body):
        header = ["id"]  # It is a bare list.
    meanings = [_meaning(heading) or "" for heading in header]
    is_canvas = meanings[:1] in (["whole"], ["last"]) and "id" in header and bool({"section"} & set(header))
    is_canvas = is_canvas and (header[0] == "student" or "sis user id" in header or "sis login id" in header)
    id_columns = sorted(
        (c for c, meaning in enumerate(meanings) if meaning.startswith("id ")), key=meanings.__getitem__
    )
    if is_canvas:  # Students seldom know Canvas's own number for them.
        id_columns.sort(key=lambda column: header[column] == "id")
    if not id_columns and "participant" not in meanings:
        raise Error(f"{table.path} has no column of ids; give one the heading `Student ID`, `Username` or `Email`")
    students: dict[str, Student] = {}
    for index, row in body:
        cells = {meaning: cell for meaning, cell in reversed(list(zip(meanings, row, strict=False))) if cell}
        name = cells.get("whole") or " ".join(filter(None, [cells.get("first"), cells.get("last")]))
        name, ids = " ".join(name.split()), [row[column] for column in id_columns if row[column] not in ("", "-")]
        participant = re.sub(r"\D", "", cells.get("participant", ""))
        is_footnote = len(header) > 1 and sum(map(bool, row)) == 1 and (not ids or " " in ids[0])
        if is_footnote or tables.words(name) in _NOT_PEOPLE or tables.words(cells.get("role", "")) in _STAFF:
            continue
        if spoilt := [one for one in ids if re.fullmatch(r"\d[.,]\d+E\+\d+", one)]:
            raise table.complaint(index, f"a spreadsheet has rounded an id to {spoilt[0]}; export the file again")
        if not (shown := ids[0] if ids else cells.get("participant") or name):
            continue
        student = students.setdefault(id_key(shown), Student(shown, name, participant=participant))
        if student.name != name:
            raise table.complaint(index, f"{name} has the id {shown}, and so has {student.name}")
        student.ids += [*ids, *(one.partition("@")[0] for one in ids if "@" in one)]
        student.canvas_id = id_key(row[header.index("id")]) if is_canvas else ""
        student.rows.append(index)
    if not students:
        raise Error(f"{table.path} lists no student")
    return Roster(list(students.values()))
