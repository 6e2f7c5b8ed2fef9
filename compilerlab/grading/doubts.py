"""When the grader cannot tell that a mark is what the student saw. Nothing here changes a mark."""

import builtins
import re
import sys

from compilerlab.grading.exercises import Exercise
from compilerlab.grading.messages import Mishap, Trial
from compilerlab.grading.submissions import Submission

NEWEST_PYTHON = (3, 15)  # That the grader has been run on.
# What later Pythons added: freer f-strings, t-strings, type parameters, `type`, `except` with no brackets, `lazy`.
_NEWER_SYNTAX = re.compile(r"""\b(f|rf|fr|t)["']|^(def|class|type) \w+\[|^type \w+ *=|^except [\w.]+,|^lazy """, re.I)


def about(
    exercise: Exercise, trial: Trial | None, trials: list[Trial], mishaps: list[Mishap], submission: Submission
) -> str:
    """Why a person should look at an exercise that was attempted, if they should. `trial` is the one that counts."""
    reason = _rival(trial, trials) if trial else ""
    if not reason and not (trial and trial.share == 1):
        reason = _shortfall(exercise, trial, mishaps, submission)
    return reason and f"`{exercise.name}` {reason}"


def is_as_saved(trial: Trial, submission: Submission) -> bool:
    return submission.shown.get(trial.exercise) == (trial.visible.count(None), len(trial.visible))


def suspects(trial: Trial | None, mishaps: list[Mishap], submission: Submission) -> list[Mishap]:
    """What may have worked for the student and not here, and so have cost marks."""
    if trial and (trial.share == 1 or _is_explained(trial, submission)):
        return []
    return [m for m in mishaps if _may_be_ours(m, submission) and _may_matter(m, submission)]


def _rival(trial: Trial, trials: list[Trial]) -> str:
    checks = [other for other in trials if other.occasion == "its check"]
    if trial in checks and checks[-1].visible.count(None) < trial.visible.count(None):
        return "is checked twice, and the earlier answer, which does better, was marked"
    if any(other.occasion == "no check" and other.share > trial.share for other in trials):
        is_checked = trial.occasion != "no check"
        return (
            "has a better answer than the one that is checked"
            if is_checked
            else "has a better answer above its last one"
        )
    return ""


def _shortfall(exercise: Exercise, trial: Trial | None, mishaps: list[Mishap], submission: Submission) -> str:
    failures = [failure for failure in [*trial.visible, *trial.hidden] if failure] if trial else []
    is_explained = trial is not None and _is_explained(trial, submission)
    if not is_explained and submission.was_asked_otherwise(exercise):
        return "has changed since this lab was handed out; --exercises can name the version that was set"
    if not is_explained and (missing := [failure for failure in failures if failure.cause == "missing"]):
        return f"needs something that the grader lacks. {missing[0].message}"
    for mishap in suspects(trial, mishaps, submission):
        place = f"line {mishap.line} of code cell {mishap.cell.number}"
        if mishap.kind == "syntax":
            return f"may need {place}, which Python {_version(sys.version_info[:2])} cannot read: {mishap.message}"
        return f"may need {place}, which did not finish here. {mishap.message}"
    passed, total = submission.shown.get(exercise.name, (0, 1))
    if passed / total > (trial.visible.count(None) / len(trial.visible) if trial else 0):
        return f"does worse here than in its saved check, which shows {passed} of {total}"
    if is_explained:
        return ""
    if submission.python > sys.version_info[:2] and any(failure.cause == "raised" for failure in failures):
        return f"raises an exception here, and was written for Python {_version(submission.python)}"
    if "_workbench(" in submission.code and not any(file.startswith(".") for file in submission.beside):
        return "may come from a workbench, whose clicks were not handed in"
    return ""


def _is_explained(trial: Trial, submission: Submission) -> bool:
    """The student saw the same. That says nothing of an exception that only a hidden case meets."""
    is_hidden_trouble = not any(trial.visible) and any(f and f.cause != "wrong" for f in trial.hidden)
    return is_as_saved(trial, submission) and not is_hidden_trouble


def _may_be_ours(mishap: Mishap, submission: Submission) -> bool:
    if mishap.kind != "syntax":
        return mishap.kind in ("missing", "stopped") or (mishap.cell.ran_cleanly and ".check(" not in mishap.text)
    if submission.python:
        return submission.python > sys.version_info[:2] or mishap.cell.ran_cleanly
    looks_newer = "f-string" in mishap.message or bool(_NEWER_SYNTAX.search(mishap.text))
    return mishap.cell.ran_cleanly or (looks_newer and sys.version_info[:2] < NEWEST_PYTHON)


def _may_matter(mishap: Mishap, submission: Submission) -> bool:
    """A statement that shares no name with the rest of the notebook cannot have been needed."""
    if mishap.kind == "syntax" or mishap.names & {"*", "get_ipython", "exec", "open"}:
        return True
    own, everywhere = re.findall(r"\w+", mishap.text), re.findall(r"\w+", submission.code)
    return any(everywhere.count(name) > own.count(name) for name in mishap.names - {"cl", *vars(builtins)})


def _version(numbers: tuple[int, ...]) -> str:
    return ".".join(map(str, numbers))
