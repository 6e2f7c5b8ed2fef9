"""CSV files as spreadsheets and course sites save them, and as they can safely open them."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from compilerlab import files
from compilerlab.errors import Error

_ROWS_ABOVE_THE_HEADER = 30
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass
class Table:
    path: Path
    rows: list[list[str]]  # All of them, with any above the header.
    header_row: int | None
    delimiter: str
    newline: str
    has_mark: bool  # A byte-order mark.

    @property
    def header(self) -> list[str]:
        return [] if self.header_row is None else [words(cell) for cell in self.rows[self.header_row]]

    def body(self) -> list[tuple[int, list[str]]]:
        """The rows below the header that hold anything, by their index, trimmed, and as wide as the header."""
        start, width = 0 if self.header_row is None else self.header_row + 1, len(self.header)
        rows = [(index, [_trimmed(cell) for cell in self.rows[index]]) for index in range(start, len(self.rows))]
        rows = [(index, row) for index, row in rows if any(row) and list(map(words, row)) != self.header]
        return [(index, row + [""] * (width - len(row))) for index, row in rows]

    def complaint(self, index: int, message: str) -> Error:
        return Error(f"{self.path}, row {index + 1}: {message}")


def words(heading: str) -> str:
    """`E-mail_Address ` and `EmailAddress` are both `email address`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).casefold().replace("e-mail", "email")
    return " ".join(re.findall(r"[^\W_]+", spaced.replace("#", " number ")))


def read(path: Path, is_heading: Callable[[str], object]) -> Table:
    """The header, and the delimiter with it, is whichever gives the most headings that the caller knows."""
    from bs4.dammit import UnicodeDammit  # Slow to import. Excel's plain CSV is in the Windows code page.

    try:
        with path.open("rb") as file:
            raw = file.read(files.MAX_FILE_BYTES + 1)
    except OSError as error:
        raise Error(f"cannot read {path}: {error.strerror}") from None
    if len(raw) > files.MAX_FILE_BYTES:
        raise Error(f"{path} is larger than the limit of {files.MAX_FILE_BYTES // 2**20} MB")
    if raw.startswith(_WORKBOOKS):
        raise Error(f"{path} is a workbook; save or export it as CSV")
    text = UnicodeDammit(raw, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    newline, has_mark = "\r\n" if "\r\n" in text else "\n", raw.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"))
    best, most = None, -1
    for delimiter in ",;\t|":
        try:
            rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True))
            exact = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
        except csv.Error as error:
            raise Error(f"{path} is not a CSV file: {error}") from None
        known = [sum(bool(is_heading(words(cell))) for cell in row) for row in rows[:_ROWS_ABOVE_THE_HEADER]]
        if (count := max(known, default=0)) > most:
            # Spaces are kept, since Canvas indents one of its rows, unless they come before a quote.
            kept = exact if list(map(len, exact)) == list(map(len, rows)) else rows
            best, most = Table(path, kept, known.index(count) if count else None, delimiter, newline, has_mark), count
    assert best
    return best


def number(text: str) -> float | None:
    """With a decimal point or a decimal comma."""
    return float(text.replace(",", ".")) if re.fullmatch(r"\d+([.,]\d*)?|[.,]\d+", text) else None


def _trimmed(cell: str) -> str:
    """Without the quoting by which a spreadsheet is told that a number is text."""
    cell = cell.replace("\u200b", "").strip()
    return re.sub(r"""\A(?:="(.*)"|"(.*)"|'(?=[\d=+@-])(.*))\Z""", r"\1\2\3", cell, flags=re.DOTALL)


def as_csv(rows: Iterable[Sequence[object]], delimiter: str = ",", newline: str = "\r\n") -> str:
    csv.writer(text := io.StringIO(), delimiter=delimiter, lineterminator=newline).writerows(rows)
    return text.getvalue()


def for_a_spreadsheet(rows: Iterable[Sequence[object]]) -> str:
    """It would run a cell that starts like a formula, and needs a byte-order mark to know UTF-8."""

    def as_text(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell

    return "\ufeff" + as_csv([as_text(cell) for cell in row] for row in rows)
