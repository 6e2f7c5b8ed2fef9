"""What a diagram adds to code from Swift, or in ownership form: lines of the source, and the colours of cleanups."""

from compilerlab.analysis.cleanups import cleanup_of, variable_of
from compilerlab.draw.diagram import Line
from compilerlab.errors import Origin
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value

Colours = dict[Value, int]  # Each variable, and each `defer`, takes the next colour when it is first drawn.

_PALETTE = 6
_LONGEST_SOURCE = 56


def annotated(lines: list[Line], colours: Colours) -> list[Line]:
    """A row of the source stands above the instructions that were made from it."""
    result, previous = [], None
    for line in lines:
        instruction = line.key
        assert isinstance(instruction, Instruction)
        origin = instruction.location.origin if instruction.location else None
        if origin and (origin.file, origin.line) != previous:
            previous = origin.file, origin.line
            result.append(_source_row(origin))
        result.append(_coloured(line, instruction, colours))
    return result


def _source_row(origin: Origin) -> Line:
    text = origin.text.strip()
    shown = text if len(text) <= _LONGEST_SOURCE else text[: _LONGEST_SOURCE - 1] + "…"
    row = f"{origin.line}│ {shown}" if text else f"line {origin.line}"
    return Line(None, row, "origin", tooltip=f"{origin.file}:{origin.line}\n{text}".strip())


def _coloured(line: Line, instruction: Instruction, colours: Colours) -> Line:
    """A cleanup also says in words what it ends, unless its operand does. The colours of a pass come first."""
    cleanup, style = cleanup_of(instruction), ""
    if cleanup:
        style = "cleanup temporary" if cleanup.is_temporary else f"cleanup {_style(cleanup.subject, colours)}"
        if cleanup.subject is not instruction.operands[0] or not variable_of(cleanup.subject):
            line = line._replace(text=f"{line.text}  ; {cleanup.label}")
    elif "variable" in instruction.attrs:
        style = _style(instruction, colours)
    return line._replace(style=style) if style and not line.sign else line


def _style(subject: Value, colours: Colours) -> str:
    return f"variable{colours.setdefault(subject, len(colours)) % _PALETTE}"
