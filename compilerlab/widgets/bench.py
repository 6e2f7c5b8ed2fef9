"""What the workbenches' widgets share. It all comes from the model's list of calls."""

from collections.abc import Callable
from typing import Any

from compilerlab.draw.album import Json
from compilerlab.errors import Error
from compilerlab.widgets.controls import Control, button, choice
from compilerlab.widgets.notebook import running_cell
from compilerlab.widgets.panel import Panel
from compilerlab.widgets.saved_clicks import SavedClicks
from compilerlab.workbench.calls import Call, Workbench

_RESTORED = "<p><i>Your earlier clicks have been made again. Undo takes them back.</i></p>"


class BenchView(Panel):
    variable = "bench"
    advice = "This needs a kernel. Run this cell in JupyterLab, after those above it, and your clicks will come back."

    def __init__(self, model: Workbench[Any], texts: dict[str, Callable[[], str]] | None = None) -> None:
        """`texts` are more forms of the work that can be shown below, by their labels."""
        super().__init__(model)
        self._saved: SavedClicks | None = None
        self._greeting = ""
        self.history_buttons = [
            button("Undo", lambda: self.call("undo")),
            button("Redo", lambda: self.call("redo")),
            button("Start again", lambda: self.call("reset"), "Undo brings it all back"),
        ]
        self._texts = {**(texts or {}), "As a cell": model.cell, "As a lab answer": model.answer}
        self.tab = choice("Show the work", ["Diagram only", *self._texts], lambda _: self.refresh())
        self._copy = Control("copy", "Copy")
        self._output = Control("text", "The work as text", style="cl-output")
        self.below = [[self.tab, self._copy], [self._output]]

    def on_first_display(self) -> None:
        super().on_first_display()
        if cell := running_cell():
            self._saved = SavedClicks(self.model, cell)
            try:
                self._greeting = _RESTORED if self._saved.restore() else ""
            except Error as error:
                self.failure = str(error)

    def perform(self, call: Call) -> Any:
        if self._saved and not self._is_answering:
            self.failure = ""
            return self._saved.make_for_a_cell(call)
        self._greeting = ""
        return super().perform(call)

    def obey(self, request: Json) -> Json:
        try:
            return super().obey(request)
        finally:
            if self._saved:
                self._saved.save()

    def news(self) -> Json:
        undo, redo, _ = self.history_buttons
        undo.is_enabled, redo.is_enabled = self.model.can_undo, self.model.can_redo
        text = self._texts.get(self.tab.value)
        self._output.is_hidden = self._copy.is_hidden = text is None
        try:
            self._output.show(text() if text else "")
        except Error as error:
            self._output.show(f"# {error.message}")
        news = super().news()
        news["frame"]["caption"] += self._greeting
        return news
