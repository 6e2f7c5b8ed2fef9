"""`compilerlab grade`, from what was handed in to the gradebook. The instructor's files are read before any grading."""

from collections.abc import Sequence
from pathlib import Path

from compilerlab.errors import counted
from compilerlab.grading import inbox, output, overrides, roster
from compilerlab.grading.batch import Batch
from compilerlab.grading.gradebook import Record, compile_records
from compilerlab.grading.marking import GRADED
from compilerlab.grading.sites import Export
from compilerlab.grading.syllabus import Syllabus


def grade_term(
    sources: Sequence[Path],
    folder: Path,
    syllabus: Syllabus,
    *,
    lab_numbers: Sequence[int] | None,
    roster_file: Path | None,
    export_file: Path | None,
    seconds: float | None,
    jobs: int,
) -> list[str]:
    """Writes the results in `folder`, and returns the lines that need the instructor's attention."""
    labs = syllabus.labs(lab_numbers)
    export = Export(roster.read_table(export_file)) if export_file else None
    students = roster.read(roster.read_table(roster_file)) if roster_file else export.roster if export else None
    changes = overrides.read(folder / overrides.FILE_NAME, syllabus.all_released().labs())
    own_files = [*(folder / name for name in output.OWN_FILES), folder, *filter(None, [roster_file, export_file])]
    batch = Batch(syllabus, labs, seconds)
    attempts = batch.attempts(inbox.collect(sources, own_files), students)
    if not (lab_numbers or syllabus.is_own):  # Nothing says which labs have been set.
        seen = {*(lab for attempt in attempts for lab in attempt.labs), *(change.lab for change in changes)}
        labs = {number: lab for number, lab in labs.items() if number in seen}
    if export:
        export.columns(labs)
    batch.mark_all(attempts, jobs)

    records = compile_records(attempts, labs, students, changes)
    marked = [attempt.marked for attempt in attempts]
    filled, remarks = export.filled(records, labs) if export else (None, [])
    remarks += output.write_results(folder, marked, records, labs, filled)
    settled = {a for r in records for a in r.attempts if a.labs and not any(r.entries[n].to_check for n in a.labs)}
    troubled = [a.marked for a in attempts if a.marked.status != GRADED and a not in settled]
    return [
        *(f"{one.file}: {one.status}" for one in troubled),
        *_about_students(records, has_roster=students is not None),
        *remarks,
        f"{counted(len(marked), 'submission')}; the results are in {folder}",
    ]


def _about_students(records: Sequence[Record], *, has_roster: bool) -> list[str]:
    lists = {"Not on the roster": [r.student.id for r in records if r.student.is_unknown and has_roster]}
    for record in (record for record in records if not record.student.is_unknown):
        for lab, entry in record.entries.items():
            tries = [attempt for attempt in record.attempts if lab in attempt.labs]
            kinds = {"missing": entry.is_missing and has_roster, "late": entry.is_late, "to check": entry.to_check}
            kinds["the latest of several counts"] = len({attempt.marked.total for attempt in tries} - {None}) > 1
            for kind in (kind for kind, holds in kinds.items() if holds):
                lists.setdefault(f"Lab {lab}, {kind}", []).append(record.student.id)
    return [f"{title}: {', '.join(ids)}" for title, ids in sorted(lists.items()) if ids]
