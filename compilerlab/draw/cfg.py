"""Draws a function's control-flow graph.

A large function is cut into sheets, as a map is, and a long block into runs of rows. What is cut off is stood
for by a link. The cuts do not depend on the place of interest, so a few pictures cover the whole function.
"""

from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping
from types import MappingProxyType

from compilerlab.draw.diagram import Arrow, Box, Diagram, Elsewhere, Line, Room
from compilerlab.errors import Error
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.printer import BRIEF

MAX_BLOCKS = 1000
SHEET_BLOCKS = 60
SHEET_ROWS = 200
_MOST_LINKS = 16
_MOST_CASES = 4
_MOST_BLANK_ROWS = 4

Rows = Callable[[Block], Iterable[Instruction]]
Focus = Instruction | Block | None


def _instructions(block: Block) -> Iterable[Instruction]:
    return block.instructions


def whole_cfg(function: Function) -> Diagram:
    if len(function.blocks) > MAX_BLOCKS:
        raise Error(f"{function.spelling} has {len(function.blocks):,} blocks; at most {MAX_BLOCKS:,} can be drawn")
    if function.is_declaration:
        return cfg(function)
    boxes = [box_of(block, block.instructions) for block in function.blocks]
    arrows = [arrow for block in function.blocks for arrow in _arrows(block)]
    placed = set(function.blocks)
    return Diagram(boxes, [arrow for arrow in arrows if arrow.target in placed], _description(function))


def cfg(
    function: Function,
    *,
    focus: Focus = None,
    rows: Rows = _instructions,
    added: Container[Instruction] = (),
    removed: Container[Instruction] = (),
    labels: Mapping[Hashable, int] = MappingProxyType({}),
    room: Mapping[Block, Room] = MappingProxyType({}),
    written: dict[Block, Box] | None = None,
) -> Diagram:
    """The sheet that has the focus. Rows are known by instructions, titles by blocks, and arrows by pairs of blocks.

    `written` keeps each block's text from one call to the next, until the caller takes it out.
    """
    if function.is_declaration:
        return Diagram([Box(Line(function, readable(f"declare {BRIEF.header(function)}")))], [], function.spelling)
    written = {} if written is None else written
    blocks, centre = list(function.blocks), focus.block if isinstance(focus, Instruction) else focus
    start = blocks.index(centre) // SHEET_BLOCKS * SHEET_BLOCKS if centre in blocks else 0
    sheet, boxes = blocks[start : start + SHEET_BLOCKS], []
    for block in sheet:
        if block not in written:
            written[block] = box_of(block, rows(block), added, removed)
        title, lines, _ = written[block]
        columns, height = room.get(block, (0, 0))
        if height > min(len(lines) + _MOST_BLANK_ROWS, SHEET_ROWS):
            height = 0
        boxes.append(Box(title, _run_with(focus, lines), (columns, height)))
    links, arrows = _arrows_and_links(sheet)
    if len(blocks) > SHEET_BLOCKS:
        links.append(_other_sheets(blocks, start))
    return Diagram(boxes + links, arrows, _description(function), labels=labels)


def find(function: Function, text: str, rows: Rows = _instructions) -> list[Instruction | Block]:
    """The titles and rows that have some text in them, in capitals or not."""
    boxes = (box_of(block, rows(block)) for block in function.blocks)
    keys = [line.key for box in boxes for line in (box.title, *box.lines) if text.lower() in line.text.lower()]
    return [key for key in keys if isinstance(key, (Instruction, Block))]


def readable(text: str) -> str:
    """Clang starts a method's name with the byte 1, which only tells LLVM to leave the name as it is."""
    return text.replace('@"\\01', '@"')


def _description(function: Function) -> str:
    return f"The control-flow graph of {readable(function.spelling)}"


def box_of(
    block: Block, rows: Iterable[Instruction], added: Container[Instruction] = (), removed: Container[Instruction] = ()
) -> Box:
    title = f"{block}: {BRIEF.header(block.function)}" if block is block.function.entry else BRIEF.label(block)[:-1]
    lines = tuple(_line(row, row in added, row in removed) for row in rows if row.opcode is not op.DEBUG)
    return Box(Line(block, readable(title)), lines)


