"""Could two pointers refer to the same object?

Alias analysis is asked first. Where it cannot tell, the optimizer goes further than would be safe for
ordinary memory: it takes two parameters, or the results of two calls, to be unrelated. They may well be
one object, but then each name came with a reference of its own, and the counts work out either way.
"""

from collections.abc import Callable
from functools import partial

from compilerlab.analysis.aliasing import Alias, Batch, alias, is_constant_variable, paired_inputs, points_to_constant
from compilerlab.analysis.pointers import derived_from, same_address
from compilerlab.analysis.recursion import Recursive, evaluate
from compilerlab.analysis.uses import is_a, is_parameter, is_phi, uses
from compilerlab.ir import opcodes as op
from compilerlab.ir.effects import is_call
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.types import is_pointer
from compilerlab.ir.values import Global, Value, is_constant
from compilerlab.memo import Memo
from compilerlab.passes.arc.roots import forwarded, operand_root, underlying_pointer

# Where Clang keeps classes, selectors' names and strings, none of which is ever freed.
_RUNTIME_SECTIONS = ("__message_refs", "__objc_classrefs", "__objc_superrefs", "__objc_methname", "__cstring")


def is_identified(value: Value) -> bool:
    """Whether the pointer has an origin of its own, and is not a copy of one that we may know already."""
    if not isinstance(value, Instruction):
        return is_constant(value) or is_parameter(value)
    if value.opcode is not op.LOAD:
        return value.opcode in (op.ALLOC_STACK, op.CALL, op.INVOKE) or "runtime" in value.opcode.traits
    variable = operand_root(value)
    if not isinstance(variable, Global) or isinstance(variable, Function):
        return False
    section = str(variable.attrs.get("section", ""))
    return (
        is_constant_variable(variable)
        or variable.name.startswith("\1l_objc_msgSend_fixup_")
        or any(name in section for name in _RUNTIME_SECTIONS)
    )


def is_distinct(value: Value) -> bool:
    """Whether it is a parameter or a call's own result. No two of those are related, whatever else is so."""
    if isinstance(value, Instruction) and is_call(value) and is_identified(value):
        return not (forwarded(value) or same_address(value) or derived_from(value))
    return is_parameter(value)


def is_stored(pointer: Value) -> bool:
    """Whether the pointer, or something made from it, is written to memory, where a load could find it."""
    pending, seen = [pointer], {pointer}
    while pending:
        value = pending.pop()
        for user, index in uses(value):
            if is_a(user, op.STORE):
                if index == 0:
                    return True
            elif isinstance(user, Instruction) and is_call(user) and not user.is_terminator:
                continue  # Even a retain, so that a store of its result goes unseen.
            elif is_a(value, op.CONVERT) and value.variant == "ptrtoint":
                return True  # As in LLVM, the number counts as stored only once something uses it.
            elif user not in seen:
                seen.add(user)
                pending.append(user)
    return False


def may_be_counted(value: Value) -> bool:
    """Whether the value could be an object on the heap (LLVM's "potential retainable object pointer")."""
    if not is_pointer(value.type) or is_constant(value) or is_a(value, op.ALLOC_STACK):
        return False
    if "not_object" in value.attrs or points_to_constant(value):
        return False
    return not (is_a(value, op.LOAD) and points_to_constant(value.operands[0]))


class Provenance:
    """Answers for one function. Like LLVM's, they are remembered even after the function has changed."""

    def __init__(self, function: Function) -> None:
        self.function = function
        self._answers: dict[tuple[Value, Value], bool] = {}
        self.underlying: Callable[[Value], Value] = underlying_pointer
        self.may_be_counted: Callable[[Value], bool] = may_be_counted
        self.is_distinct: Callable[[Value], bool] = is_distinct
        self.is_stored: Callable[[Value], bool] = is_stored
        self._alias: Callable[[Value, Value], Alias] = partial(alias, function=function)

    def memoized(self) -> "Provenance":
        """The same, but it remembers facts about single values too. A round of pairing changes few of those."""
        twin = Provenance(self.function)
        twin._answers = self._answers
        twin.underlying = Memo(underlying_pointer).__getitem__
        twin.may_be_counted = Memo(may_be_counted).__getitem__
        twin.is_distinct = Memo(is_distinct).__getitem__
        twin.begin_round()
        return twin

    def begin_round(self) -> None:
        """Forget what the last round may have changed."""
        self.is_stored = Memo(is_stored).__getitem__
        self._alias = Batch(self.function).ask

    def related(self, a: Value, b: Value) -> bool:
        a, b = self.underlying(a), self.underlying(b)
        answer = self._at_once(a, b)
        return evaluate(self._by_choices(a, b)) if answer is None else answer

    def _at_once(self, a: Value, b: Value) -> bool | None:
        """The answer, unless it takes more questions to find."""
        if a is b:
            return True
        answer = self._answers.get((a, b))
        if answer is None and (answer := self._by_rules(a, b)) is not None:
            self._answers[a, b] = answer
        return answer

    def _by_rules(self, a: Value, b: Value) -> bool | None:
        if self.is_distinct(a) and self.is_distinct(b):
            return False
        answer = self._alias(a, b)
        if answer is not Alias.MAY:
            return answer is Alias.MUST
        if is_a(b, op.LOAD) and is_identified(a):
            return self.is_stored(a)
        if is_a(a, op.LOAD) and is_identified(b):
            return self.is_stored(b)
        return False if is_identified(a) and is_identified(b) else None

    def _by_choices(self, a: Value, b: Value) -> Recursive[bool]:
        """Two values are related if any pair that they can really be is. Read the `yield` as a call."""
        self._answers[a, b] = True  # The cautious answer, should a loop bring the question back.
        choices = _choices(a, b)
        if choices is None:
            return True
        for x, y in choices:
            pair = self.underlying(x), self.underlying(y)
            answer = self._at_once(*pair)
            if answer is None:
                answer = yield self._by_choices(*pair)
            if answer:
                return True
        self._answers[a, b] = False
        return False


def _choices(a: Value, b: Value) -> list[tuple[Value, Value]] | None:
    """The pairs that two values can really be, if one is a block argument or a `select`."""
    for phi, other in ((a, b), (b, a)):
        if is_phi(phi):
            if is_phi(other) and other.block is phi.block:
                return paired_inputs(phi, other)
            return [(value, other) for _, value in phi.inputs()]
    for select, other in ((a, b), (b, a)):
        if is_a(select, op.SELECT):
            if is_a(other, op.SELECT) and other.operands[0] is select.operands[0]:
                return list(zip(select.operands[1:], other.operands[1:], strict=True))
            return [(arm, other) for arm in select.operands[1:]]
    return None
