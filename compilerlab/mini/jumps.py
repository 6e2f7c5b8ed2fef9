"""Resolves a function's labels before it is lowered, and refuses the jumps that no cleanup could make right.

A jump may leave any number of scopes, since their cleanups can run on the way. It may enter none that
has a declaration, which would then be ended without having begun. So a label's anchor must be on the
chain of anchors at the jump. A `defer` body starts a chain of its own.
"""

from collections.abc import Iterator

from compilerlab.errors import Error, Location, suggestion
from compilerlab.mini import syntax as ast


class Jumps:
    """The labels of one function, and all that refers to them."""

    def __init__(self, numbers: Iterator[int]) -> None:
        self._numbers = numbers  # Shared by all functions, so that a label of another is never taken for ours.
        self._labels: dict[str, ast.Label] = {}
        self.gotos: list[ast.Goto] = []
        self.values: list[ast.LabelValue] = []
        self.declared: list[tuple[ast.Anchor, ast.Variable]] = []

    def define(self, label: ast.Label) -> None:
        if (first := self._labels.setdefault(label.name, label)) is not label:
            raise Error(
                f"this function already has a label `{label.name}`, on line {first.location.line}", label.location
            )

    def resolve(self) -> None:
        for anchor, variable in self.declared:
            # Only now is it known which `var`s are captured. Each of those has a box to release.
            anchor.has_cleanup |= variable.is_captured and variable.is_in_memory
        for value in self.values:
            value.label = self._find(value.name, value.location)
            value.label.number = value.label.number or next(self._numbers)
        taken = [label for label in self._labels.values() if label.number]
        for goto in self.gotos:
            if isinstance(goto.target, str):
                goto.candidates = [self._find(goto.target, goto.location)]
            else:
                goto.candidates = [label for label in taken if _root(label) is _root(goto)] or taken
            for label in goto.candidates:
                _check(goto, label)
                label.is_targeted = True

    def _find(self, name: str, location: Location) -> ast.Label:
        if name not in self._labels:
            raise Error(f"this function has no label `{name}`{suggestion(name, list(self._labels))}", location)
        return self._labels[name]


def _root(statement: ast.Statement) -> ast.Anchor:
    return list(statement.anchor.chain())[-1]


def _check(goto: ast.Goto, label: ast.Label) -> None:
    is_computed = not isinstance(goto.target, str)
    jump = f"this computed jump could go to `{label.name}`, which" if is_computed else f"a jump to `{label.name}`"
    if _root(label) is not _root(goto):
        verb = "leave" if _root(goto).description == "a `defer`" else "enter"
        raise Error(f"{jump} would {verb} a `defer`, whose body must run from start to end", goto.location)
    chain = list(goto.anchor.chain())
    if label.anchor not in chain:
        entered = f"{label.anchor.description}, on line {label.anchor.location.line}"
        raise Error(f"{jump} would enter the scope of {entered}, without running that line", goto.location)
    skipped = [anchor for anchor in chain[: chain.index(label.anchor)] if anchor.has_cleanup]
    if is_computed and skipped:
        cleanup = f"the cleanup of {skipped[0].description}, on line {skipped[0].location.line}"
        raise Error(f"{jump} would skip {cleanup}; use a plain `goto`", goto.location)
