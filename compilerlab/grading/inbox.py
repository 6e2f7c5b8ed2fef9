"""Finds the submissions in folders and zip files, each with its sender and with the files that it names.

A zip is read in memory, and no name in one is ever used to write a file.
"""

import re
import sys
import time
import zipfile
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from io import BytesIO, FileIO
from pathlib import Path, PurePosixPath
from typing import IO

from compilerlab import files
from compilerlab.errors import Error
from compilerlab.grading.senders import Origin, Sender, origin_of
from compilerlab.grading.submissions import Submission, mentions

CLICKS = ".compilerlab-clicks"  # Where workbenches keep their work.

MAX_MEMBERS = 20_000
MAX_DEPTH = 3  # A student's zip, in a bulk download, in a zip of the term.
MAX_UNPACKED = 100 * 2**20  # Or `MAX_RATIO` times the zip's own size, if that is more.
MAX_RATIO = 20


@dataclass
class Upload:
    name: str
    submission: Submission | Error
    origin: Origin
    times: tuple[float, ...]  # Of each zip that it is in, and then its own.
    workspace: str | None = None  # The student's whole course folder, if it came in that.


@dataclass(eq=False)
class _File:
    name: PurePosixPath  # With the zips that it is in.
    path: PurePosixPath  # In its own folder or zip, and as the student named it.
    origin: Origin
    times: tuple[float, ...]
    size: int
    open: Callable[[], IO[bytes]]

    @cached_property
    def content(self) -> bytes:
        return self.read()

    def read(self, limit: int = files.MAX_FILE_BYTES) -> bytes:
        if self.size > limit:
            raise Error(f"it is larger than the limit of {limit // 2**20} MB")
        try:
            with self.open() as stream:
                return stream.read(self.size + 1)
        except Exception as error:  # Each way of compressing has exceptions of its own.
            raise Error(f"it cannot be read ({getattr(error, 'strerror', None) or error})") from None


def collect(sources: Sequence[Path], ignored: Collection[Path] = ()) -> list[Upload]:
    """`ignored` are files and folders of the instructor's that may lie among the submissions."""
    skipped, uploads = {path.resolve() for path in ignored}, list[Upload]()
    for source in sources:
        if not source.exists():
            raise Error(f"there is no file or folder {source}")
        root, paths = (source, sorted(source.rglob("*"))) if source.is_dir() else (source.parent, [source])
        prefix = _cleaned(root.as_posix() if len(sources) > 1 else "")
        own = skipped - {root.resolve(), *root.resolve().parents}
        found = []
        for path in paths:
            if path.is_file() and own.isdisjoint([path.resolve(), *path.resolve().parents]):
                name, status = _cleaned(path.relative_to(root).as_posix()), path.stat()
                origin, plain = origin_of(name)
                found.append(
                    _File(prefix / name, plain, origin, (status.st_mtime,), status.st_size, partial(FileIO, path))
                )
        uploads += _sort_out(found, depth=0, allowance=None)
    if not uploads:
        raise Error(f"there is no submission in {', '.join(map(str, sources))}")
    return uploads


def _cleaned(name: str) -> PurePosixPath:
    parts = name.encode(errors="replace").decode().replace("\\", "/").split("/")
    return PurePosixPath(*(part for part in parts if part.strip(".") and not re.fullmatch(r"[A-Za-z]:", part)))


def _is_hidden(path: PurePosixPath) -> bool:
    return any(part.startswith(".") or part in ("__MACOSX", "__pycache__") for part in path.parts)


def _sort_out(found: list[_File], depth: int, allowance: list[int] | None) -> Iterator[Upload]:
    by_sender: dict[Sender | None, list[_File]] = defaultdict(list)
    for file in found:
        by_sender[file.origin.sender].append(file)
    for group in by_sender.values():
        folder, uploads = _Folder(group), dict[_File, Upload]()
        for file in (file for file in group if not _is_hidden(file.path)):
            workspace = folder.workspace_of(file)
            if workspace is not None and file.path.suffix.lower() != ".ipynb":
                continue
            if file.path.suffix.lower() == ".zip":
                yield from _unpack(file, depth + 1, allowance)
                continue
            uploads[file] = upload = Upload(file.name.as_posix(), _submission(file, folder), file.origin, file.times)
            if workspace is not None:
                upload.workspace = file.name.parents[len(file.path.relative_to(workspace).parts) - 1].as_posix()
        yield from (upload for file, upload in uploads.items() if not folder.is_only_a_helper(file, upload))


def _submission(file: _File, folder: "_Folder") -> Submission | Error:
    try:
        submission = Submission(file.path, file.read())
    except Error as error:
        return error
    submission.beside = folder.files_named(file, submission.code)
    return submission


