"""Can two pointers be the same address? The part of LLVM's basic alias analysis that needs no sizes.

Distinct objects never overlap, so the first move is to find the object behind each pointer. A block
argument or a `select` gives the answer that all of its inputs share. A question that leads back to
itself round a loop is assumed to be "no" until something disproves that.
"""

from collections.abc import Iterable
from typing import NamedTuple

from compilerlab.analysis import aliasing_events as events
from compilerlab.analysis.aliasing_events import Alias as Alias
from compilerlab.analysis.aliasing_events import Rule
from compilerlab.analysis.aliasing_wording import Wording
from compilerlab.analysis.captures import is_captured, is_local_object, known_extent, known_size
from compilerlab.analysis.pointers import (
    derived_from,
    follow,
    is_offset,
    only_input,
    same_address,
    underlying_object,
)
from compilerlab.analysis.recursion import Recursive, evaluate
from compilerlab.analysis.uses import is_a, is_parameter, is_phi
from compilerlab.errors import Error
from compilerlab.ir import opcodes as op
from compilerlab.ir.effects import is_call, promised
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import NULL, Argument, Constant, Global, Literal, Value
from compilerlab.tracing import Narrator, Report, ignore

# LLVM's budgets. Each one that runs out gives the cautious answer.
_MAX_DEPTH = 512
_MAX_BLOCKS = 32
_MAX_CONSTANT_SOURCES = 8


def alias(a: Value, b: Value, function: Function, narrator: Narrator | None = None) -> Alias:
    """Whether two pointers of a function are the same address. It does not compare two offsets from one pointer.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%p: ptr, %q: ptr) {\\n %slot = alloc_stack<i64>\\n ret\\n}")["f"]
    >>> p, q = f.parameters
    >>> alias(p, q, f).name, alias(p, f.entry.start, f).name
    ('MAY', 'NO')
    """
    if not isinstance(a, Value) or not isinstance(b, Value):
        raise Error("`alias` takes two values, such as `f.parameters[0]`; `alias_of` takes their names")
    return Batch(function, narrator.reporter(Wording().tell) if narrator else ignore).ask(a, b)


def is_undefined(value: Value) -> bool:
    return isinstance(value, Literal) and value.value in ("undef", "poison")


def is_constant_variable(value: Value) -> bool:
    return isinstance(value, Global) and "constant" in value.attrs


def points_to_constant(pointer: Value) -> bool:
    """Whether every object that the pointer may point into is a constant global."""
    pending, seen = [pointer], set()
    for budget in range(_MAX_CONSTANT_SOURCES, 0, -1):
        source = underlying_object(pending.pop())
        if source not in seen and not is_constant_variable(source):
            if is_a(source, op.SELECT):
                pending += source.operands[1:]
            elif is_phi(source) and len(inputs := source.inputs()) <= budget:
                pending += [value for _, value in inputs]
            else:
                return False
        seen.add(source)
        if not pending:
            return True
    return False


def paired_inputs(a: Argument, b: Argument) -> list[tuple[Value, Value]]:
    """What each edge passes for two arguments of one block."""
    return [(x, y) for (_, x), (_, y) in zip(a.inputs(), b.inputs(), strict=True)]


class _Pointer(NamedTuple):
    """What the rules need to know of one pointer."""

    value: Value  # Its original name, behind any casts.
    base: Value  # What it points into.
    is_in_object: bool  # Whether that is known to be an object of its own.
    has_sources: bool


