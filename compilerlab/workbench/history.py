"""What a journal can tell about the instructions that are not in the function at this moment."""

from collections import defaultdict
from collections.abc import Iterator

from compilerlab.ir.functions import Block
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.journal import Journal, Placed


class History:
    """Keeps erased instructions in view, where they were, so that a learner can still ask about them."""

    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        # Each erasure is filed under the instruction that followed, or under the block if none did.
        self._erasures: dict[Instruction | Block, list[tuple[int, Instruction]]] = defaultdict(list)
        self.births: dict[Instruction, int] = {}
        for position, edit in enumerate(journal.edits):
            if isinstance(edit, Placed) and isinstance(edit.item, Instruction):
                if edit.old is None:
                    self.births.setdefault(edit.item, position)
                elif edit.new is None:
                    self._erasures[edit.old.before or edit.old.parent].append((position, edit.item))

    def rows(self, block: Block) -> Iterator[Instruction]:
        """The block's instructions, and among them those that have been erased from it so far."""
        pending: list[tuple[Instruction | Block, bool]] = [(block, False)]
        pending += [(instruction, False) for instruction in reversed(block.instructions)]
        shown = set()
        while pending:
            item, is_ready = pending.pop()
            if is_ready and isinstance(item, Instruction):
                yield item
            elif item not in shown:
                shown.add(item)
                pending.append((item, True))
                erased = self._erasures.get(item, ())
                pending += [(i, False) for at, i in erased if at < self.journal.position and not i.placed]

    def touched(self, start: int, end: int) -> list[Instruction]:
        """The instructions that the edits between two positions concern."""
        items = (edit.item for edit in self.journal.edits[start:end])
        return [item for item in dict.fromkeys(items) if isinstance(item, Instruction)]
