"""One version of the function: its machine, and the answers that the machine gets from the world."""

from collections.abc import Sequence
from copy import copy
from typing import Any, NamedTuple

from compilerlab.checker import events, opaque
from compilerlab.checker.accesses import any_of
from compilerlab.checker.calls import Rights
from compilerlab.checker.logic.labels import Input
from compilerlab.checker.loops import Loops
from compilerlab.checker.memory import WEAK_READS, SharedMemory
from compilerlab.checker.objects import Objects
from compilerlab.checker.outside import Abandoned, Outside
from compilerlab.checker.references import References
from compilerlab.checker.views import bytes_at
from compilerlab.ir import opcodes as op
from compilerlab.ir import types as ir
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.layout import numbers
from compilerlab.ir.values import Attributes
from compilerlab.runtime.byte_store import Bytes
from compilerlab.runtime.faults import Fault, Trap, Unsupported
from compilerlab.runtime.frames import Frame
from compilerlab.runtime.machine import Machine
from compilerlab.runtime.numbers import compute, select
from compilerlab.runtime.surroundings import Surroundings
from compilerlab.runtime.terms import Term
from compilerlab.runtime.values import EMPTY, POISON, Address, Marker, Ref, Uncounted, is_counted

MAX_STEPS = 2_000_000  # For a whole program. A function with parameters has many executions, and gets less.
_MOST_TRIED = 64  # Values of a size or an index that is not known.


class Volatile(NamedTuple):
    """An access that the world sees as it happens. A slot has no name that both versions share: its place is None."""

    verb: str
    place: Any
    type: ir.Type
    value: Any = None


