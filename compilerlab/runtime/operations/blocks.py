"""Objective-C's blocks, by Clang's Block Implementation Specification.

A block starts on the stack: a header, and then its captures. Copying moves it to the heap, where it has a count like
any object, and calls a helper that Clang wrote to retain the captures. A `__block` variable lives in a struct of its
own, which moves to the heap with the first block that needs it, and leaves a forwarding pointer behind.
"""

from typing import Any

from compilerlab.ir import opcodes as op
from compilerlab.ir import types as ir
from compilerlab.ir.instructions import Instruction
from compilerlab.runtime.byte_store import ByteStore
from compilerlab.runtime.heap import Allocation
from compilerlab.runtime.machine import Machine, builtin, runs
from compilerlab.runtime.surroundings import Request
from compilerlab.runtime.values import Ref

COPIER = Ref("global", "@objc_retainBlock")

_I32 = ir.Integer(32)
_HAS_HELPERS = 1 << 25  # Among the flags of a block, or of a `__block` variable.
# What a helper says that a capture is, if not a plain object. The last is for a `__block` variable's own helper.
_BLOCK, _VARIABLE, _FROM_VARIABLE = 7, 8, 128


def _field(m: Machine, struct: Any, pointers: int, integers: int = 0) -> Any:
    """The address of the field that follows so many pointers and 32-bit integers."""
    return m.memory.moved(struct, pointers * m.memory.pointer_size + 4 * integers)


def is_on_stack(pointer: Any) -> bool:
    return isinstance(pointer, Ref) and pointer.kind == "slot"


@runs(op.RETAIN_BLOCK)
@builtin("block.copy")
def copy_block(m: Machine, i: Instruction, block: Any) -> Any:
    """The header is: class, flags, reserved, code, descriptor. The descriptor is: reserved, size, helpers."""
    if not is_on_stack(block):
        return m.retain(block)
    if not m.surroundings.follows_blocks:
        m.request = Request(i, COPIER, (block,))
        return None
    load = m.memory.load
    descriptor = load(_field(m, block, 2, 2), ir.PTR)
    size = load(_field(m, descriptor, 1), ir.Integer(8 * m.memory.pointer_size))
    return _move_to_heap(m, "block", block, size, load(_field(m, block, 1), _I32), _field(m, descriptor, 2))


def _copy_variable(m: Machine, variable: Any) -> Any:
    """The header is: class, forwarding pointer, flags, size, helpers."""
    load = m.memory.load
    current = load(_field(m, variable, 1), ir.PTR)
    if not is_on_stack(current):
        return m.retain(current)
    flags, size = load(_field(m, current, 2), _I32), load(_field(m, current, 2, 1), _I32)
    moved = _move_to_heap(m, "__block", current, size, flags, _field(m, current, 2, 2))
    for version in (current, moved):
        m.memory.store(_field(m, version, 1), moved, ir.PTR)
    return m.retain(moved)  # One count is the block's, and one is for the variable's own scope.


def _move_to_heap(m: Machine, label: str, original: Ref, size: Any, flags: Any, helpers: Any) -> Ref:
    """`helpers` is the address of two functions: one to finish a copy, and one to dispose of it."""
    finish = dispose = None
    if m.known(flags) & _HAS_HELPERS:
        finish, dispose = (m.memory.load(_field(m, helpers, index), ir.PTR) for index in range(2))
    copy = m.heap.allocate("object", label, Allocation(m.at, dispose, size=m.known(size)), ByteStore())
    m.memory.copy(copy, original, size)
    if finish:
        m.later(_call_helper, [(finish, copy, original)])
    return copy


def _call_helper(m: Machine, call: tuple[Any, ...]) -> None:
    m.enter(m.defined_function(call[0]), call[1:])


@builtin("block.release")
def _release_block(m: Machine, i: Instruction, block: Any) -> None:
    m.later(Machine.release, [block])


@builtin("block.object_assign")
def _capture(m: Machine, i: Instruction, field: Any, value: Any, kind: int) -> None:
    if kind & _FROM_VARIABLE:
        pass  # Without ARC, a `__block` variable does not own its object.
    elif kind & _VARIABLE:
        value = _copy_variable(m, value)
    else:
        value = copy_block(m, i, value) if kind == _BLOCK else m.retain(value)
    m.memory.store(field, value, ir.PTR)


@builtin("block.object_dispose")
def _let_go(m: Machine, i: Instruction, value: Any, kind: int) -> None:
    if not kind & _FROM_VARIABLE:
        m.later(Machine.release, [m.memory.load(_field(m, value, 1), ir.PTR) if kind & _VARIABLE else value])
