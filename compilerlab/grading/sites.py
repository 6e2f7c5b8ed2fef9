"""Fills the marks into a gradebook that Canvas or Moodle exported. Both import a copy of their own export.

So no row or column is added or moved, and a mark that is missing or in doubt leaves its cell as it was.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from compilerlab.errors import Error
from compilerlab.grading import roster, tables
from compilerlab.grading.gradebook import Record
from compilerlab.grading.syllabus import Lesson

# Columns that a site works out for itself, or that hold something other than points.
_NOT_POINTS = re.compile(r"\((Percentage|Letter|Feedback)\)$|^Feedback:|(Current|Final) (Score|Points|Grade)$| total\b")


class Filled(NamedTuple):
    text: str
    remarks: list[str]


class Export:
    def __init__(self, table: tables.Table) -> None:
        self.table, self.roster = table, roster.read(table)
        if table.header_row is None:
            raise Error(f"{table.path} has no header, so it is not an exported gradebook")
        self._headings = [" ".join(heading.split()) for heading in table.rows[table.header_row]]
        self._rows = dict(table.body())
        possible = (row for row in self._rows.values() if "points possible" in map(tables.words, row))
        self._possible = next(possible, None)
        self._is_worksheet = {"identifier", "grade"} <= set(table.header)

    def column_of(self, lab: Lesson) -> int | None:
        def is_for_it(heading: str) -> bool:
            if lab.column:
                return bool(re.fullmatch(rf"(.+: )?{re.escape(lab.column)}( \((\d+|Real)\))?", heading, re.IGNORECASE))
            return bool(re.search(rf"(?<![^\W_])(?<!pre-)lab[-_ #]*0*{lab.lab}(?![^\W_]|\.\d)", heading, re.IGNORECASE))

        if self._is_worksheet:
            return self.table.header.index("grade")
        found = [
            c for c, heading in enumerate(self._headings) if is_for_it(heading) and not _NOT_POINTS.search(heading)
        ]
        if len(found) > 1:
            both = " and ".join(f"“{self._headings[column]}”" for column in found)
            raise Error(
                f"in {self.table.path}, {both} could each be lab {lab.lab}; set its `column` in the course file"
            )
        return found[0] if found else None

    def columns(self, labs: Mapping[int, Lesson]) -> dict[int, int]:
        if self._is_worksheet and len(labs) > 1:
            raise Error(f"{self.table.path} is the worksheet of one assignment, so say which with --lab")
        columns = {number: column for number, lab in labs.items() if (column := self.column_of(lab)) is not None}
        if labs and not columns:
            advice = "add such an assignment and export it again, or set `column` in the course file"
            raise Error(f"{self.table.path} has no column such as “Lab {min(labs)}”; {advice}")
        if len(set(columns.values())) < len(columns):
            raise Error(f"in {self.table.path}, two labs have one column; set `column` in the course file")
        for lab, column in columns.items():
            for index in (index for student in self.roster.students for index in student.rows):
                if (written := self._most_as_written(index, column)) and tables.number(written) is None:
                    raise Error(f"in {self.table.path}, lab {lab} is out of `{written}`, which is not a number")
        return columns

    def filled(self, records: Sequence[Record], labs: Mapping[int, Lesson]) -> Filled:
        rows, columns = [list(row) for row in self.table.rows], self.columns(labs)
        remarks = [f"{self.table.path} has no column for lab {lab}." for lab in labs if lab not in columns]
        for record in (record for record in records if not record.student.is_unknown):
            if not (indices := self._rows_of(record.student)):
                remarks.append(f"{self.table.path} has no row for {record.student.id}.")
            for lab, column in columns.items():
                entry = record.entries[lab]
                for index in indices:
                    if entry.points is None or entry.to_check or self._rows[index][column] == "EX":  # Excused.
                        continue
                    written = self._most_as_written(index, column)
                    most = tables.number(written) or entry.most
                    if not tables.number(written):
                        remarks.append(
                            f"Lab {lab} is out of {most:g} points. Make sure that the site's maximum is too."
                        )
                    elif most != entry.most:
                        remarks.append(f"Lab {lab} is scaled from {entry.most:g} points to the gradebook's {most:g}.")
                    mark = f"{entry.points * most / entry.most if entry.most else entry.points:.2f}"
                    rows[index] += [""] * (column + 1 - len(rows[index]))
                    rows[index][column] = mark.replace(".", ",") if "," in written else mark
        text = tables.as_csv(rows, self.table.delimiter, self.table.newline)
        return Filled(f"\ufeff{text}" if self.table.has_mark else text, list(dict.fromkeys(remarks)))

    def _rows_of(self, student: roster.Student) -> list[int]:
        """The class may have been read from another file, which shares some id with this one."""
        found = (self.roster.with_id(one) for one in (student.id, *student.ids))
        return next((own.rows for own in found if own), [])

    def _most_as_written(self, index: int, column: int) -> str:
        if self._is_worksheet and "maximum grade" in self.table.header:
            return self._rows[index][self.table.header.index("maximum grade")]
        return self._possible[column] if self._possible else ""
