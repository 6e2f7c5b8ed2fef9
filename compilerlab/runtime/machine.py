"""The machine: a stack of frames over a heap, and the loop that runs it.

Nothing here recurses. A release that kills an object pushes the deinit's frame and the work that follows
it, so a long list can die without overflowing Python's stack, and a machine can be copied at any step.
The machine stops whenever it needs the outside world, to print or to call a function that is only declared.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from copy import copy
from typing import Any, NamedTuple

from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Function, Module
from compilerlab.ir.instructions import Instruction
from compilerlab.limits import MAX_STEPS
from compilerlab.runtime.faults import Fault, Unsupported
from compilerlab.runtime.frames import Frame, Registers
from compilerlab.runtime.heap import Heap
from compilerlab.runtime.surroundings import Request, Surroundings
from compilerlab.runtime.values import EMPTY, FRESH, UNDEF, Ref, Uncounted, references_in, show

MAX_DEPTH = 50_000

Operation = Callable[..., Any]
OPERATIONS: dict[op.Opcode, Operation] = defaultdict(lambda: _unknown)  # The package `operations` fills this in.
# These only hand a value on, which is legal even for `undef`.
_PASSING = {op.STORE, op.RET, op.SELECT, op.CAST, op.TUPLE, op.STRUCT, op.ENUM, op.CALL, op.INVOKE, op.DEBUG}
_PASSING |= {op.KEEP_RESULT, op.CLEANUP_PAD, op.CATCH_SWITCH, op.OTHER}


def runs(*opcodes: op.Opcode) -> Callable[[Operation], Operation]:
    """Make a function the meaning of some opcodes."""

    def register(operation: Operation) -> Operation:
        OPERATIONS.update(dict.fromkeys(opcodes, operation))
        return operation

    return register


def _unknown(machine: "Machine", instruction: Instruction, *operands: Any) -> Any:
    if "symbolic" in instruction.opcode.traits or instruction.is_terminator:
        raise Unsupported(f"`{instruction.opcode}`", instruction)
    return machine.surroundings.compute(machine, instruction, operands)


class Task(NamedTuple):
    """Work that an instruction left, to be done once all that is above it on the stack has finished."""

    action: Callable[["Machine", Any], None]
    subject: Any
    at: Instruction | None


class Machine:
    def __init__(self, module: Module, surroundings: Surroundings, max_steps: int = MAX_STEPS) -> None:
        self.module = module
        self.surroundings = surroundings
        self.heap = Heap()
        self.stack: list[Frame | Task] = []
        self.pools: tuple[list[Any], ...] = ([],)
        self.at: Instruction | None = None  # The instruction in progress.
        self.request: Request | None = None
        self.result: Any = None
        self.error: Any = None  # The error on its way to a handler, or with an empty stack, the one that left.
        self.executed: Counter[op.Opcode] = Counter()
        self.steps, self.max_steps = 0, max_steps
        self.watcher: Callable[[Frame | None], None] | None = None

    def copy(self) -> "Machine":
        twin = copy(self)
        twin.heap, twin.pools = self.heap.copy(), tuple(pool.copy() for pool in self.pools)
        twin.stack = [item.copy() if isinstance(item, Frame) else item for item in self.stack]
        return twin

    @property
    def frame(self) -> Frame:
        return next(item for item in reversed(self.stack) if isinstance(item, Frame))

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
                raise Fault(
                    "limit", f"the program is still running after {self.max_steps:,} steps; does a loop never end?"
                )
            executed[opcode] += 1
            operands = [values[operand] for operand in instruction.operands]
            if UNDEF in operands and opcode not in _PASSING:
                raise Fault(
                    "uninitialized", f"{instruction.operands[operands.index(UNDEF)].spelling} was never given a value"
                )
            values[instruction] = OPERATIONS[opcode](self, instruction, *operands)
            if watcher:
                watcher(top)
        return self.request

    def explain(self, fault: Fault) -> Fault:
        """Add the places to a fault that was just raised."""
        fault.at = fault.at or self.at
        if fault.subject in self.heap.births:
            fault.made_at, fault.died_at = self.heap.births[fault.subject].at, self.heap.deaths.get(fault.subject)
        return fault

    # Control

    def function_at(self, pointer: object) -> Function | None:
        if not isinstance(pointer, Ref) or pointer.kind != "global":
            return None
        found = self.module.globals.get(pointer.label[1:])
        return found if isinstance(found, Function) else None

    def enter(self, function: Function, arguments: Sequence[Any], call: Instruction | None = None) -> Frame:
        if len(self.stack) >= MAX_DEPTH:
            raise Fault("limit", f"calls are nested more than {MAX_DEPTH:,} deep; does a recursion never end?")
        if len(arguments) < len(function.parameters):
            raise Fault("bad access", f"{function.spelling} is called with too few arguments")
        self.surroundings.entering(self, function)
        self.stack.append(frame := Frame(function, Registers(zip(function.parameters, arguments, strict=False)), call))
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

    def free_slots(self, keep: int) -> None:
        frame = self.frame
        for slot in frame.slots[keep:]:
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

    # Memory

    def read(self, pointer: object, *, take: bool = False) -> Any:
        address = self.heap.address(pointer)
        self.surroundings.accessing(self, address, EMPTY)
        value = self.heap.peek(address)
        if value is EMPTY:
            value = self.surroundings.unwritten(self, address)
        if value is EMPTY or value is FRESH:
            raise Fault("uninitialized", f"{address} is read, but nothing has been written there", address.base)
        if take:
            self.write(address, EMPTY)
        return value

    def write(self, pointer: object, value: Any) -> None:
        address = self.heap.address(pointer)
        self.surroundings.accessing(self, address, value)
        self.heap.poke(address, value)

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
        birth, cells = self.heap.births[ref], self.heap.cells[ref]
        self.heap.deaths[ref] = self.at
        self.surroundings.dying(self, ref)
        self.later(Machine._free, [ref])
        if ref.kind == "closure":
            # Those held by address go last, as they do once the `closures` pass has moved them to the stack.
            owned = [n for n, convention in enumerate(birth.conventions) if convention not in ("inout", "out")]
            owned.sort(key=lambda n: birth.conventions[n] in ("in", "in_guaranteed"))
            self.destroy_values([*(cells[n] for n in owned), birth.function])
        elif ref.kind != "object":
            self.destroy_values(list(cells.values()))
        elif deinit := self.function_at(birth.function):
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
            self.later(Machine.drain, [depth] * (len(self.pools) > depth))
