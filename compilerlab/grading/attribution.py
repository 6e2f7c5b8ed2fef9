"""Says whose each attempt is. What the course site knows of the sender outweighs what the notebook says."""

from collections import defaultdict
from collections.abc import Sequence

from compilerlab.grading.batch import Attempt
from compilerlab.grading.roster import Roster, Student, id_key


def attribute(attempts: Sequence[Attempt], roster: Roster | None) -> dict[Student, list[Attempt]]:
    """Everyone on the roster, in its order, and then whoever else handed something in."""
    work: dict[Student, list[Attempt]] = {student: [] for student in roster.students} if roster else {}
    others: dict[str, Student] = {}
    for attempt, given in zip(attempts, _ids_given(attempts), strict=True):
        sender = attempt.upload.origin.sender
        student = _on_roster(attempt, given, roster) if roster else None
        if student is None:
            # An id that is on the roster is not theirs, or they would have been found.
            is_usable = given and not (roster and roster.with_id(given))
            shown = given if is_usable else sender.name if sender else attempt.upload.workspace or attempt.marked.file
            key = id_key(given) if is_usable else f"/{sender.person if sender else shown}"
            student = others.setdefault(key, Student(shown, is_unknown=roster is not None or not (given or sender)))
            student.name = student.name or (sender.name if sender else "")
        elif roster and roster.with_id(attempt.marked.student_id) not in (None, student):
            attempt.marked.doubts.append("its `student_id` is that of another student")
        work.setdefault(student, []).append(attempt)
    for own in work.values():
        senders = {sender for attempt in own if (sender := attempt.upload.origin.sender)}
        if any(len({s.person for s in senders if s.is_canvas == site}) > 1 for site in (True, False)):
            for attempt in own:
                attempt.marked.doubts.append("another student's submission has the same student id")
    return work


def _ids_given(attempts: Sequence[Attempt]) -> list[str]:
    """A file with no id has the one that the rest of its folder gives, or the rest of its sender's files."""

    def source(attempt: Attempt) -> tuple[str, str] | None:
        sender, workspace = attempt.upload.origin.sender, attempt.upload.workspace
        return ("sender", sender.person) if sender else None if workspace is None else ("folder", workspace)

    given: dict[tuple[str, str] | None, dict[str, str]] = defaultdict(dict)
    for attempt in attempts:
        if source(attempt) and (student_id := attempt.marked.student_id):
            given[source(attempt)][id_key(student_id)] = student_id
    agreed = {key: student_id for key, ids in given.items() if len(ids) == 1 for student_id in ids.values()}
    return [attempt.marked.student_id or agreed.get(source(attempt), "") for attempt in attempts]


def _on_roster(attempt: Attempt, given: str, roster: Roster) -> Student | None:
    if attempt.owner:
        return attempt.owner
    claimed, sender = roster.with_id(given), attempt.upload.origin.sender
    if sender is None:
        return claimed or roster.named_by(attempt.marked.file, whole_parts=False)
    if namesakes := roster.who_sent(sender):
        return claimed if claimed in namesakes else None
    # A site may spell a name in its own way, but Canvas's number for a person is exact.
    return None if sender.is_canvas and roster.has_canvas_ids else claimed
