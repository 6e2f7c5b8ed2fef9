"""A widget that the kernel draws: controls, and diagrams that can be clicked. script/bench.js is the other end."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from compilerlab.draw.album import Album, Json
from compilerlab.draw.cfg import Focus, find
from compilerlab.draw.diagram import Diagram, escape
from compilerlab.draw.pages import diagram_html, prose
from compilerlab.errors import Error
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.tracing import Mark, Trace
from compilerlab.widgets.controls import Control
from compilerlab.widgets.player import Player
from compilerlab.widgets.view import ModelView, describe
from compilerlab.workbench.calls import Call

# For a model that has steps, the call that each key makes.
STEP_KEYS: dict[str, tuple[Any, ...]] = {
    "ArrowLeft": ("back",),
    "ArrowRight": ("next",),
    "Home": ("go_to", 0),
    "End": ("go_to", -1),
}


class Pane(NamedTuple):
    function: Function
    diagram: Diagram
    marks: Sequence[Mark] = ()
    focus: Focus = None  # What to scroll to.
    title: str = ""


class Drawing(NamedTuple):
    panes: Sequence[Pane] = ()
    caption: str = ""  # This and the side panel are HTML.
    side: str = ""
    legend: str = ""


class Panel(ModelView):
    advice = "This needs a kernel. Run this cell in JupyterLab, after those above it."
    counts_both_clicks = False  # Of a double click. The second would fall on whatever the first had put there.

    def __init__(self, model: Any) -> None:
        super().__init__(model)
        self.above: list[list[Control]] = []  # Rows of controls.
        self.below: list[list[Control]] = []
        self.failure = ""
        self.opened: Player | None = None
        self._drawing = Drawing()
        self._keys: dict[str, Hashable] = {}  # What is in the latest drawing, by name.
        self._place: tuple[str, int | None] | None = None  # The block and the row that were last asked for.

    # What each kind of panel decides

    def draw(self) -> Drawing:
        raise NotImplementedError

    def on_click(self, key: Any) -> None:
        """A row or an arrow of a diagram was clicked."""

    def on_command(self, command: str) -> None:
        """A key was pressed, or a button in the side panel."""

    def on_go_to(self, key: Any) -> None:
        """The learner followed a link, or found something."""
        if isinstance(key, Instruction) and key.placed:
            self._place = key.block.name, key.index
        elif isinstance(key, Block):
            self._place = key.name, None

    def place_in(self, function: Function) -> Focus:
        """Where the learner is looking. An edit makes new objects, so it is remembered by name."""
        name, index = self._place or ("", None)
        block = next((block for block in function.blocks if block.name == name), None)
        if block and index is not None and index < len(block.instructions):
            return block.at(index)
        return block

    def open_player(self, trace: Trace) -> Player:
        self.opened = Player(trace)
        self.opened.variable = f"{self.variable}.opened"
        self.refresh()
        return self.opened

    def perform(self, call: Call) -> Any:
        self.failure = ""
        return super().perform(call)

    # Talking to the page

    def reply_to(self, request: Json) -> Json:
        reply: Json = {}
        if "hello" not in request:
            self.failure = ""
        try:
            reply = self.obey(request)
        except Exception as error:
            self.failure = describe(error)
        return reply | self.news()

    def obey(self, request: Json) -> Json:
        controls = self._controls()
        for number, value in request.get("edits", {}).items():
            controls[int(number)].value = value
        if "press" in request and (action := controls[request["press"]].on_press):
            action()
        elif "command" in request:
            self.on_command(request["command"])
        elif "find" in request:
            found = [key for pane in self._drawing.panes for key in find(pane.function, request["find"])]
            if found:
                self.on_go_to(found[request["skipped"] % len(found)])
            return {"matches": len(found)}
        elif "wanted" in request:
            self.on_go_to(self._key_named(request["wanted"]))
        elif "click" in request and (self.counts_both_clicks or not request.get("isRepeat")):
            key = self._key_named(request["click"])
            Panel.on_go_to(self, key)
            self.on_click(key)
        return {}

    def news(self) -> Json:
        self._drawing = drawing = self.draw()
        namer = _Namer()
        album = Album(namer.name_of)
        panes = [
            {
                "title": pane.title,
                "picture": album.picture(pane.diagram),
                "marks": album.marks(pane.marks),
                "focus": namer.name_of(pane.focus) if pane.focus else None,
            }
            for pane in drawing.panes
        ]
        self._keys = {name: key for key, name in namer.names.items()}
        numbers = {control: number for number, control in enumerate(self._controls())}
        frame = {
            "above": [[control.as_json(numbers[control]) for control in row] for row in self.above],
            "below": [[control.as_json(numbers[control]) for control in row] for row in self.below],
            "album": album.as_json(),
            "panes": panes,
            "caption": failure_html(self.failure) + drawing.caption,
            "side": drawing.side,
            "legend": drawing.legend,
            "call": f"{self.variable}.{self.last_call}" if self.variable and self.last_call else "",
            "opened": self.opened.link if self.opened else "",
            "advice": self.advice,
        }
        return {"frame": frame}

    def still_html(self) -> str:
        pictures = "".join(diagram_html(pane.diagram, pane.diagram.marks(pane.marks)) for pane in self._drawing.panes)
        caption = self._drawing.caption.replace("<button ", "<button disabled ")
        return f"<p><i>{self.advice}</i></p><div>{caption}</div>{pictures}"

    def _controls(self) -> list[Control]:
        return [control for row in (*self.above, *self.below) for control in row]

    def _key_named(self, name: str) -> Hashable:
        if name not in self._keys:
            raise Error("that changed while your click was on its way; click it again")
        return self._keys[name]


class _Namer:
    """Names a row by what it says, so that a click on a picture that is a moment out of date still finds it."""

    def __init__(self) -> None:
        self.names: dict[Hashable, str] = {}
        self._counts = Counter[str]()

    def name_of(self, key: Hashable) -> str:
        if key not in self.names:
            text = f"{key.block}: {key!r}" if isinstance(key, Instruction) else repr(key)
            self._counts[text] += 1
            self.names[key] = f"{text} #{self._counts[text]}"
        return self.names[key]


def failure_html(failure: str) -> str:
    if "\n" in failure:  # It has an excerpt with a caret, which must line up.
        return f'<pre class="cl-error" role="alert">{escape(failure)}</pre>'
    return f'<p class="cl-error" role="alert">{prose(failure)}</p>' if failure else ""
