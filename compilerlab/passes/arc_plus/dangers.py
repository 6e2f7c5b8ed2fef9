"""Could an object be missed, if a region no longer held a reference to it?

Only if both of these happen, in this order:

1. A **threat**: an instruction that may release something, while no other reference protects the object.
2. A **need**: an instruction that may touch the object or something that it owns, or a precise release.
"""

from collections import deque

from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.types import Float, Integer, Unit
from compilerlab.ir.values import Global, Value, is_constant
from compilerlab.passes.arc.roots import operand_root, root_of
from compilerlab.passes.arc_plus import events
from compilerlab.passes.arc_plus.callees import Callees
from compilerlab.passes.arc_plus.calls import conventions, defined_callee
from compilerlab.passes.arc_plus.debts import Debts, Owed, minus_one
from compilerlab.passes.arc_plus.origins import Origins, is_lasting
from compilerlab.passes.arc_plus.regions import Region, following, just_before

_NO_POINTERS = (Integer, Float, Unit)


class Dangers:
    """The dangers to one object in one region."""

    def __init__(self, root: Value, region: Region, debts: Debts, origins: Origins, callees: Callees) -> None:
        self.root, self.region = root, region
        self.debts, self.origins, self.callees = debts, origins, callees
        self.owned = debts.without(root, region.inside)  # All but the region's own reference.

    def judge(self) -> events.Obstacle | events.Defence:
        """The first threat that has a need after it, or else why there is none."""
        threats = list(filter(self._is_threat, self.region.inside))
        if not threats:
            if any(map(self.callees.may_release, self.region.inside)):
                return events.OwnedAnyway()
            return events.NothingReleases()
        inside, seen = set(self.region.inside), set[Instruction]()
        for threat in threats:
            if self._needs_throughout(threat):
                return events.NeededDuring(threat)
            pending = deque(following(threat))
            while pending:
                later = pending.popleft()
                if later in seen:
                    continue
                seen.add(later)
                if later not in inside:  # It is one of the region's releases.
                    if "imprecise" not in later.attrs:
                        return events.PreciseRelease(threat, later)
                elif through := self._needed_through(later):
                    return events.NeededAfter(threat, later, through)
                else:
                    pending += following(later)
        return events.NotNeeded()

    def _is_threat(self, instruction: Instruction) -> bool:
        if not self.callees.may_release(instruction):
            return False
        owned = self.owned[instruction]
        if instruction.opcode is op.RELEASE and operand_root(instruction) in owned:
            return False  # It is not the last release of its object, so nothing dies.
        return not self._is_protected(self.root, owned)

    def _is_protected(self, root: Value, owned: Owed) -> bool:
        """Whether the object cannot die while the function owns these references."""
        if root in owned or is_lasting(root):
            return True
        sources = self.origins.sources(root)
        return sources is not None and all(source in owned or is_lasting(source) for source in sources)

    def _needs_throughout(self, threat: Instruction) -> bool:
        """Whether a threat could free the object and then miss it itself."""
        if threat.opcode is op.RELEASE:
            return False
        if _keeps_arguments_alive(threat):
            return self._lent_pointer(threat) is not None
        return self._needed_through(threat) is not None

    def _needed_through(self, instruction: Instruction) -> Value | None:
        """What the instruction could reach the object through: a pointer, or a callee whose body may do anything."""
        for pointer in _touched(instruction):
            if pointer is self.root or not self._is_alive_anyway(pointer, instruction):
                return pointer
        if instruction.opcode is op.LOAD and not is_lasting(operand_root(instruction)):
            return instruction  # It may read a pointer that only our object keeps alive.
        return defined_callee(instruction) or self._lent_pointer(instruction)

    def _lent_pointer(self, instruction: Instruction) -> Value | None:
        """A name of the object that the instruction may find in memory, as a block finds what it has captured."""
        if instruction.opcode in (op.CALL, op.INVOKE, op.RETAIN_BLOCK):
            return self.origins.lent_as(self.root)
        return None

    def _is_alive_anyway(self, pointer: Value, user: Instruction) -> bool:
        """Any pointer may be our object, or belong to it, unless it has a reason of its own to be alive."""
        if self._is_protected(pointer, minus_one(self.debts.before(user), self.root)):
            return True
        if not _arrives_alive(pointer) or self.origins.lent_as(self.root):
            return False
        for earlier in just_before(user):
            if earlier is pointer:
                return True
            if self.callees.may_release(earlier):
                break
        return False


def _touched(instruction: Instruction) -> list[Value]:
    """The roots of the pointers that must be alive for an instruction to run."""
    if instruction.opcode in (op.DEBUG, op.KEEP_RESULT, op.POOL_POP):
        return []
    if instruction.opcode is op.CMP and any(map(is_constant, instruction.operands)):
        return []  # A test for null does not look at the object.
    if instruction.opcode is op.STORE:
        return [root_of(instruction.operands[1])]  # Nor does writing its address down.
    return [root_of(value) for value in instruction.used_values() if not isinstance(value.type, _NO_POINTERS)]


def _keeps_arguments_alive(call: Instruction) -> bool:
    """A declared function does, by Objective-C's convention. A block, for one, does not retain itself."""
    if call.opcode not in op.CALLS or conventions(call):
        return False
    callee = call.operands[0]
    return isinstance(callee, Function) and callee.is_declaration


def _arrives_alive(pointer: Value) -> bool:
    """Whether the convention says that the object is alive at the moment that it gets this name."""
    if not isinstance(pointer, Instruction):
        return False
    if pointer.opcode is op.LOAD:
        return isinstance(pointer.operands[0], Global)
    return pointer.opcode in op.CALLS and not defined_callee(pointer)
