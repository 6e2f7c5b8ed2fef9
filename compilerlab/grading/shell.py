"""IPython itself, set up to run a student's notebook unattended. Only what follows an error differs from Jupyter."""

import ast
import re
import subprocess
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, Literal

from IPython.core.interactiveshell import ExecutionResult, InteractiveShell
from traitlets.config import Config

from compilerlab.grading.messages import Mishap, Step
from compilerlab.grading.mistakes import cause_of, summary
from compilerlab.grading.results import Failure
from compilerlab.grading.submissions import Cell

_INSTALLS = re.compile(r"\b(pip3?|conda|mamba|micromamba|uv|apt|apt-get|brew)\b.*\b(install|uninstall|add|remove)\b")
_NEXT_STATEMENT = re.compile(r"^(?=def |class |import |from |\w+ *=)", re.MULTILINE)
_Kind = Literal["raised", "crashed", "missing", "stopped"]


class GradingShell(InteractiveShell):
    # The worker sets these.
    halted: Mapping[Step, Failure]  # Statements that an earlier run could not finish.
    watching: Callable[[Step], AbstractContextManager[None]]
    report: Callable[[Mishap], None]
    is_salvage = False
    ignored: frozenset[str] = frozenset()  # Statements, as `ast.dump` gives them.

    _cell: Cell | None = None  # Only while none of its statements is running: a magic may run a cell of its own.
    _piece = 0

    @classmethod
    def start(cls, profile: Path) -> "GradingShell":
        config = Config({"HistoryManager": {"enabled": False}, "InteractiveShell": {"warn_venv": False}})
        config.DisplayFormatter.active_types = ["text/plain"]  # Nobody will see a diagram.
        shell = cls.instance(config=config, ipython_dir=str(profile))
        shell.run_cell("import compilerlab as cl; get_ipython().extension_manager.load_extension('compilerlab')")
        shell.too_early = []
        return shell

    too_early: list[Cell]  # Statements that needed a name which did not exist yet.

    def run_notebook_cell(self, cell: Cell, piece: int = 0, source: str | None = None) -> None:
        self._cell, self._piece = cell, piece
        # A workbench finds its saved clicks by the cell that it is in.
        self.parent_header = {"metadata": {"cellId": cell.id}, "header": {"msg_id": f"{cell.number} {piece}"}}
        error = self.run_cell(cell.source if source is None else source, store_history=True).error_before_exec
        self._cell = None
        if error and source is None:
            self.report(_unreadable(cell, error))
            if self.is_salvage:
                for number, part in enumerate(_NEXT_STATEMENT.split(cell.source), 1):
                    self.run_notebook_cell(cell, number, part)

    async def run_ast_nodes(
        self,
        nodelist: list[ast.stmt],
        cell_name: str,
        interactivity: str = "last_expr",
        compiler: Any = compile,
        result: ExecutionResult | None = None,
    ) -> bool:
        """Run a cell's statements one at a time, so that one which hangs or crashes can be left out."""
        run: Any = super().run_ast_nodes
        cell, self._cell = self._cell, None
        if cell is None or result is None:
            return bool(await run(nodelist, cell_name, interactivity, compiler, result))
        for node in nodelist:
            step, is_last = (cell.number, self._piece, node.lineno, node.col_offset), node is nodelist[-1]
            if self.ignored and ast.dump(node) in self.ignored:
                continue
            if failure := self.halted.get(step):
                kind: _Kind = "crashed" if failure.cause == "raised" else "stopped"
                self.report(_unfinished(cell, node, failure.message, kind))
                continue
            with self.watching(step):
                await run([node], cell_name, interactivity if is_last else "none", compiler, result)
            if error := result.error_in_exec or result.error_before_exec:
                result.error_in_exec = result.error_before_exec = None
                if not self._goes_on_after(error, cell, node, is_last):
                    return True
        return False

    def _goes_on_after(self, error: BaseException, cell: Cell, node: ast.stmt, is_last: bool) -> bool:
        """An error ends a cell, as in Jupyter, unless the student may not have met it on their own machine."""
        is_ours = cause_of(error) == "missing" or isinstance(error, EOFError) or "get_ipython" in _names(node)
        goes_on = (self.is_salvage or is_ours or cell.ran_cleanly) and not cell.is_meant_to_raise
        mishap = _unfinished(cell, node, f"It raised {summary(error)}", "missing" if is_ours else "raised")
        self.report(mishap._replace(cut_short=not (goes_on or is_last or cell.is_meant_to_raise)))
        if isinstance(error, NameError):
            self.too_early.append(cell._replace(source=mishap.text))
        return goes_on

    def system(self, cmd: str) -> None:
        """`!command` and `%pip`. What one submission installed would change the marks of the next."""
        if not _INSTALLS.search(cmd):
            self.user_ns["_exit_code"] = subprocess.run(self.var_expand(cmd, depth=1), shell=True).returncode

    def _nothing(self, *_: Any, **__: Any) -> None:
        """There is no screen to show anything on, and no kernel to end."""

    showtraceback = showsyntaxerror = showindentationerror = enable_gui = ask_exit = _nothing

    def _tee(self, channel: str) -> Any:
        return nullcontext()  # Or IPython would keep all that is printed.


def _unfinished(cell: Cell, node: ast.stmt, message: str, kind: _Kind) -> Mishap:
    return Mishap(cell, node.lineno, ast.unparse(node), frozenset(_names(node)), message, kind)


def _unreadable(cell: Cell, error: BaseException) -> Mishap:
    line, text, message = 1, "", summary(error)
    if isinstance(error, SyntaxError):
        line, text, message = error.lineno or 1, (error.text or "").strip(), error.msg
    names = frozenset(re.findall(r"\w+", cell.source))
    return Mishap(cell, line, text, names, message, "syntax", cut_short=not cell.is_meant_to_raise)


def _names(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        if isinstance(node, ast.Name):
            yield node.id
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            yield node.name
