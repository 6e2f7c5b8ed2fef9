"""The functions that a compiler knows by name and gives a meaning of its own. LLVM calls them intrinsics.

Those that only compute a number are in `ir/arithmetic.py`.
"""

from dataclasses import replace
from typing import Any

from compilerlab.ir import types as ir
from compilerlab.ir.arithmetic import Operation, bits_of
from compilerlab.ir.effects import builtin_called
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.integers import unsigned
from compilerlab.runtime import varargs
from compilerlab.runtime.byte_store import ByteStore
from compilerlab.runtime.faults import Fault, Trap
from compilerlab.runtime.machine import BUILTINS, Machine, builtin
from compilerlab.runtime.numbers import apply, compute, negation, resize
from compilerlab.runtime.operations import allocation
from compilerlab.runtime.operations.aggregates import pair
from compilerlab.runtime.values import POISON, UNDEF, Address

BUILTINS["stacksave"] = allocation.stack_save
BUILTINS["stackrestore"] = allocation.stack_restore


@builtin("prefetch", "donothing", "sideeffect", "va_end", "var.annotation", "fake.use")
@builtin("invariant.start", "invariant.end", "experimental.noalias.scope.decl")
def _note(m: Machine, i: Instruction, *arguments: Any) -> None:
    """These only tell the optimizer something."""


@builtin("expect", "expect.with.probability", "threadlocal.address", "annotation", "ptr.annotation")
@builtin("launder.invariant.group", "strip.invariant.group")
def _first(m: Machine, i: Instruction, value: Any, *hints: Any) -> Any:
    return value


@builtin("is.constant")
def _is_constant(m: Machine, i: Instruction, value: Any) -> int:
    return 0  # A compiler may always answer so.


@builtin("objectsize")
def _object_size(m: Machine, i: Instruction, pointer: Any, wants_least: int, *options: Any) -> int:
    return 0 if wants_least else -1  # Likewise: this says that the size is not known.


@builtin("assume")
def _assume(m: Machine, i: Instruction, condition: Any) -> None:
    fault = Fault("undefined behaviour", "what the program told the compiler to assume is false")
    m.surroundings.rule_out(m, negation(m.defined(condition)), fault)


@builtin("trap", "debugtrap", "ubsantrap")
def _trap(m: Machine, i: Instruction, *code: Any) -> None:
    raise Trap("trap", f"the program calls {i.operands[0].spelling}")


@builtin(*(f"{sign}{name}.with.overflow" for sign in "su" for name in ("add", "sub", "mul")))
def _with_overflow(m: Machine, i: Instruction, a: Any, b: Any) -> Any:
    name, type = builtin_called(i).partition(".")[0], i.arguments[0].type
    overflows = apply(Operation(f"{name}.overflows", bits_of(type), 1), a, b)
    return pair(m, compute(name[1:], bits_of(type), a, b), type, overflows)


@builtin("ptrmask")
def _mask_pointer(m: Machine, i: Instruction, pointer: Any, mask: Any) -> Any:
    number, mask = m.memory.as_number(pointer, 8), resize(mask, bits_of(i.arguments[1].type), 64, "sext")
    return m.memory.moved(pointer, compute("sub", 64, compute("and", 64, number, mask), number))


@builtin("load.relative")
def _load_relative(m: Machine, i: Instruction, table: Any, offset: Any) -> Any:
    """An entry of a table that holds each pointer as its distance from the table."""
    entry = m.memory.moved(table, resize(offset, bits_of(i.arguments[1].type), 64, "sext"))
    distance = resize(m.defined(m.memory.load(entry, ir.Integer(32))), 32, 64, "sext")
    return m.memory.pointer_at(m.memory.sum(m.memory.number_of(table), distance))


@builtin("memcpy", "memmove")
def _copy(m: Machine, i: Instruction, to: Any, source: Any, size: Any, *is_volatile: Any) -> None:
    size = unsigned(m.known(size), bits_of(i.arguments[2].type))
    if builtin_called(i) == "memcpy" and to != source:
        forbid_overlap(m, to, source, size)
    m.memory.copy(to, source, size)


def forbid_overlap(m: Machine, to: Any, source: Any, size: int) -> None:
    if size == 0:
        return
    a, b = m.memory.address(to), m.memory.address(source)
    if a.base == b.base and isinstance(a.cell, int) and isinstance(b.cell, int) and abs(a.cell - b.cell) < size:
        message = f"{size} bytes are copied from {b} to {a}, which overlap; only `memmove` may do that"
        raise Fault("undefined behaviour", message, a.base)


@builtin("memset")
def _fill(m: Machine, i: Instruction, to: Any, byte: Any, size: Any, *is_volatile: Any) -> None:
    m.memory.fill(to, byte, unsigned(m.known(size), bits_of(i.arguments[2].type)))


@builtin("lifetime.start", "lifetime.end")
def _lifetime(m: Machine, i: Instruction, *arguments: Any) -> None:
    """A variable's scope begins or ends. Its slot stays, and the optimizer may even read that, but to no purpose."""
    slot = arguments[-1].base if isinstance(arguments[-1], Address) else arguments[-1]
    if slot not in m.frame.slots:
        return
    m.surroundings.forgetting(m, slot)
    if builtin_called(i) == "lifetime.start":
        m.heap.cells[slot] = ByteStore(UNDEF)
        m.heap.out_of_scope.pop(slot, None)
    else:
        cause = f"it was read from the slot {slot} after its scope had ended"
        m.heap.cells[slot] = ByteStore(replace(POISON, kind="stack misuse", cause=cause, subject=slot))
        m.heap.out_of_scope[slot] = i


@builtin("va_start")
def _va_start(m: Machine, i: Instruction, va_list: Any) -> None:
    varargs.start(m, va_list)


@builtin("va_copy")
def _va_copy(m: Machine, i: Instruction, to: Any, source: Any) -> None:
    varargs.duplicate(m, to, source)