class Batch:
    """Questions about a function that does not change between them, as with LLVM's `BatchAAResults`.

    `looped` is true once a block argument has been looked through. The two pointers may then come from
    different trips round a loop, so that even one instruction need not equal itself. Read each `yield`
    as a call: see `recursion.py`.
    """

    def __init__(self, function: Function, report: Report = ignore) -> None:
        self.function = function
        self.report = report
        self.pointers: dict[Value, _Pointer] = {}
        self.answers: dict[object, Alias] = {}
        self.assumed: dict[object, bool] = {}  # The open questions, and whether their "no" was relied on.

    def ask(self, a: Value, b: Value) -> Alias:
        self.answers.clear()  # They depend on which question came first, so each starts afresh.
        return evaluate(self.alias(a, b, False, 1))

    def alias(self, a: Value, b: Value, looped: bool, depth: int) -> Recursive[Alias]:
        first, second = self._look_at(a), self._look_at(b)
        a, b = first.value, second.value
        if is_undefined(a) or is_undefined(b):
            return self._answer(a, b, Alias.NO, Rule.UNDEFINED)
        if self._is_same(a, b, looped):
            return self._answer(a, b, Alias.MUST, Rule.SAME_VALUE)
        if rule := self._why_apart(first, second):
            return self._answer(a, b, Alias.NO, rule)
        if rule := self._why_apart(second, first):
            return self._answer(b, a, Alias.NO, rule)
        if not first.has_sources and not second.has_sources:
            return self._answer(a, b, Alias.MAY, Rule.NOTHING_KNOWN)
        if depth >= _MAX_DEPTH:
            return self._answer(a, b, Alias.MAY, Rule.TOO_DEEP)
        key = frozenset((a, b)), looped
        if key in self.assumed:
            self.assumed[key] = True
            return self._answer(a, b, Alias.NO, Rule.ASSUMED)
        if key not in self.answers:
            self.report(events.LookingAtSources(a, b))
            self.assumed[key], known = False, len(self.answers)
            answer = yield from self._by_sources(a, b, looped, depth + 1)
            if self.assumed.pop(key) and answer is not Alias.NO:
                answer = Alias.MAY
                for later in list(self.answers)[known:]:  # They may rest on the assumption.
                    if self.answers[later] is not Alias.MAY:
                        del self.answers[later]
            self.answers[key] = answer
        return self._answer(a, b, self.answers[key], Rule.BY_SOURCES)

    def _answer(self, a: Value, b: Value, answer: Alias, rule: Rule) -> Alias:
        if self.report is not ignore:  # The ARC optimizer asks many thousands of questions.
            self.report(events.Answered(a, b, answer, rule))
        return answer

    def _look_at(self, value: Value) -> _Pointer:
        if value not in self.pointers:
            original = follow(value, _another_name)
            base = underlying_object(original)
            self.pointers[value] = _Pointer(original, base, _is_object(base), _has_sources(original))
        pointer = self.pointers[value]
        if pointer.value is not value:
            self.report(events.AnotherName(value, pointer.value))
        return pointer

    def _is_same(self, a: Value, b: Value, looped: bool) -> bool:
        if a is not b or not looped or not isinstance(a, (Instruction, Argument)):
            return a is b
        return a.block is self.function.entry or not _may_repeat(a.block)

    def _why_apart(self, pointer: _Pointer, other: _Pointer) -> Rule | None:
        """Why `pointer` cannot point into the other's object, if it cannot. The caller tries both orders."""
        first, second = pointer.base, other.base
        if first is NULL and "null_pointer_is_valid" not in self.function.attrs:
            return Rule.NULL
        if not other.is_in_object:
            return None
        if (size := known_size(second)) is not None and size < known_extent(pointer.value):
            return Rule.TOO_SMALL
        if first is second:
            return None
        if pointer.is_in_object:
            return Rule.DISTINCT_OBJECTS
        if is_local_object(second) and is_parameter(first):
            return Rule.OLDER_THAN_LOCAL
        if is_local_object(second) and _comes_from_outside(first) and not is_captured(second):
            return Rule.NOT_CAPTURED
        return None

    def _by_sources(self, a: Value, b: Value, looped: bool, depth: int) -> Recursive[Alias]:
        if is_offset(a) and is_offset(b):
            bases = yield self.alias(underlying_object(a), underlying_object(b), looped, depth)
            return Alias.NO if bases is Alias.NO else Alias.MAY
        answer = Alias.MAY
        phi, other = (a, b) if is_phi(a) else (b, a)
        if is_phi(phi):
            answer = yield from self._by_inputs(phi, other, looped, depth)
        select, other = (a, b) if is_a(a, op.SELECT) else (b, a)
        if answer is Alias.MAY and is_a(select, op.SELECT):
            in_step = is_a(other, op.SELECT) and self._is_same(select.operands[0], other.operands[0], looped)
            arms = zip(select.operands[1:], other.operands[1:] if in_step else (other, other), strict=True)
            answer = yield from self._shared(arms, looped, depth)
        return answer

    def _by_inputs(self, phi: Argument, other: Value, looped: bool, depth: int) -> Recursive[Alias]:
        if not phi.block.branches:
            return Alias.NO
        if is_phi(other) and other.block is phi.block:
            return (yield from self._shared(paired_inputs(phi, other), looped, depth))
        inputs = [value for value in dict.fromkeys(value for _, value in phi.inputs()) if value is not phi]
        # An input that is an offset from the argument itself walks through one object.
        sources = [value for value in inputs if underlying_object(value) is not phi]
        nested = sum(map(is_phi, inputs))
        if not sources or nested > 1 or (nested and len(sources) > 1):
            return Alias.MAY
        answer = yield from self._shared([(source, other) for source in sources], True, depth)
        return Alias.MAY if len(sources) < len(inputs) and answer is Alias.MUST else answer

    def _shared(self, pairs: Iterable[tuple[Value, Value]], looped: bool, depth: int) -> Recursive[Alias]:
        answers: set[Alias] = set()
        for a, b in pairs:
            answers.add((yield self.alias(a, b, looped, depth)))
            if len(answers) > 1 or Alias.MAY in answers:
                return Alias.MAY
        return answers.pop()


def _has_sources(value: Value) -> bool:
    return is_phi(value) or is_a(value, op.SELECT) or is_offset(value)


def _another_name(value: Value) -> Value | None:
    if isinstance(value, Argument):
        return only_input(value)
    return derived_from(value) if is_a(value, op.CALL) and promised(value, "same_address") else same_address(value)


def _is_object(value: Value) -> bool:
    return is_local_object(value) or (isinstance(value, Global) and "alias" not in value.attrs)


def _comes_from_outside(value: Value) -> bool:
    """Whether the pointer can be a local object only if that object was captured."""
    if not isinstance(value, Instruction):
        return isinstance(value, Constant) and value.form == "inttoptr"
    if is_call(value):
        return derived_from(value) is None
    return value.opcode is op.LOAD or value.variant == "inttoptr"


def _may_repeat(block: Block) -> bool:
    pending, seen = block.successors, set()
    while pending:
        current = pending.pop()
        if current not in seen:
            seen.add(current)
            if current is block or len(seen) == _MAX_BLOCKS:
                return True
            pending += current.successors
    return False
