"""Finds what is malformed in a function, and says why.

Passes rely on three things: every block ends in one terminator; types agree, along edges too; and a
value's definition dominates its uses, so that it exists whichever way control came. A function that is
marked `[ossa]` must also keep the rules of `ownership.py`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from compilerlab.analysis.dominators import Dominators
from compilerlab.analysis.orders import shortest_path
from compilerlab.analysis.ownership import ownership_faults
from compilerlab.analysis.ownership_wording import describe
from compilerlab.analysis.typecheck import TypeChecker
from compilerlab.analysis.uses import is_a
from compilerlab.analysis.wording import path_text
from compilerlab.errors import Error
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block, Function, Module
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Argument, Value, definition


@dataclass(frozen=True)
class Problem:
    """One fault. For a fault of dominance or of ownership, `path` is a way through the function that shows it."""

    where: Instruction | Block
    message: str
    path: tuple[Block, ...] = ()


class OwnershipError(Error):
    """The `function` is well formed in all else, so the player can show its fault."""

    function: Function


def verify(subject: Module | Function, *, ownership: bool = True) -> None:
    """Raise an `Error` that explains the first problem, if there is one."""
    types = TypeChecker()
    for function in [subject] if isinstance(subject, Function) else subject:
        for problem in _problems(function, types):
            raise Error(_placed(problem, function), problem.where.location)
        for problem in _of_ownership(function) if ownership else []:
            error = OwnershipError(_placed(problem, function), problem.where.location)
            error.function = function
            raise error


def _placed(problem: Problem, function: Function) -> str:
    where, place = problem.where, f"in {function.spelling}"
    if where.location is None and isinstance(where, Instruction):
        place += f", at `{where!r}` in block `{where.block}`"
    return f"{place}: {problem.message}"


def problems(function: Function, *, ownership: bool = True) -> list[Problem]:
    """Everything that is wrong with a function, which may be half built.

    >>> from compilerlab.ir import Builder
    >>> problems(Builder.function("f").block.function)[0].message
    'block `entry` must end with a terminator, such as `br` or `ret`, to say what runs next'
    """
    found = list(_problems(function, TypeChecker()))
    return _of_ownership(function) if ownership and not found else found


def _of_ownership(function: Function) -> list[Problem]:
    faults = ownership_faults(function) if function.blocks else []
    return [Problem(fault.at, str(describe(fault)).removesuffix("."), fault.path) for fault in faults]


def _problems(function: Function, types: TypeChecker) -> Iterator[Problem]:
    if function.is_declaration:
        return
    if [p.type for p in function.parameters] != [p.type for p in function.type.parameters]:
        yield Problem(function.entry, f"the entry block's arguments do not match {function.type}")
    dominators = cache(lambda: Dominators(function))  # Many functions never need the tree.
    for block in function.blocks:
        yield from _structure(block)
        defined: set[Value] = set(block.arguments)  # So far, in this block.
        for instruction in block.instructions:
            for message in types.check(instruction):
                yield Problem(instruction, message)
            for value in instruction.used_values():
                if value not in defined and (problem := _dominance(definition(value), instruction, dominators)):
                    yield problem
            defined.add(instruction)
            defined.update(instruction.results)


def _structure(block: Block) -> Iterator[Problem]:
    if block.terminator is None:
        message = f"block `{block}` must end with a terminator, such as `br` or `ret`, to say what runs next"
        yield Problem(block.instructions.last or block, message)
    for instruction in block.instructions:
        previous = instruction.prev
        if previous and previous.opcode.is_terminator:
            yield Problem(instruction, f"this can never run: `{previous!r}` has already ended `{block}`")
        if previous and "pad" in instruction.opcode.traits and previous.opcode is not op.DEBUG:
            yield Problem(instruction, f"`{instruction.opcode}` must be the first instruction of its block")


def _dominance(value: Value, user: Instruction, dominators: Callable[[], Dominators]) -> Problem | None:
    """What is wrong with using a value that is not defined further up in the user's own block, if anything."""
    if not isinstance(value, (Argument, Instruction)):
        return None
    block = user.block
    exists = value.placed if isinstance(value, Instruction) else value in value.block.arguments
    if not exists or not value.block.placed or value.block.function is not block.function:
        return Problem(user, f"{value.spelling} is not defined in this function")
    if value.block is not block and value.block is block.function.entry and not _exists_on_first_edge_only(value):
        return None  # The entry dominates every block.
    if user.opcode is op.DEBUG or not dominators().is_reachable(block):
        return None  # Neither ever reads the value.
    if value is user and user.is_terminator:
        if any(user in edge.arguments for edge in user.successors[1:]) or user in user.operands:
            return Problem(user, f"{user.spelling} exists only on the edge to `{user.successors[0].block}`")
        return None
    if value.block is block:
        return Problem(user, f"{value.spelling} is used before its definition in `{block}`")
    return None if _is_available(value, block, dominators()) else _missed_definition(value, user)


def _exists_on_first_edge_only(value: Value) -> bool:
    """A call that throws has no result, and nor has a cast or a lookup that fails."""
    return is_a(value, op.INVOKE, op.CAST_BR, op.METHOD_BR) and bool(value.successors)


def _is_available(value: Argument | Instruction, block: Block, dominators: Dominators) -> bool:
    if not _exists_on_first_edge_only(value):
        return dominators.dominates(value.block, block)
    normal = value.block.successors[0]
    others = normal.predecessors
    others.remove(value.block)
    # The edge dominates what its target does, provided that all other ways in are loops back to it.
    return dominators.dominates(normal, block) and all(dominators.dominates(normal, b) for b in others)


def _missed_definition(value: Argument | Instruction, user: Instruction) -> Problem:
    home = value.block
    unwinds = _exists_on_first_edge_only(value)

    def ways_around(block: Block) -> list[Block]:
        if block is not home:
            return block.successors
        return block.successors[1:] if unwinds else []

    path = shortest_path(home.function.entry, user.block, ways_around)
    origin = f"when the call in `{home}` returns normally" if unwinds else f"in `{home}`"
    message = (
        f"{value.spelling} is defined {origin}, but the path {path_text(path)} gets here without that. "
        "A definition must dominate its uses; pass the value as a block argument on each way in"
    )
    return Problem(user, message, tuple(path))
