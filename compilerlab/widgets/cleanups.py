"""The cleanup workbench."""

from typing import Any

from compilerlab.cleanups import STRATEGIES, State
from compilerlab.draw.cfg import cfg
from compilerlab.draw.pages import prose, section, table_html
from compilerlab.errors import Error, counted
from compilerlab.tracing import Mark
from compilerlab.widgets.bench import BenchView
from compilerlab.widgets.controls import Control, button, choice, menu
from compilerlab.widgets.panel import Drawing, Pane
from compilerlab.workbench.calls import Call
from compilerlab.workbench.cleanups import CleanupBench

_WELCOME = "Push a cleanup or two, press Return, and watch the function grow. Then switch the strategy."
_MOST_SENTENCES = 6


class CleanupWorkbench(BenchView):
    """The methods of `CleanupBench`, such as `push` and `return_`, work on it too.

    >>> import compilerlab as cl
    >>> bench = cl.cleanup_workbench("shared")
    >>> bench.push("close the file")
    >>> cl.run(bench.function()).output
    'close the file\\n'
    """

    model: CleanupBench

    def __init__(self, cleanups: str = "inline") -> None:
        super().__init__(CleanupBench(cleanups))
        strategies = {"inline": "Swift: inline", "shared": "Clang: shared"}
        self.strategy = choice("Strategy", strategies, lambda name: self.call("use", name))
        self.strategy.show(cleanups)
        self.entry, self.scope = menu("Cleanup", []), menu("Scope", [])
        self.new_state = menu("State", [state.value for state in State])
        self.always = Control("check", "with no condition", False)
        self.above = [
            [
                button("Push", lambda: self.call("push"), "Push a cleanup", "cl-primary"),
                button("Open scope", lambda: self.call("open_scope")),
                button("Close scope", lambda: self.call("close_scope")),
                button("Finish", lambda: self.call("finish"), "Close every scope and end the function"),
                *self.history_buttons,
                self.strategy,
            ],
            [
                self.entry,
                button("Forward", lambda: self.call("forward", self._chosen()), "Hand its duty to another"),
                button("Pop", lambda: self.call("pop", self._chosen()), "Emit it now"),
                self.new_state,
                button("Set state", lambda: self.call("change_state", self._chosen(), self.new_state.value)),
            ],
            [
                button("Return", lambda: self._leave("return_")),
                button("Throw", lambda: self._leave("throw")),
                self.scope,
                button("Branch out", lambda: self._leave("branch_out", int(self.scope.value or 1))),
                self.always,
            ],
        ]

    def _chosen(self) -> str:
        if not self.entry.value:
            raise Error("the stack is empty, so there is no cleanup to choose; push one first")
        return str(self.entry.value)

    def _leave(self, method: str, *args: Any) -> None:
        options = {"always": True} if self.always.value else {}
        self.call(method, *args, **options)

    def perform(self, call: Call) -> Any:
        self._place = None  # Look where the new code is.
        return super().perform(call)

    def draw(self) -> Drawing:
        model, lowering = self.model, self.model.lowering
        self.entry.offer(entry.cleanup.description for entry in reversed(lowering.stack.entries))
        self.scope.offer(str(number) for number in range(len(lowering.scopes), 0, -1))
        self.strategy.show(model.cleanups)
        function, here = lowering.function, lowering.emitter.block
        focus = self.place_in(function) or here or function.blocks.last
        pane = Pane(function, cfg(function, focus=focus), [Mark("current", here)] if here else [], focus)
        story = " ".join(model.story[-_MOST_SENTENCES:]) or _WELCOME
        sizes = ""
        for name in STRATEGIES:
            sizes += f"<p>{name}: {counted(len(list(model.function(name).instructions())), 'instruction')}</p>"
        side = section("The stack, top first", table_html(model.table())) + section("Size if finished now", sizes)
        legend = "▶ the insertion point" if here else "There is no insertion point: nothing can reach here."
        return Drawing([pane], f"<p>{prose(story)}</p>", side, legend)
