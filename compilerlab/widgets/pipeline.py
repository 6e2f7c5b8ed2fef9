"""The pipeline view."""

from typing import Any

from compilerlab.draw.cfg import cfg, readable
from compilerlab.draw.diagram import escape
from compilerlab.draw.pages import section
from compilerlab.ir.functions import Function, Module
from compilerlab.passes.pipeline import Pass
from compilerlab.widgets.controls import button, menu
from compilerlab.widgets.panel import STEP_KEYS, Drawing, Pane, Panel
from compilerlab.widgets.player import Player
from compilerlab.workbench.calls import Call
from compilerlab.workbench.pipeline import Pipeline

_MOST_LINES = 2000
_TAGS = {"+": "ins", "-": "del"}


class PipelineView(Panel):
    """The methods of `Pipeline`, such as `select` and `diff`, work on it too.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%x: ptr) {\\n retain %x\\n release %x\\n ret\\n}")["f"]
    >>> view = cl.pipeline(f, "dce,arc")
    >>> view.select(1)
    >>> "-  retain %x" in view.diff()
    True
    """

    variable = "view"
    model: Pipeline

    def __init__(self, code: Module | Function, passes: list[Pass]) -> None:
        super().__init__(Pipeline(code, passes))
        labels, changed = {}, set(self.model.changed())
        for name in self.model.names:
            labels[name] = name.removeprefix("\x01") + ("" if name in changed else " (unchanged)")
        self.chosen = menu("Function", labels, lambda name: self.call("show", name))
        self.chosen.show(self.model.name)
        self.above = [[self.chosen, button("Open in the player", self.play, style="cl-primary")]]

    def play(self) -> Player:
        """Show the chosen pass in the player."""
        return self.open_player(self.call("trace"))

    def perform(self, call: Call) -> Any:
        before = self.model.index, self.model.name
        result = super().perform(call)
        if (self.model.index, self.model.name) != before:
            self.opened = None
        return result

    def on_command(self, command: str) -> None:
        if command.isdigit():
            self.call("select", int(command))
        elif self.opened:  # The keys are for the player while it is open.
            self.opened.call(*STEP_KEYS[command])
        else:
            count = len(self.model.passes)
            moves = {"ArrowLeft": self.model.index - 1, "ArrowRight": self.model.index + 1, "Home": 0, "End": -1}
            self.call("select", moves[command] % count)

    def still_html(self) -> str:
        return super().still_html() + self._drawing.side

    def draw(self) -> Drawing:
        model, links = self.model, []
        self.chosen.show(model.name)
        for index, one in enumerate(model.passes):
            signs = [line[0] for line in model.diff(index)]
            effect = f"+{signs.count('+')} −{signs.count('-')} lines" if signs else "no change"
            name = f"<b>▶ {escape(one.name)}</b>" if index == model.index else escape(one.name)
            links.append(f'<span class="cl-pass"><button data-command="{index}">{name}</button> {effect}</span>')
        function = model.function(model.index + 1) or model.stages[-1][model.name]
        title = f"What `{model.passes[model.index].name}` changed in `{function.spelling}`"
        lines = []
        for line in model.diff()[:_MOST_LINES]:
            tag = _TAGS.get(line[0], "span")
            lines.append(f"<{tag}>{escape(readable(line))}</{tag}>")
        diff = '<pre class="cl-diff">' + ("\n".join(lines) or "Nothing.") + "</pre>"
        focus = self.place_in(function)
        pane = Pane(function, cfg(function, focus=focus), focus=focus)
        return Drawing(
            [pane], f"<h4>The passes</h4>{' '.join(links)}", section(title, diff), "The function after that pass"
        )
