"""One version's dealings with the world: the references that it has been lent, and how it loses them."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from copy import copy
from typing import Any, NamedTuple

from compilerlab.checker.outside import Abandoned, Outside
from compilerlab.checker.unknowns import MAX_DEPTH, Unknown
from compilerlab.ir import opcodes as op
from compilerlab.ir import types as ir
from compilerlab.ir.arithmetic import bits_of
from compilerlab.ir.effects import is_removable, writes
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.runtime.faults import Fault, Unsupported
from compilerlab.runtime.heap import Birth
from compilerlab.runtime.machine import Machine
from compilerlab.runtime.surroundings import Surroundings
from compilerlab.runtime.values import EMPTY, Address, Ref, Uncounted, is_counted, references_in

PLENTY = 1000  # References that the world holds where an object is not to die.
MAX_STEPS = 2_000_000  # For a whole program. A function with parameters has many executions, and gets less.
_STRAY = "what a call autoreleased"
_WEAK_READS = (op.LOAD_WEAK, op.LOAD_WEAK_RETAINED, op.COPY_WEAK, op.MOVE_WEAK)


class Death(NamedTuple):
    """`clock` counts the looks at shared memory since the last call. It is -1 for a death during that call."""

    ref: Ref
    clock: int
    is_precise: bool = False
    is_knock_on: bool = False  # It was dropped by another's death.


class Side(Surroundings):
    def __init__(self, function: Function, outside: Outside) -> None:
        self.outside = outside
        self.machine = Machine(function.module, self, MAX_STEPS // (20 if function.parameters else 1))
        self.lent: dict[Ref, int] = {}  # What the world holds, other than in memory.
        self.pinned: frozenset[Ref] = frozenset()  # What the caller has promised to keep alive.
        self.shared_slots: dict[Ref, Hashable] = {}  # The slots that a callee has had, and a name for each.
        self.written: dict[Address, Any] = {}
        self.deaths: list[Death] = []
        self.precisely_released: list[Ref] = []
        self.found_dead: list[Ref] = []  # By a weak load.
        self.clock = self.generation = self.trips = 0
        self.has_guessed = False  # Whether the world has had a say since the last trip round a loop.

    def copy(self, outside: Outside) -> "Side":
        twin = copy(self)
        twin.outside, twin.machine, twin.lent = outside, self.machine.copy(), self.lent.copy()
        twin.machine.surroundings, twin.written = twin, self.written.copy()
        twin.deaths, twin.precisely_released, twin.found_dead = [], [], []
        return twin

    # Getting and losing references

    def receive(self, value: Any, *, owned: bool | None = None, in_memory: bool = False) -> None:
        """Count in a value from outside. With no convention to say if it is `owned`, go by the original."""
        heap, policy = self.machine.heap, self.outside.policy
        for reference in references_in(value):
            ref = reference.target if isinstance(reference, Uncounted) else reference
            given = policy.given.get(self.outside.origins[ref], 0) if owned is None else owned
            if ref not in heap.counts:
                heap.adopt(ref, Birth(self.machine.at))
                heap.add(ref, -1)
            if isinstance(reference, Uncounted):
                heap.unowned[ref], given, in_memory = PLENTY, 0, False
            # In a hostile world the one reference that we know of is the only one, if the object has such.
            is_alone = (given or in_memory) and self.outside.drops(ref, None)
            lent = PLENTY if policy.is_learning else 0 if is_alone else 1
            heap.add(ref, lent + given + in_memory)
            if lent:
                self.lent[ref] = self.lent.get(ref, 0) + lent

    def is_outside(self, base: Ref) -> bool:
        return base.kind in ("global", "memory") or base in self.outside.origins

    def _cells_outside(self) -> Iterator[tuple[dict[Hashable, Any], Hashable]]:
        for base, cells in self.machine.heap.cells.items():
            if cells and self.is_outside(base):
                yield from ((cells, cell) for cell in list(cells))

    def undergo_call(self, arguments: Sequence[Any], result: Any, owned: bool | None) -> None:
        """A callee may change any memory that it can see, so what was there is now simply held by the world."""
        machine, outside = self.machine, self.outside
        assert machine.request
        places = writes(machine.request.instruction)
        if not places:  # A count is in memory, so a call that writes none cannot drop a reference.
            self.receive(result, owned=owned)
            return
        for cells, cell in self._cells_outside():
            self.hold(cells.pop(cell))
        self._share_slots(arguments)
        if outside.policy.is_hostile:
            self._put_in_pool()
        kept = [ref for ref in references_in(result) if isinstance(ref, Ref) and ref in machine.heap.counts]
        for ref in kept:
            machine.heap.add(ref, 1)
        self.clock = -1
        self._let_go(None, arguments, only_arguments=places == {"args"})
        self.clock = self.generation = 0
        self.receive(result, owned=owned)
        for ref in kept:
            machine.heap.add(ref, -1)

    def _share_slots(self, arguments: Sequence[Any]) -> None:
        """What is in a slot is not known once a callee has had its address."""
        machine = self.machine
        for place, argument in enumerate(arguments):
            slot = argument.base if isinstance(argument, Address) else argument
            if isinstance(slot, Ref) and slot.kind == "slot":
                if any(True for value in machine.heap.cells[slot].values() for _ in references_in(value)):
                    raise Unsupported("a call that could replace a reference in its caller's frame", machine.at)
                machine.heap.cells[slot].clear()
                self.shared_slots = {**self.shared_slots, slot: (self.outside.made, place)}

    def _put_in_pool(self) -> None:
        """A callee may autorelease something. Its death at the pop gives the world another chance to let go."""
        machine = self.machine
        if len(machine.pools) > 1 and not any(ref.label == _STRAY for ref in machine.pools[-1]):
            stray = machine.heap.allocate("object", _STRAY, Birth(machine.at))
            self.outside.origins[stray] = None
            machine.pools[-1].append(stray)

    def hold(self, value: Any) -> None:
        for ref in references_in(value):
            if isinstance(ref, Ref):
                self.lent[ref] = self.lent.get(ref, 0) + 1

    def _let_go(self, cause: Ref | None, arguments: Sequence[Any] = (), only_arguments: bool = False) -> None:
        heap, outside = self.machine.heap, self.outside
        if not outside.policy.is_hostile:
            return
        in_memory = [(cells, cell) for cells, cell in self._cells_outside() if is_counted(cells[cell])]
        held = dict.fromkeys([*self.lent, *(cells[cell] for cells, cell in in_memory)])
        spared = self.pinned | {ref for ref in held if ref in heap.deaths and ref in heap.counts}  # Or dying already.
        spared |= {ref for ref in held if only_arguments and ref not in arguments}
        dropped = [ref for ref in held if ref not in spared and outside.drops(ref, cause)]
        for cells, cell in in_memory:
            if cells[cell] in dropped:
                self.hold(cells.pop(cell))
                self.generation += 1
        dead = []
        for ref in dropped:
            count = self.lent.pop(ref)
            if heap.counts.get(ref, 0) < count:
                raise Fault(
                    "double release", f"{ref} is released by its owner outside, but its count has been used up", ref
                )
            if ref not in outside.origins:  # It has a deinit of ours to run.
                self.machine.later(Machine.release, [ref] * count)
            elif not heap.add(ref, -count):
                dead.append(ref)
            if outside.note:
                why = f"The death of `{cause}`" if cause else f"`{self.machine.at!r}`"
                outside.note(f"{why} drops the references to `{ref}` that the function does not own.", ref)
        for ref in dead:  # A callee keeps its own arguments alive until it returns.
            self.deaths.append(Death(ref, 0 if ref in arguments else self.clock, False, cause is not None))
            self._bury(ref)
            heap.free(ref, self.machine.at)
        for ref in dead if cause or outside.policy.delicate else ():
            self._let_go(ref)

    def _bury(self, ref: Ref) -> None:
        for value in self.machine.heap.cells[ref].values():
            self.hold(value)
        self.machine.heap.cells[ref].clear()

    def balances(self) -> Counter[Ref]:
        """For each object, its count less every reference that is accounted for. Balanced code leaves none."""
        machine = self.machine
        balances = Counter(machine.heap.counts)
        balances.subtract(self.lent)
        balances.subtract(ref for pool in machine.pools for ref in pool)
        for base, cells in machine.heap.cells.items():
            values = cells.values() if base.kind != "slot" else ()
            balances.subtract(ref for value in values for ref in references_in(value) if isinstance(ref, Ref))
        return balances

    # What the machine asks

    def releasing(self, machine: Machine, ref: Ref) -> None:
        if _is_precise(machine.at):
            self.precisely_released.append(ref)

    def dying(self, machine: Machine, ref: Ref) -> None:
        if ref.kind == "object":
            self.deaths.append(Death(ref, self.clock, _is_precise(machine.at)))
        if ref in self.outside.origins:
            self._bury(ref)
            self._let_go(ref)

    def accessing(self, machine: Machine, address: Address, value: Any) -> None:
        held = machine.heap.peek(address)
        if value is EMPTY and isinstance(held, Uncounted):
            self.clock += 1
            self.found_dead += [held.target] * (held.target in machine.heap.deaths)
        if self.is_outside(address.base):
            self.clock += 1
            if value is not EMPTY:
                self.written[address] = value

    def unwritten(self, machine: Machine, address: Address) -> Any:
        base, at, outside = address.base, machine.at, self.outside
        if not at or not (self.is_outside(base) or base in self.shared_slots):
            return EMPTY
        type = _type_read_by(at)
        variable = machine.module.globals.get(base.label[1:]) if base.kind == "global" else None
        if variable and "constant" in variable.attrs:
            initial = variable.attrs.get("initial")
            name = f"the value of {address}"
            unknown = Ref("global", name) if ir.is_pointer(type) else Unknown(name)
            return initial if isinstance(initial, int) else unknown
        where = self.shared_slots.get(base, base), address.cell, address.path
        origin = base if base.kind == "global" else outside.origins.get(base), address.cell
        key = where, self.generation if ir.is_pointer(type) else 0
        value = outside.once(key, lambda: outside.make_up(type, f"*{address}", origin, [at], at))
        if is_counted(value) and value in machine.heap.deaths:
            raise Abandoned  # If memory had held that object, it could not have died.
        if is_counted(value) and at.opcode in _WEAK_READS:
            value = Uncounted("weak", value)
        self.receive(value, owned=False if base.kind == "slot" else None, in_memory=base.kind != "slot")
        machine.heap.poke(address, value)
        return value

    def compute(self, machine: Machine, instruction: Instruction, operands: Sequence[Any]) -> Any:
        depth = 1 + max((operand.depth for operand in operands if isinstance(operand, Unknown)), default=0)
        if depth > MAX_DEPTH:
            raise Unsupported(f"more than {MAX_DEPTH} operations in a row on an unknown number", instruction)
        if "pure" not in instruction.opcode.traits and not is_removable(instruction):
            return super().compute(machine, instruction, operands)
        name = ".".join(filter(None, [instruction.opcode.name, instruction.variant]))
        # What an imported instruction computes also depends on words that only its text has.
        text = (instruction.attrs.get("llvm", ""),) * (instruction.opcode is op.OTHER)
        term = Unknown(name, (*operands, *text), bits_of(instruction.type), depth)
        if not ir.is_pointer(instruction.type):
            return term
        value = self.outside.once(
            term, lambda: self.outside.make_up(instruction.type, name, name, [instruction], instruction)
        )
        if is_counted(value) and value not in machine.heap.births:
            self.receive(value)
        return value

    def choose_edge(self, machine: Machine, terminator: Instruction, operands: Sequence[Any]) -> int:
        outside, subject = self.outside, operands[0] if operands else None
        if terminator.opcode is op.CATCH_SWITCH:
            ways, self.has_guessed = len(terminator.successors), True
            return int(outside.once(("catch", ways), lambda: outside.choices.pick(ways)))
        if not isinstance(subject, Unknown):
            return super().choose_edge(machine, terminator, operands)
        if terminator.opcode is op.TRAP_IF:  # A run that traps has nothing more to show.
            return int(not outside.facts.setdefault(subject, False))
        self.has_guessed = True
        if terminator.opcode in (op.COND_BR, op.SELECT):
            return int(not outside.decide(subject))
        is_switch = terminator.opcode is op.SWITCH
        cases = operands[1:] if is_switch else range(1, len(terminator.successors))
        tests = (Unknown("cmp.eq", (subject, case), 1, subject.depth + 1) for case in cases)
        return next((index for index, test in enumerate(tests, 1) if outside.decide(test)), 0)

    def jumping(self, machine: Machine, terminator: Instruction, index: int) -> None:
        block = terminator.block
        if (block, terminator.successors[index].block) in self.outside.policy.code.loops(block.function):
            self._go_round()

    def entering(self, machine: Machine, function: Function) -> None:
        if self.has_guessed and any(getattr(frame, "function", None) is function for frame in machine.stack):
            self._go_round()

    def _go_round(self) -> None:
        """A trip round a loop counts only if the world had a say in it."""
        self.trips, self.has_guessed = self.trips + self.has_guessed, False
        if self.trips > self.outside.policy.trips:
            raise Abandoned


def _type_read_by(at: Instruction) -> ir.Type:
    addresses = (value.type for value in at.operands if isinstance(value.type, (ir.Pointer, ir.Address)))
    return at.type if at.opcode is op.LOAD else ir.pointee(next(addresses, ir.PTR))


def _is_precise(at: Instruction | None) -> bool:
    return at is not None and at.opcode is op.RELEASE and "imprecise" not in at.attrs
