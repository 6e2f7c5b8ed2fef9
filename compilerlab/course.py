"""Puts the course where a learner can work on it, and opens JupyterLab there."""

import subprocess
import sys
from pathlib import Path

from compilerlab.errors import Error

DEFAULT_FOLDER = Path("compilerlab-course")


def lessons_folder() -> Path:
    """A wheel carries the lessons inside the package. In a checkout they lie beside it."""
    package = Path(__file__).parent
    return package / "notebooks" if (package / "notebooks").is_dir() else package.parent / "notebooks"


def course_files() -> dict[Path, bytes]:
    source = lessons_folder()
    paths = [path.relative_to(source) for path in sorted(source.rglob("*")) if path.is_file()]
    return {path: (source / path).read_bytes() for path in paths if not any(p[0] == "." for p in path.parts)}


def install(folder: Path) -> list[Path]:
    """Add the course's files that are missing. Returns those left alone although they differ from ours."""
    different = []
    try:
        for name, content in course_files().items():
            target = folder / name
            target.parent.mkdir(parents=True, exist_ok=True)
            try:
                with target.open("xb") as file:
                    file.write(content)
            except FileExistsError:
                if not target.is_file() or target.read_bytes() != content:
                    different.append(name)
    except OSError as error:
        raise Error(f"cannot put the course in {folder}: {error.strerror}") from None
    return different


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
        while True:
            try:
                return lab.wait()
            except KeyboardInterrupt:  # JupyterLab got it too, and asks whether to stop.
                continue
