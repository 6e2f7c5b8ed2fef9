"""Draws a function's control-flow graph.

A large function is cut into sheets, as a map is, and a long block into runs of rows. What is cut off is stood
for by a link. The cuts do not depend on the place of interest, so a few pictures cover the whole function.
"""

from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping
from types import MappingProxyType

from compilerlab.draw.annotations import Colours, annotated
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
    colours: Colours = {}
    boxes = [box_of(block, block.instructions, colours=colours) for block in function.blocks]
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
    colours: Colours | None = None,
) -> Diagram:
    """The sheet that has the focus. Rows are known by instructions, titles by blocks, and arrows by pairs of blocks.

    `written` keeps each block's text from one call to the next, until the caller takes it out. `colours` does the
    same for the colours of variables.
    """
    if function.is_declaration:
        return Diagram([Box(Line(function, readable(f"declare {BRIEF.header(function)}")))], [], function.spelling)
    written, colours = {} if written is None else written, {} if colours is None else colours
    blocks, centre = list(function.blocks), focus.block if isinstance(focus, Instruction) else focus
    start = blocks.index(centre) // SHEET_BLOCKS * SHEET_BLOCKS if centre in blocks else 0
    sheet, boxes = blocks[start : start + SHEET_BLOCKS], []
    for block in sheet:
        if block not in written:
            written[block] = box_of(block, rows(block), added, removed, colours)
        title, lines, _ = written[block]
        columns, height = room.get(block, (0, 0))
        if height > min(len(lines) + _MOST_BLANK_ROWS, SHEET_ROWS):
            height = 0
        boxes.append(Box(title, _run_with(focus, lines), (columns, height)))
    links, arrows = _arrows_and_exits(sheet)
    if len(blocks) > SHEET_BLOCKS:
        for link, arrow in _entrances(sheet):
            links.append(link)
            arrows.append(arrow)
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
    block: Block,
    rows: Iterable[Instruction],
    added: Container[Instruction] = (),
    removed: Container[Instruction] = (),
    colours: Colours | None = None,
) -> Box:
    title = f"{block}: {BRIEF.header(block.function)}" if block is block.function.entry else BRIEF.label(block)[:-1]
    lines = [_line(row, row in added, row in removed) for row in rows if row.opcode is not op.DEBUG]
    if block.function.attrs.keys() & {"ossa", "opaque"}:
        lines = annotated(lines, {} if colours is None else colours)
    return Box(Line(block, readable(title)), tuple(lines))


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
    start = (
        next((index for index, line in enumerate(lines) if focus and line.key is focus), 0) // SHEET_ROWS * SHEET_ROWS
    )
    end = start + SHEET_ROWS
    shown = list(lines[start:end])
    if start:
        shown.insert(0, Line(Elsewhere(_first_key(lines[start - 1 :: -1])), f"… {start:,} more", "link"))
    if end < len(lines):
        shown.append(Line(Elsewhere(_first_key(lines[end:])), f"… {len(lines) - end:,} more", "link"))
    return tuple(shown)


def _first_key(lines: tuple[Line, ...]) -> Hashable:
    """A line of the source has none."""
    return next(line.key for line in lines if line.key is not None)


def _arrows_and_exits(sheet: list[Block]) -> tuple[list[Box], list[Arrow]]:
    """An edge to another sheet ends at a small box, which is a link to its target."""
    here, arrows = set(sheet), []
    leaving: dict[Block, list[Arrow]] = {}
    for block in sheet:
        for arrow in _arrows(block):
            if arrow.target in here:
                arrows.append(arrow)
            elif isinstance(arrow.target, Block) and arrow.target.placed:
                leaving.setdefault(arrow.target, []).append(arrow)
    targets, boxes = list(leaving), []
    groups = [[target] for target in targets[:_MOST_LINKS]]
    if rest := targets[_MOST_LINKS:]:
        groups.append(rest)
    for group in groups:
        boxes.append(box := _link("to", group))
        by_source = {arrow.source: arrow for target in reversed(group) for arrow in leaving[target]}
        arrows += [arrow._replace(target=box.title.key) for arrow in by_source.values()]
    return boxes, arrows


def _entrances(sheet: list[Block]) -> Iterator[tuple[Box, Arrow]]:
    """A link above each block that other sheets lead to."""
    here = set(sheet)
    for block in sheet:
        if sources := [source for source in dict.fromkeys(block.predecessors) if source not in here]:
            box = _link("from", sources, block)
            yield box, Arrow((sources[0], block), box.title.key, block)


def _link(word: str, blocks: list[Block], beside: Block | None = None) -> Box:
    more = f" and {len(blocks) - 1:,} more" if len(blocks) > 1 else ""
    return Box(Line(Elsewhere(blocks[0], beside or word), f"{word} {blocks[0]}{more}", "link"))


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
    if index < len(cases := str(terminator.attrs.get("cases", "")).split()):
        return cases[index]
    if index:
        return "unwind" if opcode is op.INVOKE else ""
    return "unwind" if opcode is op.CLEANUP_RET or "unwinds" in terminator.attrs else ""
