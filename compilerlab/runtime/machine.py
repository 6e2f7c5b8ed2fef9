"""The machine: a stack of frames over a heap, and the loop that runs it.

Nothing here recurses. A release that kills an object pushes the deinit's frame and the work that follows
it, so a long list can die without overflowing Python's stack, and a machine can be copied at any step.
The machine stops whenever it needs the outside world, to print or to call a function that is only declared.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from typing import Any, NamedTuple

from compilerlab.ir import opcodes as op
from compilerlab.ir import types as ir
from compilerlab.ir.arithmetic import Operation, operation_of
from compilerlab.ir.functions import Function, Module
from compilerlab.ir.instructions import Instruction
from compilerlab.limits import MAX_STEPS
from compilerlab.runtime.addresses import AddressSpace
from compilerlab.runtime.byte_store import ByteStore
from compilerlab.runtime.constants import variable_at
from compilerlab.runtime.faults import Fault, Unsupported
from compilerlab.runtime.frames import Frame
from compilerlab.runtime.heap import Allocation, Heap
from compilerlab.runtime.memory import Memory
from compilerlab.runtime.surroundings import Request, Surroundings
from compilerlab.runtime.terms import Term, is_poison
from compilerlab.runtime.values import EMPTY, POISON, UNDEF, Ref, Uncounted, Undefined, references_in, show

MAX_DEPTH = 50_000
MAX_CALLBACKS = 50  # Each is a call from the C library into the program, and does use Python's stack.

Action = Callable[..., Any]
# The package `operations` fills these in, with what each opcode does and what each function with a `builtin` does.
OPERATIONS: dict[op.Opcode, Action] = defaultdict(lambda: _unknown)
BUILTINS: dict[str, Action] = {}
# These take an undefined operand as it is. To give one to any other is a fault.
_TOLERANT = {opcode for opcode in op.OPCODES.values() if "pure" in opcode.traits} - {
    op.LOAD,
    op.ALLOC_STACK,
    op.EXTRACT,
}
_TOLERANT |= {op.STORE, op.RET, op.CALL, op.INVOKE, op.DEBUG, op.KEEP_RESULT, op.CLEANUP_PAD, op.CATCH_SWITCH, op.OTHER}


def runs(*opcodes: op.Opcode) -> Callable[[Action], Action]:
    """Make a function the meaning of some opcodes."""
    return _registering(OPERATIONS, opcodes)


def builtin(*names: str) -> Callable[[Action], Action]:
    return _registering(BUILTINS, names)


def _registering(table: dict[Any, Action], keys: Sequence[Any]) -> Callable[[Action], Action]:
    def register(action: Action) -> Action:
        table.update(dict.fromkeys(keys, action))
        return action

    return register


def _unknown(machine: "Machine", instruction: Instruction, *operands: Any) -> Any:
    if "symbolic" in instruction.opcode.traits or instruction.is_terminator:
        raise Unsupported(f"`{instruction.opcode}`", instruction)
    return machine.surroundings.compute(machine, instruction, operands)


class _Operations(dict[Instruction, Operation | None]):
    """What each instruction computes, worked out the first time that it runs."""

    def __missing__(self, instruction: Instruction) -> Operation | None:
        operation = self[instruction] = operation_of(instruction)
        return operation


class Task(NamedTuple):
    """Work that an instruction left, to be done once all that is above it on the stack has finished."""

    action: Callable[["Machine", Any], None]
    subject: Any
    at: Instruction | None


class Machine:
    def __init__(self, module: Module, surroundings: Surroundings, max_steps: int = MAX_STEPS) -> None:
        self.module = module
        self.surroundings = surroundings
        self.heap: Heap = Heap()
        self.memory: Memory = Memory(self)
        self.addresses = AddressSpace()
        self.operations = _Operations()
        self._callbacks = 0
        self.stack: list[Frame | Task] = []
        self.pools: tuple[list[Any], ...] = ([],)
        self.at: Instruction | None = None  # The instruction in progress.
        self.request: Request | None = None
        self.result: Any = None
        self.error: Any = None  # The error on its way to a handler, or with an empty stack, the one that left.
        self.executed: dict[op.Opcode, int] = defaultdict(int)  # A `Counter` is slower to add to.
        self.steps, self.max_steps = 0, max_steps
        self.watcher: Callable[[Frame | None], None] | None = None

    def copy(self) -> "Machine":
        twin = copy(self)
        twin.heap, twin.pools = self.heap.copy(), tuple(pool.copy() for pool in self.pools)
        twin.memory = Memory(twin)
        twin.stack = [item.copy(twin) if isinstance(item, Frame) else item for item in self.stack]
        return twin

    @property
    def frame(self) -> Frame:
        top = self.stack[-1]
        return top if isinstance(top, Frame) else next(f for f in reversed(self.stack) if isinstance(f, Frame))

    def advance(self) -> Request | None:
        """Run until the stack is empty or the outside world is needed."""
        stack, executed, watcher = self.stack, self.executed, self.watcher
        while stack and not self.request:
            top = stack[-1]
            if isinstance(top, Task):
                stack.pop()
                self.at = top.at
                top.action(self, top.subject)
                if watcher:
                    watcher(None)
                continue
            instruction = self.at = top.next
            assert instruction is not None
            top.next, values, opcode = instruction.next, top.values, instruction.opcode
            self.steps += 1
            if self.steps > self.max_steps:
                self.spend(0)
            executed[opcode] += 1
            operands = [values[operand] for operand in instruction.operands]
            if opcode not in _TOLERANT and Undefined in map(type, operands):
                for value, operand in zip(operands, instruction.operands, strict=True):
                    self.defined(value, operand.spelling)
            values[instruction] = OPERATIONS[opcode](self, instruction, *operands)
            if watcher:
                watcher(top)
        return self.request

    def perform(self, instruction: Instruction, operands: Sequence[Any]) -> Any:
        return OPERATIONS[instruction.opcode](self, instruction, *operands)

    def spend(self, steps: int) -> None:
        """Count the work of an instruction that does a lot of it."""
        self.steps += steps
        if self.steps > self.max_steps:
            raise Fault("limit", f"the program is still running after {self.max_steps:,} steps; does a loop never end?")

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Set the call in progress aside, so that the world can run a function before it answers."""
        if self._callbacks == MAX_CALLBACKS:
            raise Fault("limit", f"calls from the library into the program are nested more than {MAX_CALLBACKS} deep")
        saved, self.stack, self.request = (self.stack, self.request, self.at), [], None
        self._callbacks += 1
        yield
        self._callbacks -= 1
        self.stack, self.request, self.at = saved

    def explain(self, fault: Fault) -> Fault:
        """Add the places to a fault that was just raised."""
        fault.at = fault.at or self.at
        if fault.subject in self.heap.allocations:
            fault.made_at = self.heap.allocations[fault.subject].at
            fault.died_at = self.heap.deaths.get(fault.subject) or self.heap.out_of_scope.get(fault.subject)
        return fault

    # Acting on a value

    def defined(self, value: Any, name: str = "a value") -> Any:
        """The value, which the program is about to act on, once it is known not to be undefined."""
        if isinstance(value, Undefined):
            raise self.use_of(value, name)
        if isinstance(value, Term) and value.may_be_poison:
            self.surroundings.rule_out(self, is_poison(value), self.use_of(POISON, name))
        return value

    def use_of(self, value: Undefined, name: str) -> Fault:
        state = "is poison" if value.is_poison else "was never given a value"
        fault = Fault(value.kind, f"{name} {state}" + (f": {value.cause}" if value.cause else ""), value.subject)
        fault.arose_at = value.at
        return fault

    def holds(self, condition: Any) -> bool:
        return bool(condition) if isinstance(condition, int) else self.surroundings.decide(self, condition)

    def known(self, number: Any) -> int:
        """A number that the machine cannot go on without, such as a size."""
        return number if isinstance(number, int) else self.surroundings.pin_down(self, self.defined(number))

    # Control

    def function_at(self, pointer: object) -> Function | None:
        found = variable_at(self, pointer) if isinstance(pointer, Ref) else None
        return found if isinstance(found, Function) else None

    def defined_function(self, pointer: object) -> Function:
        """A function that the machine or the library calls by itself."""
        function = self.function_at(pointer)
        if function is None:
            raise Fault("bad access", f"{show(pointer)} is called, but it is no function")
        if function.is_declaration:
            raise Unsupported(f"{function.spelling} as a callback, since it is only declared", self.at)
        return function

    def enter(self, function: Function, arguments: Sequence[Any], call: Instruction | None = None) -> Frame:
        if len(self.stack) >= MAX_DEPTH:
            raise Fault("limit", f"calls are nested more than {MAX_DEPTH:,} deep; does a recursion never end?")
        if len(arguments) < len(function.parameters):
            raise Fault("bad access", f"{function.spelling} is called with too few arguments")
        self.surroundings.entering(self, function)
        self.stack.append(frame := Frame(self, function, list(arguments), call))
        return frame

    def take_edge(self, terminator: Instruction, index: int) -> None:
        """All the values are read before any is written, so that block arguments can swap."""
        self.surroundings.jumping(self, terminator, index)
        frame, (block, passed) = self.frame, terminator.successors[index]
        if passed:
            frame.values.update(zip(block.arguments, [frame.values[value] for value in passed], strict=True))
        frame.next = block.instructions.first

    def leave(self) -> Instruction | None:
        """Pop a frame, with its slots. Returns the call that was waiting for it."""
        frame = self.frame
        self.free_slots(0)
        self.stack.pop()
        return frame.call

    def new_slot(self, label: str, size: int | None) -> Ref:
        """Some bytes in the present frame."""
        slot = self.heap.allocate("slot", label, Allocation(self.at, size=size), ByteStore(UNDEF))
        self.frame.slots += (slot,)
        return slot

    def free_slots(self, keep: int) -> None:
        frame = self.frame
        for slot in frame.slots[keep:]:
            self.surroundings.forgetting(self, slot)
            self.heap.free(slot, self.at)
        frame.slots = frame.slots[:keep]

    def give(self, call: Instruction, result: Any) -> None:
        """Finish a call."""
        self.request, self.frame.values[call] = None, result
        for bundle in call.bundles:
            if bundle.tag in (op.RETAIN_RV.name, op.CLAIM_RV.name):
                self.at, handshake = call, op.OPCODES[bundle.tag]
                self.executed[handshake] += 1
                OPERATIONS[handshake](self, call, result)
        if call.successors:
            self.take_edge(call, 0)

    def unwind(self, call: Instruction | None, error: Any) -> None:
        """Finish a call with an error. A plain call has no cleanups, so the error passes through its frame."""
        self.request, self.error = None, error
        while call and call.opcode is not op.INVOKE:
            if isinstance(error, int) and not self.frame.function.type.throws:
                raise Fault("uncaught error", f"error {error} reaches a plain `call`, which has no edge for it")
            call = self.leave()
        if call:
            self.take_edge(call, 1)
        elif self.stack:
            raise Fault("uncaught error", f"error {show(error)} leaves a deinit")

    # Memory, for an instruction that does not say what type it reads or writes, and for a `World`'s functions

    def read(self, pointer: object, *, take: bool = False) -> Any:
        value = self.memory.load(pointer, self._type_at(pointer))
        if take:
            self.write(pointer, EMPTY)
        return value

    def write(self, pointer: object, value: Any) -> None:
        address = self.memory.address(pointer)
        type: ir.Type = ir.PTR
        if self.memory.holds_bytes(address) and isinstance(value, (int, float)):
            size = self.heap.allocations[address.base].size
            bits = 64 if size is None else 8 * max(1, min(8, size - address.cell))
            type = ir.Float(bits) if isinstance(value, float) else ir.Integer(bits)
        self.memory.store(address, UNDEF if value is EMPTY and self.memory.holds_bytes(address) else value, type)

    def _type_at(self, pointer: object) -> ir.Type:
        """That of the number that was written there, if one was."""
        base, offset, _ = self.memory.address(pointer)
        cells = self.heap.cells[base]
        if not isinstance(cells, ByteStore) or offset not in cells.sizes or not isinstance(cells[offset], (int, float)):
            return ir.PTR
        return (ir.Float if isinstance(cells[offset], float) else ir.Integer)(8 * cells.sizes[offset])

    # Counting

    def retain(self, ref: Any) -> Any:
        """Null, functions and other globals have no count."""
        if ref in self.heap.counts:
            self.heap.add(ref, 1)
        else:
            self.heap.touch(ref, "retained")
        return ref

    def release(self, ref: Any) -> None:
        heap = self.heap
        if ref not in heap.counts:
            heap.touch(ref, "released")
            return
        self.surroundings.releasing(self, ref)
        if heap.counts[ref] > 1:
            heap.add(ref, -1)
        elif ref in heap.deaths:
            raise Fault("double release", f"{ref} is released during its own deinit, once too often", ref)
        else:
            self._destroy(ref)

    def _destroy(self, ref: Ref) -> None:
        """The last count stays until the end, so that a deinit can retain and release `self` unharmed."""
        allocation, cells = self.heap.allocations[ref], self.heap.cells[ref]
        self.heap.deaths[ref] = self.at
        self.surroundings.dying(self, ref)
        self.later(Machine._free, [ref])
        if ref.kind == "closure":
            # Those held by address go last, as they do once the `closures` pass has moved them to the stack.
            owned = [n for n, convention in enumerate(allocation.conventions) if convention not in ("inout", "out")]
            owned.sort(key=lambda n: allocation.conventions[n] in ("in", "in_guaranteed"))
            self.destroy_values([*(cells[n] for n in owned), allocation.function])
        elif ref.kind != "object":
            self.destroy_values(list(cells.values()))
        elif deinit := self.function_at(allocation.function):
            if deinit.is_declaration:
                raise Unsupported(f"the deinit {deinit.spelling}, which is only declared", self.at)
            self.enter(deinit, [ref])

    def _free(self, ref: Ref) -> None:
        if self.heap.counts[ref] > 1:
            raise Fault("use after free", f"{ref} has died, but its deinit kept a strong reference to it", ref)
        self.heap.free(ref, self.at)

    def later(self, action: Callable[["Machine", Any], None], subjects: Sequence[Any]) -> None:
        """Do something for each subject in order, each after the deinits that the one before sets off."""
        self.stack += [Task(action, subject, self.at) for subject in reversed(subjects)]

    def copy_value(self, value: Any) -> Any:
        for reference in references_in(value):
            if isinstance(reference, Uncounted):
                self.count_unowned(reference, 1)
            else:
                self.retain(reference)
        return value

    def destroy_values(self, values: Sequence[Any]) -> None:
        references = [reference for value in values for reference in references_in(value)]
        for reference in references:
            if isinstance(reference, Uncounted):
                self.count_unowned(reference, -1)
        self.later(Machine.release, [reference for reference in references if isinstance(reference, Ref)])

    def count_unowned(self, reference: Uncounted | None, amount: int) -> None:
        if reference and reference.ownership == "unowned":
            target = reference.target
            count = self.heap.unowned[target] = self.heap.unowned.get(target, 0) + amount
            if count < 0:
                raise Fault("double release", f"an unowned reference to {target} is released twice", target)

    def drain(self, depth: int) -> None:
        """Pop the pools above the first `depth`, one object at a time, since a deinit may autorelease more."""
        if self.pools[-1]:
            self.later(Machine.drain, [depth])
            self.later(Machine.release, [self.pools[-1].pop()])
        elif len(self.pools) > max(depth, 1):
            self.pools = self.pools[:-1]
            if len(self.pools) > depth:
                self.later(Machine.drain, [depth])
