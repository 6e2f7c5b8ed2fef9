"""Puts the course where a learner can work on it, and opens JupyterLab there."""

import hashlib
import signal
import subprocess
import sys
from pathlib import Path

from compilerlab import files
from compilerlab.errors import Error
from compilerlab.grading.handouts import handouts
from compilerlab.grading.syllabus import START_PAGE, Syllabus, lab_file, load
from compilerlab.grading.syllabus import lessons_folder as lessons_folder

RECEIPTS = ".compilerlab-files"  # A digest of each file as it was handed out, which tells if it has been changed.


def course_files(syllabus: Syllabus | None = None) -> dict[Path, bytes]:
    """All that a student may see of a course, which is ours unless another is given."""
    return {Path(name): content for name, content in handouts(syllabus or load()).items()}


def install(folder: Path, syllabus: Syllabus | None = None) -> list[Path]:
    """Add the files that are missing and renew those that nobody has changed. Returns those that someone has."""
    changed, record = [], folder / RECEIPTS
    try:
        receipts = set(record.read_bytes().split()) if record.exists() else set()
        for name, content in course_files(syllabus).items():
            target = folder / name
            present = _receipt(name, target.read_bytes()) if target.is_file() else None
            if present != _receipt(name, content):
                if present in receipts or not (target.exists() or target.is_symlink()):
                    target.parent.mkdir(parents=True, exist_ok=True)
                    files.write_whole(target, content)
                else:
                    changed.append(name)
                    continue
            receipts.add(_receipt(name, content))
    except OSError as error:
        raise Error(f"cannot put the course in {folder}: {error.strerror}") from None
    files.write_whole(record, b"\n".join(sorted(receipts)))
    return changed


def unreleased_in(folder: Path, syllabus: Syllabus) -> list[str]:
    """The notebooks that an earlier handout left, and that students should not have yet."""
    names = [lesson.notebook.name for lesson in syllabus.lessons if lesson.notebook and not lesson.is_released]
    names += [lab_file(lesson.lab) for lesson in syllabus.lessons if lesson.exercises and not lesson.is_released]
    return [name for name in names if (folder / name).exists()]


def _receipt(name: Path, content: bytes) -> bytes:
    return hashlib.sha256(name.as_posix().encode() + b"\0" + content).hexdigest().encode()


def open_lab(folder: Path, jupyter_arguments: list[str]) -> int:
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        f"--LabApp.default_url=/lab/tree/{START_PAGE}",
        *jupyter_arguments,
    ]
    with subprocess.Popen(command, cwd=folder) as lab:
        usual = signal.signal(signal.SIGTERM, lambda *_: lab.terminate())  # It stops its kernels, and then we end.
        try:
            return _wait_for(lab)
        finally:
            signal.signal(signal.SIGTERM, usual)


def _wait_for(lab: "subprocess.Popen[bytes]") -> int:
    while True:
        try:
            return lab.wait()
        except KeyboardInterrupt:  # JupyterLab got it too, and asks whether to stop.
            continue
