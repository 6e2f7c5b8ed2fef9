"""Puts the course where a learner can work on it, and opens JupyterLab there."""

import hashlib
import signal
import subprocess
import sys
from pathlib import Path

from compilerlab import files
from compilerlab.errors import Error

RECEIPTS = ".compilerlab-files"  # A digest of each file as it was handed out, which tells if it has been changed.


def lessons_folder() -> Path:
    """A wheel carries the lessons inside the package. In a checkout they lie beside it."""
    package = Path(__file__).parent
    return package / "notebooks" if (package / "notebooks").is_dir() else package.parent / "notebooks"


def course_files(exercises: Path | None = None) -> dict[Path, bytes]:
    """The lessons, and the part of each exercise that a student may see."""
    from compilerlab.grading.handouts import handouts

    source = lessons_folder()
    paths = [path.relative_to(source) for path in sorted(source.rglob("*")) if path.is_file()]
    lessons = {path: (source / path).read_bytes() for path in paths if not any(p[0] in "._" for p in path.parts)}
    return lessons | {path: text.encode() for path, text in handouts(exercises).items()}


def install(folder: Path, exercises: Path | None = None) -> list[Path]:
    """Add the files that are missing and renew those that nobody has changed. Returns those that someone has."""
    changed, record = [], folder / RECEIPTS
    try:
        receipts = set(record.read_bytes().split()) if record.exists() else set()
        for name, content in course_files(exercises).items():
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


def _receipt(name: Path, content: bytes) -> bytes:
    return hashlib.sha256(name.as_posix().encode() + b"\0" + content).hexdigest().encode()


def open_lab(folder: Path, jupyter_arguments: list[str]) -> int:
    first = min(path.name for path in lessons_folder().glob("*.ipynb"))
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        f"--LabApp.default_url=/lab/tree/{first}",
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
