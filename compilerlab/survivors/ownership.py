"""Follows each reference from the call that takes it to whatever gives it up.

LLVM asks only whether a retain and a release can both go. A reader first wants to know what the retain is for,
and that is decided by where its reference ends: in a release, in a variable, or with the caller.

References to one object are all alike, so which release ends which is a convention. Here, as with brackets, it is
the nearest. LLVM IR does not say which stores keep a reference. But if a path has no release for one, it must have
been handed on, and then the first store on that path has it, or else the caller.
"""

from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

from compilerlab.analysis.pointers import underlying_object
from compilerlab.analysis.uses import is_a, is_phi
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Edge, Instruction
from compilerlab.ir.values import NULL, Argument, Value
from compilerlab.passes.arc.attached import attached_bundle
from compilerlab.passes.arc.kinds import AUTORELEASES, RETAINS
from compilerlab.passes.arc.roots import is_null_or_undefined, operand_root, root_of

_DEEPEST = 6  # References to one object at once. A loop that only retains would go on for ever.
_MOST_VISITS = 4  # To each block, on average, by one reference.
_OWNING_FAMILIES = ("alloc", "copy", "init", "mutableCopy", "new")


class _Path(NamedTuple):
    block: Block
    names: frozenset[Value]  # The roots that are the object here.
    inner: int  # References that were taken later, and are still held.
    heir: Instruction | None  # Who has the reference, should no release come.


def counting_call(instruction: Instruction) -> str:
    """The name of the opcode that it costs at run time, if any. That may be a handshake attached to a call."""
    if "runtime" in instruction.opcode.traits:
        return instruction.opcode.name if op.is_counting(instruction.opcode) else ""
    bundle = attached_bundle(instruction)
    return bundle.tag if bundle and bundle.tag in op.OPCODES else ""


def taken_object(instruction: Instruction) -> Value | None:
    """The root to which a counting call takes a reference, if it takes one."""
    if instruction.opcode in RETAINS:
        return operand_root(instruction)
    return instruction if counting_call(instruction) in ("retain_rv", "retain_block", "load_weak_retained") else None


def family(call: Value) -> str:
    """The word of a message's name by which Objective-C knows that its sender owns the result."""
    name = str(call.attrs.get("selector", "")).lstrip("_")
    return next(
        (word for word in _OWNING_FAMILIES if name.startswith(word) and not name[len(word) :][:1].islower()), ""
    )


def origins(value: Value) -> list[Value]:
    """The roots that a value may be, seen through block arguments and selects."""
    found, seen, pending = [], set(), [value]
    while pending:
        root = root_of(pending.pop())
        if root not in seen:
            seen.add(root)
            if is_phi(root):
                pending += [passed for _, passed in reversed(root.inputs())]
            elif is_a(root, op.SELECT):
                pending += root.operands[:0:-1]
            elif not is_null_or_undefined(root):
                found.append(root)
    return found


def overwriter(load: Instruction) -> Instruction | None:
    """The store that follows a load of the same address, as in every assignment to a strong variable."""
    following = load.next if load.opcode is op.LOAD else None
    while following and not is_a(following, op.RELEASE, *op.CALLS):
        if following.opcode is op.STORE and following.operands[1] is load.operands[0]:
            return following
        following = following.next
    return None


