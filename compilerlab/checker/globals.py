"""Global variables, as the two modules have them. The name of a private one is no part of what a program does."""

from collections.abc import Hashable, Iterator
from functools import cache

from compilerlab.analysis.uses import is_a, uses
from compilerlab.ir import layout
from compilerlab.ir import opcodes as op
from compilerlab.ir.floats import to_bits
from compilerlab.ir.functions import Function, Module
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.integers import unsigned
from compilerlab.ir.types import Float, Integer
from compilerlab.ir.values import Constant, Global, Literal, Text, Value

_DEEPEST = 6  # How far a description follows pointers from one initializer to another.


class Globals:
    """What is known of the globals of either module, worked out when first needed."""

    def __init__(self, *modules: Module) -> None:
        self._modules = modules
        self.is_hidden, self.is_constant = cache(self._is_hidden), cache(self._is_constant)
        self.identity, self.contents = cache(self._identity), cache(self._contents)

    def _versions(self, variable: Global) -> list[Global]:
        """Both versions must meet one world, so what the world may do to a variable is what either module allows."""
        return [module.globals[variable.name] for module in self._modules if variable.name in module.globals]

    def _is_hidden(self, variable: Global) -> bool:
        """Whether no pointer from outside can lead to it, since it is private and its address is never handed out."""
        return all(_is_private_to(version, op.LOAD, op.STORE) for version in self._versions(variable))

    def _is_constant(self, variable: Global) -> bool:
        if isinstance(variable, Function) or "constant" in variable.attrs:
            return "constant" in variable.attrs
        return all(
            "constant" in version.attrs or _is_private_to(version, op.LOAD) for version in self._versions(variable)
        )

    @staticmethod
    def has_initializer(variable: Global) -> bool:
        """Whether it is certain what the variable holds when the program starts."""
        is_open = not variable.attrs.keys().isdisjoint({"external", "externally_initialized", "replaceable"})
        return not is_open and bool(variable.operands or "size" in variable.attrs or "initial" in variable.attrs)

    def _identity(self, variable: Global, depth: int = 0) -> Hashable:
        """Equal for two globals that a program cannot tell apart. A private constant is nothing but its contents."""
        if not self.is_constant(variable):
            return variable.name
        return "" if "private" in variable.attrs else variable.name, self.contents(variable, depth)

    def _contents(self, holder: Global, depth: int = 0) -> Hashable:
        """What an initializer puts in memory, however it is spelled."""
        found: dict[int, Hashable] = {}
        for offset, value in layout.contents(holder, holder.module):
            if (data := _bytes_of(value)) is None:
                found[offset] = self._describe(value, depth + 1)
            else:
                found |= {place: byte for place, byte in enumerate(data, offset) if byte}
        return holder.attrs.get("size"), holder.attrs.get("initial"), frozenset(found.items())

    def _describe(self, value: Value, depth: int) -> Hashable:
        if depth > _DEEPEST:
            return None
        if isinstance(value, Global):
            return self.identity(value, depth)
        if isinstance(value, Constant) and value.form:
            return value.form, *value.attrs.items(), *(self._describe(part, depth) for part in value.operands)
        return value.spelling


def _is_private_to(variable: Global, *opcodes: op.Opcode) -> bool:
    return "private" in variable.attrs and all(is_a(user, *opcodes) for user in _accesses(variable))


def _accesses(address: Value) -> Iterator[Value | None]:
    """The instructions that use an address or one made from it, with None for a store of the address itself."""
    for user, index in uses(address):
        if index == 0 and (is_a(user, op.OFFSET) or (isinstance(user, Constant) and user.form == "offset")):
            yield from _accesses(user)
        elif not (isinstance(user, Global) and user.attrs.get("section") == "llvm.metadata"):  # A list for the linker.
            yield None if is_a(user, op.STORE) and index == 0 else user


def _bytes_of(value: Value) -> bytes | None:
    if isinstance(value, Text):
        return value.bytes
    if not isinstance(value, Literal):
        return None
    if isinstance(value.value, str) or not isinstance(value.type, (Integer, Float)):
        return b""
    number = to_bits(value.value, value.type.bits) if isinstance(value.value, float) else value.value
    return bytes(unsigned(number, value.type.bits).to_bytes((value.type.bits + 7) // 8, "little"))


def mentioned(functions: list[Function]) -> list[Global]:
    """The globals that some functions name, if only inside a constant, in the order in which they do."""
    pending: list[Value] = [value for f in functions for i in f.instructions() for value in i.used_values()]
    found: dict[Value, None] = {}
    for value in pending:
        if value not in found and not isinstance(value, Instruction):
            found[value] = None
            pending += value.operands if isinstance(value, Constant) else ()
    return [value for value in found if isinstance(value, Global)]


def align_private_names(old: Module, new: Module) -> None:
    """Give back its old name to each private function or variable that only has another. It changes `new`."""

    def unmatched(module: Module, other: Module) -> list[Global]:
        in_order = dict.fromkeys([*mentioned(list(module)), *module.globals.values()])
        private = [value for value in in_order if "private" in value.attrs and "constant" not in value.attrs]
        return [value for value in private if value.name not in other.globals]

    candidates = unmatched(old, new)
    for value in unmatched(new, old):
        shape = value.type, value.attrs.get("size")
        if twin := next((other for other in candidates if (other.type, other.attrs.get("size")) == shape), None):
            candidates.remove(twin)
            value.name = twin.name
    new.globals = {value.name: value for value in new.globals.values()}
