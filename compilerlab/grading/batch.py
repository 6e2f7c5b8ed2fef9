"""Grades all that was handed in. Each file is graded on the labs that it answers, whatever the others hold."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from tqdm import tqdm

from compilerlab.errors import Error
from compilerlab.grading import isolation
from compilerlab.grading.inbox import Upload
from compilerlab.grading.marking import Marked, grade
from compilerlab.grading.roster import Roster, Student
from compilerlab.grading.submissions import Submission
from compilerlab.grading.syllabus import Lesson, Syllabus, our_lessons, title_of


@dataclass(eq=False)
class Attempt:
    upload: Upload
    labs: list[int]  # For a file that cannot be graded, the lab that its name suggests.
    owner: Student | None = None  # Who handed it in, if anything but the notebook says so.
    marked: Marked = field(default_factory=lambda: Marked(""))


class Batch:
    def __init__(self, syllabus: Syllabus, labs: Mapping[int, Lesson], seconds: float | None = None) -> None:
        self.labs, self.seconds = labs, seconds
        self._course_files = syllabus.working_files()
        self._all_labs = syllabus.all_released().labs()
        lessons = [*our_lessons().values(), *(lesson.notebook for lesson in syllabus.lessons if lesson.notebook)]
        self._lesson_titles = {title for title in map(title_of, set(lessons)) if not title.startswith("Lab ")}

    def attempts(self, uploads: Sequence[Upload], roster: Roster | None = None) -> list[Attempt]:
        """Not yet marked, unless they are refused."""
        attempts = [self._attempt(upload, roster) for upload in uploads]
        return list(self._without_the_rest_of_workspaces(attempts))

    def _attempt(self, upload: Upload, roster: Roster | None) -> Attempt:
        attempt = Attempt(upload, [], _owner(upload, roster) if roster else None, Marked(upload.name))
        try:
            if isinstance(upload.submission, Error):
                named = re.findall(r"lab[-_ ]*(\d{1,4})(?!\d)", upload.name, re.IGNORECASE)
                attempt.labs = [int(number) for number in named[-1:] if int(number) in self.labs]
                raise upload.submission
            answered = upload.submission.labs_answered(self._all_labs, self._lesson_titles)
            attempt.labs = [lab for lab in answered if lab in self.labs]
            if not attempt.labs:
                raise Error(f"it is lab {answered[0]}, which is not being graded")
        except Error as error:
            attempt.marked.refusal = error.message
        return attempt

    def _without_the_rest_of_workspaces(self, attempts: list[Attempt]) -> Iterator[Attempt]:
        """A student's whole folder has the lessons too, and labs that they have not begun."""
        with_work = {attempt.upload.workspace for attempt in attempts if self._is_work(attempt)}
        for attempt in attempts:
            workspace = attempt.upload.workspace
            if workspace is None or self._is_work(attempt):
                yield attempt
            elif workspace not in with_work:
                with_work.add(workspace)
                refusal = "it has no answer to a lab that is being graded, so it may have been handed in unsaved"
                yield Attempt(attempt.upload, [], attempt.owner, Marked(workspace, refusal=refusal))

    def _is_work(self, attempt: Attempt) -> bool:
        submission = attempt.upload.submission
        if not isinstance(submission, Submission):
            return bool(attempt.labs)
        return any(submission.has_attempted(e) for lab in attempt.labs for e in self.labs[lab].exercises)

    def mark(self, attempt: Attempt, on_progress: Callable[[Marked], None] | None = None) -> None:
        submission = attempt.upload.submission
        if attempt.marked.refusal or not isinstance(submission, Submission):
            return
        try:
            attempt.marked = grade(
                attempt.upload.name,
                submission,
                [exercise for lab in attempt.labs for exercise in self.labs[lab].exercises],
                self.seconds,
                own_ids=attempt.owner.ids if attempt.owner else (),
                course_files=self._course_files,
                on_progress=on_progress,
            )
        except Exception as error:  # Whatever is wrong with one file, the others must still be graded.
            refusal = error.message if isinstance(error, Error) else f"the grader failed on it ({error!r})"
            attempt.marked = Marked(attempt.upload.name, refusal=refusal)

    def mark_all(self, attempts: Sequence[Attempt], jobs: int) -> None:
        labs = {lab for attempt in attempts for lab in attempt.labs}
        isolation.start_server(exercise.path for lab in labs for exercise in self.labs[lab].exercises)
        with ThreadPoolExecutor(max(jobs, 1)) as pool:
            for _ in tqdm(pool.map(self.mark, attempts), total=len(attempts), unit="submission", desc="Grading"):
                pass


def _owner(upload: Upload, roster: Roster) -> Student | None:
    if sender := upload.origin.sender:
        candidates = roster.who_sent(sender)
        return candidates[0] if len(candidates) == 1 else None
    return roster.named_by(upload.name, whole_parts=True)
