"""Breaks ownership in raw SIL, a line at a time, and records what Swift's verifier says of each result.

uv run python -m tests.oracle.sil_mutants exits.sil   # writes exits.verdicts
"""

import re
import sys
import tempfile
from pathlib import Path

from compilerlab.compilers import CompilerError
from compilerlab.swift import SWIFT

ENDING = re.compile(r"  (?:destroy_value|end_borrow) (%\d+)")


def edits(lines):
    """Each end of a life is deleted, doubled, and raised above the instruction before it. Many raises are harmless."""
    for number, line in enumerate(lines, start=1):
        if ending := ENDING.match(line):
            yield from [("delete", number), ("double", number)]
            above = lines[number - 2]
            defined = re.findall(r"%\d+", above.partition(" = ")[0]) if " = " in above else []
            if above.startswith("  ") and not above.startswith("  //") and ending[1] not in defined:
                yield "raise", number


def mutant(lines, edit, number):
    *before, above, line = lines[:number]
    changed = {"delete": [above], "double": [above, line, line], "raise": [line, above]}[edit]
    return "".join(before + changed + lines[number:])


def recorded(path):
    """The edit, the text that it gives, and whether Swift found a fault there."""
    lines = path.read_text(encoding="utf-8").splitlines(keepends=True)
    for row in path.with_suffix(".verdicts").read_text(encoding="utf-8").splitlines():
        edit, number, verdict = row.split()
        yield row, mutant(lines, edit, int(number)), verdict == "fault"


def swifts_verdict(text, module_name):
    """Nothing if Swift refuses it for another reason than ownership."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "mutant.sil").write_text(text, encoding="utf-8")
        try:
            SWIFT.run(["-frontend", "-emit-silgen", "-module-name", module_name, "mutant.sil"], folder=Path(folder))
        except CompilerError as error:
            return "fault" if "Begin Error in Function" in str(error) else ""
    return "ok"


if __name__ == "__main__":
    path = Path(sys.argv[1])
    lines = path.read_text(encoding="utf-8").splitlines(keepends=True)
    verdicts = {edit: swifts_verdict(mutant(lines, *edit), path.stem) for edit in edits(lines)}
    rows = [f"{edit} {number} {verdict}\n" for (edit, number), verdict in verdicts.items() if verdict]
    path.with_suffix(".verdicts").write_text("".join(rows), encoding="utf-8")