def _line(instruction: Instruction, is_added: bool, is_removed: bool) -> Line:
    text = readable(BRIEF.instruction(instruction))
    tooltip = f"{text}\n{instruction.opcode.summary}"
    if is_removed or not instruction.placed:
        return Line(instruction, text, "removed", "−", tooltip)
    if is_added:
        return Line(instruction, text, "added", "+", tooltip)
    return Line(instruction, text, "counting" if "runtime" in instruction.opcode.traits else "", "", tooltip)


def _run_with(focus: Focus, lines: tuple[Line, ...]) -> tuple[Line, ...]:
    if len(lines) <= SHEET_ROWS:
        return lines
    start = next((index for index, line in enumerate(lines) if line.key is focus), 0) // SHEET_ROWS * SHEET_ROWS
    end = start + SHEET_ROWS
    shown = list(lines[start:end])
    if start:
        shown.insert(0, Line(Elsewhere(lines[start - 1].key), f"… {start:,} more", "link"))
    if end < len(lines):
        shown.append(Line(Elsewhere(lines[end].key), f"… {len(lines) - end:,} more", "link"))
    return tuple(shown)


def _arrows_and_links(sheet: list[Block]) -> tuple[list[Box], list[Arrow]]:
    """An edge between this sheet and another ends at a small box, which is a link to the block at its other end."""
    here, arrows = set(sheet), []
    ends: dict[str, dict[Block, list[Arrow]]] = {"to": {}, "from": {}}
    for block in sheet:
        for arrow in _arrows(block):
            if arrow.target in here:
                arrows.append(arrow)
            elif isinstance(arrow.target, Block) and arrow.target.placed:
                ends["to"].setdefault(arrow.target, []).append(arrow)
        for source in dict.fromkeys(block.predecessors):
            if source not in here:
                ends["from"].setdefault(source, []).append(Arrow((source, block), source, block))
    boxes = []
    for way, blocks in ends.items():
        for number, (block, crossing) in enumerate(blocks.items()):
            if number <= _MOST_LINKS:  # The last box stands for all the rest.
                is_shared = number == _MOST_LINKS and len(blocks) > number + 1
                text = f"{way} {block} and {len(blocks) - number - 1:,} more" if is_shared else f"{way} {block}"
                link = Elsewhere(block, way)
                boxes.append(Box(Line(link, text, "link")))
            arrows += [a._replace(target=link) if way == "to" else a._replace(source=link) for a in crossing]
    return boxes, list({(arrow.source, arrow.target): arrow for arrow in arrows}.values())


def _other_sheets(blocks: list[Block], start: int) -> Box:
    """Its title leads round all the sheets, and its rows to the one before and the one after."""
    end = min(start + SHEET_BLOCKS, len(blocks))
    lines = []
    if start:
        lines.append(Line(Elsewhere(blocks[start - 1]), f"◂ {start:,} up to {blocks[start - 1]}", "link"))
    if end < len(blocks):
        lines.append(Line(Elsewhere(blocks[end]), f"▸ {len(blocks) - end:,} from {blocks[end]} on", "link"))
    following = Elsewhere(blocks[end % len(blocks)], "more")
    return Box(Line(following, f"… and {len(blocks) - (end - start):,} more blocks", "link"), tuple(lines))


def _arrows(block: Block) -> Iterator[Arrow]:
    terminator = block.terminator
    if terminator is None:
        return
    labels: dict[Block, list[str]] = {}
    for index, edge in enumerate(terminator.successors):
        labels.setdefault(edge.block, []).append(_label(terminator, index))
    for target, texts in labels.items():
        label = ", ".join(filter(None, texts[:_MOST_CASES]))
        if len(texts) > _MOST_CASES:
            label += ", …"
        yield Arrow((block, target), block, target, label, "dashed" if "unwind" in texts else "")


def _label(terminator: Instruction, index: int) -> str:
    opcode = terminator.opcode
    if opcode is op.COND_BR:
        return "false" if index else "true"
    if opcode is op.SWITCH:
        return terminator.operands[index].spelling[:20] if 0 < index < len(terminator.operands) else "default"
    if index:
        return "unwind" if opcode is op.INVOKE else ""
    return "unwind" if opcode is op.CLEANUP_RET or "unwinds" in terminator.attrs else ""