class Ownership:
    def __init__(self, function: Function, returned: list[Instruction]) -> None:
        """`returned` are the retains that are known to be for a `return`. Each stands for its own end."""
        # For each call that takes a reference: the releases, autoreleases, stores, calls and returns that end it.
        self.ends: dict[Instruction, list[Instruction]] = {}
        self.takers: dict[Instruction, list[Instruction]] = defaultdict(list)  # The same, the other way round.
        # Retains whose purpose is plain. They and their stores are left out of the search for other partners.
        stored = _stored_retains(function)
        self.dedicated = stored | {retain: retain for retain in returned}
        self.ends |= {retain: [end] for retain, end in self.dedicated.items()}
        settled = {*self.dedicated, *stored.values()}
        self._steps = {
            block: [step for i in block.instructions if i not in settled and (step := _step(i))]
            for block in function.blocks
        }
        for block, steps in self._steps.items():
            for index, (instruction, root) in enumerate(steps):
                if taken_object(instruction):
                    self.ends[instruction] = self._follow(block, index + 1, root)
                    for end in self.ends[instruction]:
                        self.takers[end].append(instruction)

    def _follow(self, block: Block, start: int, root: Value) -> list[Instruction]:
        ends: dict[Instruction, None] = {}
        pending, seen = [(_Path(block, frozenset({root}), 0, None), start)], set[_Path]()
        while pending and len(seen) < _MOST_VISITS * len(self._steps) + 100:
            path, end = self._through_block(*pending.pop())
            terminator = path.block.terminator
            assert terminator
            if end is None and (terminator.opcode is op.RET or not path.names):
                end = path.heir
            if end:
                ends[end] = None
            elif path.names and path.inner < _DEEPEST:
                for edge in _edges_with_object(terminator, path.names):
                    following = path._replace(block=edge.block, names=_names_after(edge, path.names))
                    if following not in seen:
                        seen.add(following)
                        pending.append((following, 0))
        return list(ends)

    def _through_block(self, path: _Path, start: int) -> tuple[_Path, Instruction | None]:
        """The path at the end of its block, and the call that ended the reference if one did."""
        block, names, inner, heir = path
        for instruction, root in self._steps[block][start:]:
            if instruction.opcode is op.SELECT:
                if any(root_of(arm) in names for arm in instruction.operands[1:]):
                    names |= {instruction}
            elif root not in names:
                continue
            elif instruction.opcode in RETAINS:
                inner += 1
            elif instruction.opcode in (op.RELEASE, *AUTORELEASES):
                if inner == 0:
                    return path, instruction
                inner -= 1
            elif heir is None:
                heir = instruction
        return _Path(block, names, inner, heir), None


def _stored_retains(function: Function) -> dict[Instruction, Instruction]:
    """An assignment retains, stores, and releases the old value. A block's capture is released when the block ends."""
    releases = (instruction for instruction in function.instructions() if instruction.opcode is op.RELEASE)
    loads = (root for release in releases for root in origins(release.operands[0]) if is_a(root, op.LOAD))
    owning = {load.operands[0] for load in loads}
    found = {}
    for block in function.blocks:
        # The optimizer may have moved the retain below its store, but not past anything that may release.
        for _, run in groupby(block.instructions, lambda i: i.opcode is op.RELEASE or i.opcode in op.CALLS):
            instructions = list(run)
            retains = [instruction for instruction in instructions if instruction.opcode is op.RETAIN]
            for store in reversed(instructions):
                if store.opcode is op.STORE and store.operands[1] in owning:
                    own = [retain for retain in retains if operand_root(retain) is operand_root(store)]
                    if own:
                        found[own[-1]] = store
                        retains.remove(own[-1])
    return found


def _step(instruction: Instruction) -> tuple[Instruction, Value] | None:
    """If the instruction can matter to a reference: itself, and the root that it is about."""
    if root := taken_object(instruction):
        return instruction, root
    opcode = instruction.opcode
    if opcode is op.SELECT:
        return instruction, instruction
    if opcode in (op.RELEASE, *AUTORELEASES) or (opcode is op.RET and instruction.operands):
        return instruction, operand_root(instruction)
    if opcode is op.STORE and not _only_lends(instruction):
        return instruction, operand_root(instruction)
    if opcode in op.CALLS and family(instruction) == "init":  # An initializer takes over its receiver.
        return instruction, root_of(instruction.arguments[0])
    return None


def _only_lends(store: Instruction) -> bool:
    """Clang gathers the items of `@[...]` and `@{...}`, and the receiver for `super`, in memory that owns nothing."""
    slot = underlying_object(store.operands[1])
    return is_a(slot, op.ALLOC_STACK) and slot.name.startswith(("objects", "keys", "objc_super", "tmp"))


def _edges_with_object(terminator: Instruction, names: frozenset[Value]) -> tuple[Edge, ...]:
    """Where a test has shown that the pointer is null, there is no reference to follow."""
    test = terminator.operands[0] if terminator.opcode is op.COND_BR else None
    if is_a(test, op.CMP) and test.operands[1] is NULL and operand_root(test) in names:
        return (terminator.successors[1 if test.variant == "eq" else 0],)
    return terminator.successors


def _names_after(edge: Edge, names: frozenset[Value]) -> frozenset[Value]:
    """When a loop comes round to the block that defines a name, the name is about to mean another object."""
    passed = zip(edge.block.arguments, edge.arguments, strict=True)
    kept = {name for name in names if not isinstance(name, Instruction | Argument) or name.block is not edge.block}
    return frozenset(kept | {argument for argument, value in passed if root_of(value) in names})
