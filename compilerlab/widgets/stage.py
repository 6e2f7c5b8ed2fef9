"""The one custom widget: a caption, diagrams that zoom and scroll, and a side panel. It reports clicks and keys."""

from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import anywidget
import traitlets

from compilerlab.draw.diagram import Diagram
from compilerlab.draw.theme import stylesheet

_HERE = Path(__file__).parent
_DARK = ':is([data-jp-theme-light="false"], .vscode-dark)'
_LARGEST_PATCH = 8


class Pane(NamedTuple):
    diagram: Diagram
    marks: str = ""
    focus: Hashable = None  # The key of the row to scroll to.
    title: str = ""


class Stage(anywidget.AnyWidget):
    _esm = (_HERE / "stage.js").read_text(encoding="utf-8")
    _css = (_HERE / "stage.css").read_text(encoding="utf-8") + stylesheet() + stylesheet(dark=True, scope=_DARK)

    # The pictures are apart from the frame, so that they travel only when they change.
    pictures: Any = traitlets.List().tag(sync=True)
    patch: Any = traitlets.Dict().tag(sync=True)  # Pieces, by index, that replace those of the first picture.
    frame: Any = traitlets.Dict().tag(sync=True)

    def __init__(self, on_click: Callable[[Any], None], on_command: Callable[[str], None]) -> None:
        """`on_click` gets the key of a row or an arrow. `on_command` gets a key's name or a link's `data-command`."""
        super().__init__()
        self.panes: Sequence[Pane] = ()
        self._on_click, self._on_command = on_click, on_command
        self._edition = 0
        self.on_msg(self._receive)

    def show(self, panes: Sequence[Pane], caption: str, side: str = "", footer: str = "") -> None:
        """The three texts are HTML."""
        with self.hold_sync():
            if [pane.diagram for pane in panes] != [pane.diagram for pane in self.panes]:
                self._edition += 1
                self._update_pictures([_picture(pane.diagram) for pane in panes])
            self.panes = panes
            layers = [
                {
                    "title": p.title,
                    "marks": p.marks,
                    "focus": p.diagram.areas.get(p.focus) if p.focus else None,
                }
                for p in panes
            ]
            self.frame = {
                "edition": self._edition,
                "panes": layers,
                "caption": caption,
                "side": side,
                "footer": footer,
            }

    def _update_pictures(self, pictures: list[dict[str, Any]]) -> None:
        """An edit mostly changes one box, and then a patch is all that needs to travel."""
        if len(pictures) == 1 and list(map(_outline, pictures)) == list(map(_outline, self.pictures)):
            pairs = enumerate(zip(self.pictures[0]["pieces"], pictures[0]["pieces"], strict=True))
            patch = {str(index): new for index, (old, new) in pairs if old != new}
            if len(patch) <= _LARGEST_PATCH:
                self.patch = patch
                return
        self.pictures, self.patch = pictures, {}

    def _receive(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        if "command" in message:
            self._on_command(message["command"])
        elif message["edition"] == self._edition:  # Otherwise the picture changed while the click was on its way.
            self._on_click(self.panes[message["pane"]].diagram.pieces[message["piece"]].keys[message["id"]])


def _outline(picture: dict[str, Any]) -> tuple[str, str, int]:
    return picture["viewBox"], picture["description"], len(picture["pieces"])


def _picture(diagram: Diagram) -> dict[str, Any]:
    pieces = [
        {"markup": markup, "place": f"translate({x} {y})", "span": span} for markup, x, y, span, _ in diagram.pieces
    ]
    return {"viewBox": diagram.view_box, "description": diagram.description, "pieces": pieces}
