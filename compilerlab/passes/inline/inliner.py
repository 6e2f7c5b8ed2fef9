"""Chooses the calls to inline: every one that can be, until something would grow too large.

Callers go first, and the calls in each copy are tried in their turn. A private function that is then no longer
called is left alone, so a chain of them is copied once. LLVM goes the other way, callees first, and deletes
such a function. It also weighs what each copy would save, where this only counts instructions.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial

from compilerlab.analysis.calls import mentioned, reachable_from
from compilerlab.analysis.orders import postorder
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block, Function, Module
from compilerlab.ir.instructions import Instruction, is_debug
from compilerlab.passes.inline import events, wording
from compilerlab.passes.inline.copying import InlineCloner, close_seams, copy_callee
from compilerlab.passes.inline.events import Limit
from compilerlab.passes.inline.obstacles import first_obstacle, is_static
from compilerlab.tracing import Event, Narrator

LIMITS = {
    Limit.CALLEE: 200,  # Instructions.
    Limit.CALLER: 3000,
    Limit.DEPTH: 200,
    Limit.RECURSIVE_FRAME: 1024,  # Bytes, as in LLVM.
    Limit.FRAME: 65536,  # LLVM lets copies share their slots. Ours add up.
}


def inline(function: Function, narrator: Narrator) -> None:
    _inline_into(function, narrator, function in _recursive(reachable_from(function)))


def over_module(module: Module) -> Iterator[tuple[Function, Callable[[Function, Narrator], None]]]:
    order = postorder(module, mentioned)
    recursive = _recursive(order)
    were_used = {function for function in order if function.users}
    dead: set[Function] = set()
    for function in reversed(order):
        is_used = any(not isinstance(user, Instruction) or user.block.function not in dead for user in function.users)
        if "private" in function.attrs and function in were_used and not is_used:
            dead.add(function)
            yield function, _leave_alone
        else:
            yield function, partial(_inline_into, is_recursive=function in recursive)


def _leave_alone(function: Function, narrator: Narrator) -> None:
    narrator.reporter(wording.tell)(events.NoLongerCalled(function))


def _inline_into(function: Function, narrator: Narrator, is_recursive: bool) -> None:
    report, budget = narrator.reporter(wording.tell), _Budget(function, is_recursive)
    seams: list[Block] = []
    # Each call remembers the functions that were inlined to make it, which is how recursion is noticed.
    pending: list[tuple[Instruction, tuple[Function, ...]]] = [(i, (function,)) for i in function.instructions()]
    while pending:
        call, history = pending.pop()  # Last first: cutting a block at a call moves all that comes after it.
        callee = call.operands[0] if call.opcode in (op.CALL, op.INVOKE) else None
        if not isinstance(callee, Function) or callee.is_declaration:
            continue
        if refusal := _refusal(call, callee, history, budget):
            report(refusal)
            continue
        budget.spend(callee)
        copy = copy_callee(call, InlineCloner(), report)
        seams += copy.seams
        history += (callee,)
        pending += [(clone, history) for clone in copy.clones]
        narrator.statistics["calls inlined"] += 1
    if seams:
        close_seams(function, seams, report)


def _refusal(call: Instruction, callee: Function, history: tuple[Function, ...], budget: "_Budget") -> Event | None:
    if callee in history:
        return events.Recursive(call)
    for limit, amount in budget.after(callee, len(history)).items():
        if amount > LIMITS[limit]:
            return events.OverLimit(call, limit, amount, LIMITS[limit])
    obstacle = first_obstacle(call, callee)
    return events.Declined(call, obstacle) if obstacle else None


class _Budget:
    """How much one caller has grown."""

    def __init__(self, caller: Function, is_recursive: bool) -> None:
        self._is_recursive = is_recursive
        self._size, self._frame = _size(caller), 0
        self._size_of, self._frame_of = cache(_size), cache(_frame)

    def after(self, callee: Function, depth: int) -> dict[Limit, int]:
        """What each limited amount would be, with one more copy."""
        amounts = {}
        if "alwaysinline" not in callee.attrs:
            amounts[Limit.CALLEE] = self._size_of(callee)
        if self._is_recursive:
            amounts[Limit.RECURSIVE_FRAME] = self._frame_of(callee)
        amounts[Limit.FRAME] = self._frame + self._frame_of(callee)
        amounts[Limit.CALLER] = self._size + self._size_of(callee)
        amounts[Limit.DEPTH] = depth
        return amounts

    def spend(self, callee: Function) -> None:
        self._size += self._size_of(callee)
        self._frame += self._frame_of(callee)


def _size(function: Function) -> int:
    return sum(not is_debug(instruction) for instruction in function.instructions())


def _frame(function: Function) -> int:
    """The bytes that its fixed slots take, as far as they say."""
    sizes = (slot.attrs.get("size") for slot in function.entry.instructions if is_static(slot))
    return sum(size for size in sizes if isinstance(size, int))


def _recursive(order: list[Function]) -> set[Function]:
    """The functions that lie on a cycle of the call graph, given all in postorder. This is Kosaraju's algorithm."""
    callers = defaultdict(list)
    for caller in order:
        for callee in mentioned(caller):
            callers[callee].append(caller)
    unassigned, recursive = set(order), set[Function]()
    for root in reversed(order):
        if root in unassigned:
            component = postorder([root], lambda function: [f for f in callers[function] if f in unassigned])
            unassigned.difference_update(component)
            if len(component) > 1 or root in callers[root]:
                recursive.update(component)
    return recursive
