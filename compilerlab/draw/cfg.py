"""Draws a function's control-flow graph. A large one is drawn only around the place of interest."""

from collections import deque
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping
from types import MappingProxyType

from compilerlab.draw.diagram import Arrow, Box, Diagram, Line, Room
from compilerlab.errors import Error
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.printer import BRIEF

# Graphviz takes seconds over a thousand blocks, and that grows faster than the graph does.
MAX_BLOCKS = 1000
WINDOW_BLOCKS = 60
WINDOW_ROWS = 200
_MOST_CASES = 4
_MOST_BLANK_ROWS = 4


def whole_cfg(function: Function) -> Diagram:
    if len(function.blocks) > MAX_BLOCKS:
        raise Error(f"{function.spelling} has {len(function.blocks):,} blocks; at most {MAX_BLOCKS:,} can be drawn")
    return cfg(function, list(function.blocks), most_rows=None)


def blocks_near(centre: Block) -> list[Block]:
    """All of a function's blocks, or if they are many, those within the fewest edges of one."""
    function = centre.function
    if len(function.blocks) <= WINDOW_BLOCKS:
        return list(function.blocks)
    near, queue = {centre: None}, deque([centre])
    while queue and len(near) < WINDOW_BLOCKS:
        block = queue.popleft()
        for other in block.successors + block.predecessors:
            if other not in near and len(near) < WINDOW_BLOCKS:
                near[other] = None
                queue.append(other)
    return [block for block in function.blocks if block in near]


def cfg(
    function: Function,
    blocks: Collection[Block] | None = None,
    *,
    rows: Callable[[Block], Iterable[Instruction]] = lambda block: block.instructions,
    added: Container[Instruction] = (),
    removed: Container[Instruction] = (),
    focus: Instruction | Block | None = None,
    most_rows: int | None = WINDOW_ROWS,
    extra: Iterable[Arrow] = (),
    margin: int = 0,
    room: Mapping[Block, Room] = MappingProxyType({}),
    written: dict[Block, Box] | None = None,
) -> Diagram:
    """Rows are known by their instructions, titles by their blocks, and arrows by pairs of blocks.

    `written` keeps each block's text from one call to the next, until the caller takes it out.
    """
    written = {} if written is None else written
    if function.is_declaration:
        return Diagram([Box(Line(function, f"declare {BRIEF.header(function)}"))], [], function.spelling)
    if blocks is None:
        centre = focus.block if isinstance(focus, Instruction) else focus
        blocks = blocks_near(centre if centre and centre.placed else function.entry)
    shown, boxes, arrows = set(blocks), [], []
    for block in blocks:
        if block not in written:
            written[block] = box_of(block, rows(block), added, removed)
        title, lines, _ = written[block]
        columns, height = room.get(block, (0, 0))
        reserved = columns, height if height - len(lines) <= _MOST_BLANK_ROWS and height <= WINDOW_ROWS else 0
        boxes.append(Box(title, _around(list(lines), focus, most_rows or len(lines)), reserved))
        arrows += [arrow for arrow in _arrows(block) if arrow.target in shown]
    if hidden := len(function.blocks) - len(shown):
        boxes.append(Box(Line(None, f"… and {hidden:,} more blocks", "faint")))
        cut = [block for block in blocks if not shown.issuperset(block.successors)]
        arrows += [Arrow(None, block, None, style="dashed") for block in cut]
    arrows += [arrow for arrow in extra if arrow.source in shown and arrow.target in shown]
    return Diagram(boxes, arrows, f"The control-flow graph of {function.spelling}", margin=margin)


def box_of(
    block: Block, rows: Iterable[Instruction], added: Container[Instruction] = (), removed: Container[Instruction] = ()
) -> Box:
    title = f"{block}: {BRIEF.header(block.function)}" if block is block.function.entry else BRIEF.label(block)[:-1]
    return Box(Line(block, title), [_line(i, i in added, i in removed) for i in rows if i.opcode is not op.DEBUG])


def _line(instruction: Instruction, is_added: bool, is_removed: bool) -> Line:
    text = BRIEF.instruction(instruction)
    tooltip = f"{text}\n{instruction.opcode.summary}"
    if is_removed or not instruction.placed:
        return Line(instruction, text, "removed", "−", tooltip)
    if is_added:
        return Line(instruction, text, "added", "+", tooltip)
    return Line(instruction, text, "counting" if "runtime" in instruction.opcode.traits else "", "", tooltip)


def _around(lines: list[Line], focus: object, most: int) -> list[Line]:
    if len(lines) <= most:
        return lines
    middle = next((index for index, line in enumerate(lines) if line.key is focus), 0)
    start = max(0, min(middle - most // 2, len(lines) - most))
    above, below = (
        [Line(None, f"… {count:,} more", "faint")] * (count > 0) for count in (start, len(lines) - start - most)
    )
    return above + lines[start : start + most] + below


def _arrows(block: Block) -> Iterator[Arrow]:
    terminator = block.terminator
    if terminator is None:
        return
    labels: dict[Block, list[str]] = {}
    for index, edge in enumerate(terminator.successors):
        labels.setdefault(edge.block, []).append(_label(terminator, index))
    for target, texts in labels.items():
        label = ", ".join(filter(None, texts[:_MOST_CASES])) + ", …" * (len(texts) > _MOST_CASES)
        yield Arrow((block, target), block, target, label, "dashed" if "unwind" in texts else "")


def _label(terminator: Instruction, index: int) -> str:
    opcode = terminator.opcode
    if opcode is op.COND_BR:
        return "false" if index else "true"
    if opcode is op.SWITCH:
        return terminator.operands[index].spelling[:20] if 0 < index < len(terminator.operands) else "default"
    unwinds = opcode is op.CLEANUP_RET or (opcode is op.INVOKE if index else "unwinds" in terminator.attrs)
    return "unwind" if unwinds else ""
