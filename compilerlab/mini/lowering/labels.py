"""Labels and `goto`. A label is a destination like any other, so the stack sees to the cleanups on the way."""

from compilerlab.cleanups.entries import Destination
from compilerlab.cleanups.stack import CleanupStack
from compilerlab.ir import opcodes as op
from compilerlab.ir.values import Value
from compilerlab.mini import syntax as ast


class Labels:
    """The labels of a function, or of one emission of a `defer`, whose next one will need fresh blocks."""

    def __init__(self, stack: CleanupStack) -> None:
        self.stack, self.emitter = stack, stack.emitter
        self._depths: dict[ast.Anchor, int] = {}  # The stack's depth just after each anchor that has been lowered.
        self._destinations: dict[ast.Label, Destination] = {}

    def pass_anchor(self, anchor: ast.Anchor) -> None:
        """The labels that follow this statement have the cleanups that are on the stack now."""
        self._depths[anchor] = self.stack.depth

    def can_lead_into(self, statement: ast.Statement | None) -> bool:
        """Whether a `goto` could. Clang's `ContainsLabel`."""
        labels = statement.labels if statement else []
        return any(label.is_targeted and label.anchor in self._depths for label in labels)

    def place(self, label: ast.Label) -> None:
        if label.is_targeted:
            self.emitter.start(self._destination(label).block)

    def goto(self, label: ast.Label) -> None:
        self.stack.branch(self._destination(label))

    def computed_goto(self, number: Value, candidates: list[ast.Label]) -> None:
        """The checks have made sure that no cleanup lies between here and any label whose number was taken."""
        invalid = self.emitter.new_block("goto.invalid")
        blocks = [self._destination(label).block for label in candidates]
        self.emitter.emit(op.SWITCH, number, *(label.number for label in candidates), to=[invalid, *blocks])
        self.emitter.start(invalid)
        self.emitter.emit(op.TRAP_IF, True, cause="`goto *` was given no label of this function")
        self.emitter.emit(op.UNREACHABLE)

    def _destination(self, label: ast.Label) -> Destination:
        """A label's block is made when it is first mentioned, which may be before the label is reached."""
        if label not in self._destinations:
            depth = self._depths[label.anchor]
            self._destinations[label] = self.stack.destination(f"label.{label.name}", depth=depth)
        return self._destinations[label]
