"""Where an instruction of SIL stands in the Swift program. Each knows its own line, so a source is pieced together."""

from collections import defaultdict
from collections.abc import Iterator

from compilerlab.errors import Location, Origin, Source
from compilerlab.ir.functions import Function, Module
from compilerlab.ir.instructions import Instruction

_LAST_LINE = 1_000_000  # `#sourceLocation` may claim any number.


class SwiftLines:
    def __init__(self, module: Module) -> None:
        texts: dict[str, dict[int, str]] = defaultdict(dict)
        for function in module:
            for origin in filter(None, map(_origin, function.instructions())):
                texts[origin.file][origin.line] = origin.text
        self.missing = [file for file, lines in texts.items() if not any(lines.values())]
        self.sources = {
            file: Source(file, "\n".join(lines.get(n, "") for n in range(1, max(lines) + 1)), is_compiled=True)
            for file, lines in texts.items()
        }

    def own_place(self, instruction: Instruction) -> Location | None:
        """If the module has no debug information at all, its place in the SIL."""
        if not self.sources:
            return instruction.location
        origin = _origin(instruction)
        if origin is None:
            return None
        source = self.sources[origin.file]
        start = source.line_ends[origin.line - 2] if origin.line > 1 else 0
        before = origin.text.encode(errors="surrogateescape")[: max(origin.column - 1, 0)]  # Swift counts bytes.
        return Location(source, start + len(before.decode(errors="surrogateescape")))

    def place(self, instruction: Instruction) -> Location:
        """Code that Swift wrote itself has no line. It takes that of the nearest code that has."""
        place = next(filter(None, map(self.own_place, _neighbours(instruction))), instruction.location)
        return place or Location(Source("<module>", ""), 0)


def _origin(instruction: Instruction) -> Origin | None:
    origin = instruction.location.origin if instruction.location else None
    return origin if origin and origin.line <= _LAST_LINE else None


def _neighbours(instruction: Instruction) -> Iterator[Instruction]:
    """Itself, what follows it, the rest of its function, whatever names that, and the functions that it names."""
    function = instruction.block.function
    own = list(function.instructions())
    yield from own[own.index(instruction) :]
    yield from own
    yield from (user for user in function.users if isinstance(user, Instruction))
    for callee in (operand for each in own for operand in each.operands if isinstance(operand, Function)):
        yield from callee.instructions()
