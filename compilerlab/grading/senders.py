"""Who handed a file in, by the name that Canvas or Moodle gives it in a bulk download."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

_CANVAS = re.compile(
    r"(?P<name>[^\W\d_][^_\s]*)_(?P<late>(?i:late)_)?(?P<user>[1-9]\d*)_(?P<upload>[1-9]\d*)_(?P<file>.+)"
)
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<user>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")


class Sender(NamedTuple):
    name: str
    site_id: str  # Canvas's number for the user, or Moodle's for a participant in this assignment.
    is_canvas: bool

    @property
    def person(self) -> str:
        """The same from one assignment to the next."""
        return self.site_id if self.is_canvas else self.name.casefold()


class Origin(NamedTuple):
    sender: Sender | None = None
    is_late: bool = False
    upload: int = 0  # Canvas numbers uploads in order.


def origin_of(path: PurePosixPath) -> tuple[Origin, PurePosixPath]:
    """Also gives the path as it would be without what the site added."""
    for place, part in enumerate(path.parts):
        if match := _MOODLE.fullmatch(part):
            name = f"Participant {match['user']}" if match["name"] == "Participant" else match["name"]
            origin = Origin(Sender(name, match["user"], is_canvas=False))
        elif (match := _CANVAS.fullmatch(part)) and match["name"].casefold() not in ("lab", "week"):
            origin = Origin(Sender(match["name"], match["user"], True), bool(match["late"]), int(match["upload"]))
        else:
            continue
        own = match["file"] if match["file"].strip(".") else ""
        return origin, PurePosixPath(*path.parts[:place], own, *path.parts[place + 1 :])
    return Origin(), path