def _unpack(file: _File, depth: int, allowance: list[int] | None) -> list[Upload]:
    """The zips in a bulk download each have an allowance of their own, which the zips inside them share."""
    try:
        if depth > MAX_DEPTH:
            raise Error(f"it is a zip inside {MAX_DEPTH} others")
        if allowance is None:
            allowance = [max(MAX_UNPACKED, MAX_RATIO * file.size)]
        with file.open() if depth == 1 else BytesIO(file.read(max(allowance[0], 0))) as stream:
            return _read_zip(file, zipfile.ZipFile(stream), depth, allowance)
    except Error as error:
        failure = error
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile) as error:
        failure = Error(f"it is not a whole zip file ({error})")
    return [Upload(file.name.as_posix(), failure, file.origin, file.times)]


def _read_zip(file: _File, archive: zipfile.ZipFile, depth: int, allowance: list[int]) -> list[Upload]:
    members = [member for member in archive.infolist() if not member.is_dir() and _cleaned(member.filename).parts]
    if len(members) > MAX_MEMBERS:
        raise Error(f"it holds more than {MAX_MEMBERS:,} files")
    # A member that is too large is refused without being unpacked, so it costs the others nothing.
    size = sum(
        m.file_size for m in members if m.file_size <= files.MAX_FILE_BYTES or m.filename.lower().endswith(".zip")
    )
    if size > allowance[0]:
        raise Error(f"it unpacks to {size // 2**20:,} MB, which is over the limit for a zip of its size")
    allowance[0] -= size
    found = []
    for member in members:
        name = _cleaned(member.filename)
        origin, plain = (file.origin, name) if file.origin.sender else origin_of(name)
        times = (*file.times, time.mktime((*member.date_time, 0, 0, -1)))
        found.append(_File(file.name / name, plain, origin, times, member.file_size, partial(archive.open, member)))
    uploads = list(_sort_out(found, depth, allowance if depth > 1 else None))
    if not uploads:
        raise Error("it holds no notebook")
    return uploads


class _Folder:
    """The files of one sender, or all those of a folder or zip that names no sender."""

    def __init__(self, group: list[_File]) -> None:
        self._imported: set[_File] = set()
        # For each folder, by the name of each thing in it, the files that this is or holds.
        self._inside: dict[PurePosixPath, dict[str, list[_File]]] = defaultdict(lambda: defaultdict(list))
        for file in group:
            for folder in file.path.parents:
                self._inside[folder][file.path.relative_to(folder).parts[0]].append(file)
        self._workspaces = {
            folder
            for folder, inside in self._inside.items()
            if any(file.path.suffix == ".py" for file in inside.get("exercises", []))
            and any(re.fullmatch(r"lab-\d+\.ipynb|00-start-here\.ipynb", name) for name in inside)
        }

    def workspace_of(self, file: _File) -> PurePosixPath | None:
        """The copy of a handout that it is in. Most of what is there is not work."""
        return next((folder for folder in file.path.parents if folder in self._workspaces), None)

    def files_named(self, notebook: _File, code: str) -> dict[str, bytes]:
        """A folder may hold a whole class's work, so a notebook gets only what its code, or a module's, names."""
        folder, texts, found = notebook.path.parent, [code], dict[str, bytes]()
        waiting = {name: held for name, held in self._inside[folder].items() if held != [notebook]}
        for text in texts:
            for name in [name for name, held in waiting.items() if _is_named(_as_uploaded(name, held), text)]:
                held = waiting.pop(name)
                own = _as_uploaded(name, held)
                for file in sorted(held, key=lambda file: file.origin.upload):
                    if sum(map(len, found.values())) + file.size > MAX_UNPACKED or isinstance(_try(file), Error):
                        continue
                    found[PurePosixPath(own, *file.path.relative_to(folder).parts[1:]).as_posix()] = file.content
                    if file.path.suffix == ".py":
                        texts.append(file.content.decode(errors="replace"))
                    if _is_loaded(own, text):
                        self._imported.add(file)
        return found

    def is_only_a_helper(self, file: _File, upload: Upload) -> bool:
        found = upload.submission
        if isinstance(found, Error):
            is_work = file.path.suffix.lower() == ".ipynb"
        else:  # A notebook that a browser has renamed can share its name with a module.
            is_work = "student_id" in found.code or (found.is_notebook and file.path.suffix.lower() != ".ipynb")
        return file in self._imported and not is_work


def _try(file: _File) -> bytes | Error:
    try:
        return file.content
    except Error as error:
        return error


def _as_uploaded(name: str, held: list[_File]) -> str:
    """Canvas calls a file that is handed in again `helpers-1.py`."""
    return re.sub(r"-\d+(?=\.py$)", "", name) if held[0].origin.upload else name


def _is_loaded(name: str, code: str) -> bool:
    if name.lower().endswith(".ipynb"):
        return bool(re.search(rf"%run\b.*(?<![\w-]){re.escape(name)}", code))
    return mentions(code, name) or bool(re.search(rf"\b(import|from)\b.*\b{re.escape(name.partition('.')[0])}\b", code))


def _is_named(name: str, code: str) -> bool:
    stem, _, suffix = name.partition(".")
    if name == CLICKS or not stem:
        return name == CLICKS
    if stem in ("exercises", "compilerlab") or (suffix in ("", "py") and stem in sys.stdlib_module_names):
        return False  # One student's file must not take the place of what another imports.
    return mentions(code, name if suffix in ("ipynb", "zip") else stem)
