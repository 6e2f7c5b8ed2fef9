"""The pipeline view."""

import ipywidgets

from compilerlab.draw.cfg import cfg
from compilerlab.draw.diagram import escape
from compilerlab.draw.pages import prose
from compilerlab.ir.functions import Function, Module
from compilerlab.passes.pipeline import Pass
from compilerlab.widgets.base import ModelView, menu, row, section
from compilerlab.widgets.player import Player
from compilerlab.widgets.stage import Pane
from compilerlab.workbench.pipeline import Pipeline

_MOST_LINES = 2000


class PipelineView(ModelView):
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
        self.chosen = menu("Function", self.model.names)
        self.opened = ipywidgets.VBox()
        opener = self.button("Open in the player", self.play, button_style="primary")
        controls = row(self.watch(self.chosen, lambda name: self.call("show", name)), opener)
        self.children = [controls, self.opened, self.stage]
        self.refresh()

    def play(self) -> Player:
        """Show the chosen pass in the player."""
        self.opened.children = [player := Player(self.call("trace"))]
        return player

    def on_command(self, command: str) -> None:
        step = {"ArrowLeft": -1, "ArrowRight": 1}.get(command, 0)
        self.call("select", int(command) if command.isdigit() else (self.model.index + step) % len(self.model.passes))

    def draw(self) -> None:
        model, links = self.model, []
        for index, one in enumerate(model.passes):
            signs = [line[0] for line in model.diff(index)]
            effect = f"+{signs.count('+')} −{signs.count('-')} lines" if signs else "no change"
            name = f"<b>▶ {escape(one.name)}</b>" if index == model.index else escape(one.name)
            links.append(f'<p><button data-command="{index}">{name}</button> {effect}</p>')
        function = model.function(model.index + 1) or model.stages[-1][model.name]
        caption = prose(f"What `{model.passes[model.index].name}` changed in `{function.spelling}`, and the result:")
        tags = {"+": "ins", "-": "del"}
        lines = [
            f"<{tags.get(x[0], 'span')}>{escape(x)}</{tags.get(x[0], 'span')}>" for x in model.diff()[:_MOST_LINES]
        ]
        caption += '<pre class="cl-diff">' + ("\n".join(lines) or "Nothing.") + "</pre>" + self.failure_html()
        self.stage.show([Pane(cfg(function))], caption, section("Passes", "".join(links)), self.footer_html(""))
        self.chosen.value, self.opened.children = model.name, []
