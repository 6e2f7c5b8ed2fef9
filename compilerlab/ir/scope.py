"""The names inside a function that is being read. A name may be used before the line that defines it."""

from compilerlab.errors import Error, suggestion
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.names import spell
from compilerlab.ir.scanner import Scanner
from compilerlab.ir.types import VOID, Type
from compilerlab.ir.values import Value


class Scope:
    """Places are given as indices of tokens, since few of them ever appear in a message."""

    def __init__(self, function: Function, scanner: Scanner) -> None:
        self.function = function
        self._scanner = scanner
        self._values: dict[str, Value] = {}
        self._blocks: dict[str, tuple[Block, int]] = {}
        self._placeholders: dict[str, tuple[Value, int]] = {}

    def value(self, name: str, at: int, type: Type = VOID) -> Value:
        """The value of that name, or a placeholder that `finish` replaces."""
        if name in self._values:
            return self._values[name]
        return self._placeholders.setdefault(name, (Value(type, name), at))[0]

    def defined(self, name: str) -> Value | None:
        return self._values.get(name)

    def define(self, value: Value, at: int) -> None:
        if self._values.setdefault(value.name, value) is not value:
            message = f"{value.spelling} is defined twice; in SSA form each value has one definition"
            raise self._scanner.error(message, at)

    def block(self, name: str, at: int) -> Block:
        if name not in self._blocks:
            self._blocks[name] = Block(self.function, name), at
        return self._blocks[name][0]

    def define_block(self, name: str, at: int) -> Block:
        block = self.block(name, at)
        if block.placed:
            raise self._scanner.error(f"block `{block}` is defined twice", at)
        block.location = self._scanner.location(at)
        return self.function.insert(block)

    def finish(self) -> None:
        """Resolve the names that were used early, or report one that was never defined."""
        for name, (block, at) in self._blocks.items():
            if not block.placed:
                hint = suggestion(name, [known.name for known in self.function.blocks])
                raise self._scanner.error(f"there is no block `{block}`{hint}", at)
        for name, (placeholder, at) in self._placeholders.items():
            if name not in self._values:
                hint = suggestion(placeholder.spelling, [f"%{spell(known)}" for known in self._values])
                raise self._scanner.error(f"{placeholder.spelling} is never defined{hint}", at)
            if placeholder.type not in (VOID, self._values[name].type):
                raise self.wrong_type(self._values[name], placeholder.type, at)
            placeholder.replace_uses(self._values[name])

    def wrong_type(self, value: Value, written: Type, at: int) -> Error:
        return self._scanner.error(f"{value.spelling} has type {value.type}, not {written}", at)