class Side(Surroundings):
    follows_blocks = False

    def __init__(self, function: Function, outside: Outside, *, is_original: bool) -> None:
        self.function, self.outside, self.is_original = function, outside, is_original
        self.machine = Machine(function.module, self, MAX_STEPS // (20 if function.parameters else 1))
        self.objects, self.references, self.memory = Objects(self), References(self), SharedMemory(self)
        # A rewrite may move a test to the other end of a loop, so the new version gets more room.
        self.loops = Loops(outside.policy.trips if is_original else 2 * outside.policy.trips + 2)
        self.ending: Exception | None = None  # What has stopped it, other than a return.
        self.fields_written: dict[Address, ir.Type] = {}  # The world's typed places that it has stored to.
        self.handed: dict[Ref, Rights] = {}  # What the call that it waits at is given.
        self.objects_before_call = 0
        self.start_round()

    def start_round(self) -> None:
        self.volatile: tuple[Volatile, ...] = ()
        self._freezes = 0
        self.references.start_round()
        self.loops.start_round()

    def copy(self, outside: Outside) -> "Side":
        twin = copy(self)
        twin.outside, twin.machine, twin.loops = outside, self.machine.copy(), copy(self.loops)
        twin.machine.surroundings, twin.fields_written = twin, self.fields_written.copy()
        twin.objects, twin.references = self.objects.copy(twin), self.references.copy(twin)
        twin.memory = self.memory.copy(twin)
        return twin

    # Memory

    def bytes_at(self, machine: Machine, address: Address) -> Bytes:
        return bytes_at(self, address)

    def forgetting(self, machine: Machine, slot: Ref) -> None:
        if slot in self.memory.separate or slot in self.objects.escaped:
            self.memory.forget(slot)
            self.objects.escaped.pop(slot, None)

    def accessing(self, machine: Machine, address: Address, value: Any) -> None:
        if value is EMPTY:
            self.references.looking_at(machine.heap.peek(address))
        if self.objects.is_outside(address.base):
            self.references.clock += 1
            if value is not EMPTY and machine.at:
                if address not in self.fields_written and machine.heap.peek(address) is EMPTY:
                    self.references.overwritten += ((address, self.memory.pointer_version),)
                self.fields_written[address] = _type_accessed_by(machine.at)

    def unwritten(self, machine: Machine, address: Address) -> Any:
        if not machine.at or not self.objects.is_outside(address.base):
            return EMPTY
        value = self.worlds_value(address, _type_accessed_by(machine.at), machine.at)
        if is_counted(value) and value in machine.heap.deaths:
            raise Abandoned  # If memory had held that object, it could not have died.
        if is_counted(value) and machine.at.opcode in WEAK_READS:
            value = Uncounted("weak", value)
        self.references.receive(value, in_memory=True)
        machine.heap.poke(address, value)
        return value

    def worlds_value(self, address: Address, type: ir.Type, at: Instruction) -> Any:
        """What a typed place of the world's holds, until the function stores to it."""
        outside = self.outside
        origin = outside.origins.get(address.base, address.base), address.cell
        key = address, self.memory.pointer_version if ir.is_pointer(type) else 0
        return outside.once(key, lambda: outside.make_up(type, events.Place(address, at), origin, [at]))

    def loaded(self, machine: Machine, load: Instruction, pointer: Any, value: Any) -> Any:
        _refuse_threads(load)
        if "volatile" in load.attrs:
            self.volatile += (Volatile("reads", self._shared(pointer), load.type),)
            if self._shared(pointer):  # It may have changed since any earlier access.
                source, key = events.Place(pointer, load), ("volatile", len(self.volatile), load.type)
                value = self.outside.once(key, lambda: self.outside.make_up(load.type, source, load, [load]))
                self.references.receive(value)
        return self.as_promised(value, load.type, load.attrs)

    def stored(self, machine: Machine, store: Instruction, pointer: Any, value: Any) -> None:
        _refuse_threads(store)
        if "volatile" in store.attrs:
            self.volatile += (Volatile("writes", self._shared(pointer), store.operands[0].type, value),)

    def _shared(self, pointer: Any) -> Any:
        return pointer if self.objects.is_outside(self.machine.memory.address(pointer).base) else None

    def start_of(self, machine: Machine, ref: Ref) -> Any:
        return self.objects.start_of(ref)

    def pointer_at(self, machine: Machine, number: Any) -> Any:
        return self.objects.pointer_at(number)

    def may_coincide(self, machine: Machine, a: Address, b: Address) -> bool:
        return super().may_coincide(machine, a, b) or self.objects.may_coincide(a, b)

    def releasing(self, machine: Machine, ref: Ref) -> None:
        self.references.releasing(ref)

    def dying(self, machine: Machine, ref: Ref) -> None:
        self.references.dying(ref)

    # Numbers

    def decide(self, machine: Machine, condition: Term) -> bool:
        self.loops.has_guessed = True
        return self.outside.decide(condition)

    def rule_out(self, machine: Machine, condition: Term | int, fault: Fault) -> None:
        """Where the original is undefined nothing is asked of the new version, so those runs are left out."""
        if self.is_original and not isinstance(fault, Trap):
            if not self.outside.assume(condition, False):
                raise fault
        elif self.outside.can_happen(condition):
            raise fault

    def pin_down(self, machine: Machine, number: Any) -> int:
        """Each value is tried in turn, and -1 stands for the negative ones."""
        if self.decide(machine, compute("cmp.lt", number.bits, number, 0)):
            return -1
        for value in range(_MOST_TRIED):
            if self.decide(machine, compute("cmp.eq", number.bits, number, value)):
                return value
        raise Unsupported(f"with a size or an index that is not known, and may be {_MOST_TRIED} or more", machine.at)

    def as_promised(self, value: Any, type: ir.Type, attrs: Attributes) -> Any:
        """A value that breaks a promise made about it is poison. With `noundef`, the program is at fault at once."""
        bounds = numbers(attrs, "range")
        if bounds and isinstance(type, ir.Integer) and isinstance(value, (int, Term)):
            bits, ranges = type.bits, zip(bounds[::2], bounds[1::2], strict=False)
            tests = [compute("cmp.ult", bits, compute("sub", bits, value, low), high - low) for low, high in ranges]
            value = select(any_of(tests), value, POISON, bits)
        elif value is None and "nonnull" in attrs:
            value = POISON
        return self.machine.defined(value, "a value that is marked `noundef`") if "noundef" in attrs else value

    def arbitrary(self, machine: Machine, instruction: Instruction) -> Any:
        self._freezes += 1
        if self.is_original:
            self.outside.lasting["the original has had a free choice"] = True
        type = instruction.type
        bits = type.bits if isinstance(type, ir.Integer) else 8 * machine.memory.size_of(type)
        return self.outside.unknown(Input(f"freeze {self.outside.round}.{self._freezes}"), bits)

    def compute(self, machine: Machine, instruction: Instruction, operands: Sequence[Any]) -> Any:
        if instruction.opcode is not op.EXTRACT_AT or not isinstance(operands[0], Marker):
            return opaque.unmodelled_result(self, instruction, operands)
        # A part of an exception, which is for the world to make up.
        outside, key = self.outside, (operands[0], instruction.attrs.get("bytes"))
        source = events.Place(operands[0], instruction)
        value = outside.once(key, lambda: outside.make_up(instruction.type, source, key, [instruction]))
        if value not in machine.heap.allocations:
            self.references.receive(value)
        return value

    # Control

    def may_be_code(self, machine: Machine, pointer: Any) -> bool:
        return pointer in self.outside.origins

    def choose_edge(self, machine: Machine, terminator: Instruction, operands: Sequence[Any]) -> int:
        ways = range(len(terminator.successors))
        if terminator.opcode is op.CATCH_SWITCH:
            self.loops.has_guessed = True
            return self.outside.choose(("catches", len(ways)), ways)
        if not isinstance(operands[0], (int, Term)):
            return super().choose_edge(machine, terminator, operands)
        return next((case for case in ways[1:] if machine.holds(compute("cmp.eq", 64, operands[0], case))), 0)

    def jumping(self, machine: Machine, terminator: Instruction, index: int) -> None:
        code, (target, passed), frame = self.outside.policy.code, terminator.successors[index], machine.frame
        if (terminator.block, target) in code.loops(frame.function):
            live = [value for value in code.live(frame.function)[target.start] if value not in target.arguments]
            registers = frame, index, [frame.values[value] for value in (*passed, *live)]
            self.loops.watch(terminator, (registers, self.memory.log, len(self.volatile)), machine.heap)
            if target in code.walks(frame.function):
                self._note_nulls()
            self.loops.go_round()

    def entering(self, machine: Machine, function: Function) -> None:
        if any(isinstance(frame, Frame) and frame.function is function for frame in reversed(machine.stack)):
            self._note_nulls()
            self.loops.go_round()

    def _note_nulls(self) -> None:
        """The original settles how long a list is, and the new version only follows it."""
        if self.is_original:
            self.loops.note_nulls(self.outside.nulls_offered)


def _refuse_threads(access: Instruction) -> None:
    if "ordered" in access.attrs:
        raise Unsupported(f"`{access!r}` among other threads", access)


def _type_accessed_by(at: Instruction) -> ir.Type:
    if at.opcode in (op.LOAD, op.STORE):
        return at.type if at.opcode is op.LOAD else at.operands[0].type
    addresses = (value.type for value in at.operands if isinstance(value.type, (ir.Pointer, ir.Address)))
    return ir.pointee(next(addresses, ir.PTR))
