"""The cleanup workbench."""

from typing import Any

import ipywidgets

from compilerlab.cleanups import STRATEGIES, State
from compilerlab.draw.cfg import cfg
from compilerlab.draw.pages import prose, table_html
from compilerlab.widgets.base import ModelView, menu, offer, row, section
from compilerlab.widgets.stage import Pane
from compilerlab.workbench.cleanups import CleanupBench

_WELCOME = "Push a cleanup or two, press Return, and watch the function grow. Then switch the strategy."
_MOST_SENTENCES = 6


class CleanupWorkbench(ModelView):
    """The methods of `CleanupBench`, such as `push` and `return_`, work on it too.

    >>> import compilerlab as cl
    >>> bench = cl.cleanup_workbench("shared")
    >>> bench.push("close the file")
    >>> cl.run(bench.function()).output
    'close the file\\n'
    """

    variable = "bench"
    model: CleanupBench

    def __init__(self, cleanups: str = "inline") -> None:
        super().__init__(CleanupBench(cleanups))
        options = [("Swift: inline", "inline"), ("Clang: shared", "shared")]
        self.strategy = ipywidgets.ToggleButtons(options=options, value=cleanups, style={"button_width": "auto"})
        self.entry, self.scope = menu("Cleanup", []), menu("Scope", [])
        self.state = menu("State", [state.value for state in State])
        self.always = ipywidgets.Checkbox(description="with no condition", indent=False, layout={"width": "auto"})
        self.children = [
            row(
                self.button("Push", lambda: self.call("push"), "Push a cleanup", button_style="primary"),
                self.button("Open scope", lambda: self.call("open_scope")),
                self.button("Close scope", lambda: self.call("close_scope")),
                self.button("Finish", lambda: self.call("finish"), "Close every scope and end the function"),
                *self.undo_buttons(),
                self.watch(self.strategy, lambda name: self.call("use", name)),
            ),
            row(
                self.entry,
                self.button("Forward", lambda: self.call("forward", self.entry.value), "Hand its duty to another"),
                self.button("Pop", lambda: self.call("pop", self.entry.value), "Emit it now"),
                self.state,
                self.button("Set state", lambda: self.call("change_state", self.entry.value, self.state.value)),
            ),
            row(
                self.button("Return", lambda: self._leave("return_")),
                self.button("Throw", lambda: self._leave("throw")),
                self.scope,
                self.button("Branch out", lambda: self._leave("branch_out", self.scope.value or 1)),
                self.always,
            ),
            self.stage,
        ]
        self.refresh()

    def _leave(self, method: str, *args: Any) -> None:
        self.call(method, *args, **{"always": True} if self.always.value else {})

    def draw(self) -> None:
        model, lowering = self.model, self.model.lowering
        here = lowering.emitter.block
        focus = here or lowering.function.blocks.last
        diagram = cfg(lowering.function, focus=focus)
        story = " ".join(model.story[-_MOST_SENTENCES:]) or _WELCOME
        sizes = (f"{name}: {sum(1 for _ in model.function(name).instructions())} instructions" for name in STRATEGIES)
        side = section("The stack, top first", table_html(model.table()))
        side += section("Size if finished now", "".join(f"<p>{size}</p>" for size in sizes))
        legend = "▶ the insertion point" if here else "There is no insertion point: nothing can reach here."
        pane = Pane(diagram, diagram.marks([("current", here, "")]), focus)
        self.stage.show([pane], f"<p>{prose(story)}</p>{self.failure_html()}", side, self.footer_html(legend))
        offer(self.entry, [entry.cleanup.description for entry in reversed(lowering.stack.entries)])
        offer(self.scope, list(range(len(lowering.scopes), 0, -1)))
        self.strategy.value = model.cleanups
