"""Whether an object could die inside a region, and whether anything would then miss it."""

from functools import cache

from compilerlab.analysis.calls import reachable_from
from compilerlab.analysis.dominators import Dominators
from compilerlab.analysis.orders import postorder
from compilerlab.analysis.uses import is_a, is_parameter
from compilerlab.ir import opcodes as op
from compilerlab.ir.effects import writes
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.opcodes import Kind
from compilerlab.ir.results import callee_signature
from compilerlab.ir.types import Integer, Unit
from compilerlab.ir.values import Argument, Global, Value, is_constant
from compilerlab.passes.arc.kinds import kind_of
from compilerlab.passes.arc.roots import operand_root, root_of
from compilerlab.passes.arc.weak import WEAK_CALLS
from compilerlab.passes.arc_plus.debts import Debts, choices
from compilerlab.passes.arc_plus.regions import Region, following
from compilerlab.tracing import Sentence

_NEARBY = 50


def _is_opaque(instruction: Instruction) -> bool:
    """LLVM also counts the weak calls and `pool_push`, though none of them can run a deinit."""
    is_mild = instruction.opcode in WEAK_CALLS or instruction.opcode is op.POOL_PUSH
    return kind_of(instruction) is Kind.OPAQUE and not is_mild and bool(writes(instruction))


def _known_callee(call: Instruction) -> Function | None:
    callee = call.operands[0] if call.opcode in op.CALLS else None
    return callee if isinstance(callee, Function) and callee.blocks and "replaceable" not in callee.attrs else None


class Dangers:
    def __init__(self, function: Function) -> None:
        self.debts, self._tree = Debts(function), Dominators(function)
        self._is_harmless, self._keepers = cache(self._never_releases), cache(self._find_keepers)

    def may_release(self, instruction: Instruction) -> bool:
        """Whether it could make some object die, or autorelease one."""
        if instruction.opcode is op.RELEASE:
            return not self.debts.after[instruction].get(operand_root(instruction))
        callee = _known_callee(instruction)
        return _is_opaque(instruction) and not (callee and self._is_harmless(callee))

    def _never_releases(self, callee: Function) -> bool:
        body = (instruction for function in reachable_from(callee) for instruction in function.instructions())
        return not any((_is_opaque(i) and not _known_callee(i)) or "runtime" in i.opcode.traits for i in body)

    def objection(self, root: Value, region: Region) -> Sentence | None:
        """Why the object needs the reference that the region holds, if it does."""
        inside, seen = set(region.inside), set[Instruction]()
        for danger in (instruction for instruction in region.inside if self._threatens(instruction, root)):
            if self._borrows_throughout(danger) and self._could_need(danger, root):
                return Sentence("{:at} may release {:v}, and needs it for as long as it runs", danger, root)
            queue = following(danger)
            for later in queue:
                if later in inside and self._could_need(later, root):
                    return Sentence("{:at} may release {:v}, and {:at} may need it afterwards", danger, root, later)
                if later not in inside and "imprecise" not in later.attrs:
                    return Sentence(
                        "{:at} may release {:v}, which must live until the precise {:at}", danger, root, later
                    )
                if later in inside and later not in seen:
                    seen.add(later)
                    queue += following(later)
        return None

    def defence(self, root: Value, region: Region) -> Sentence:
        """Why the object does not need it, given that there is no objection."""
        if not any(map(self.may_release, region.inside)):
            return Sentence("nothing between them can release an object")
        if any(self._threatens(instruction, root) for instruction in region.inside):
            return Sentence("{:v} is not needed after the first thing that may release it", root)
        return Sentence("another reference keeps {:v} alive all the way between them", root)

    def _threatens(self, instruction: Instruction, root: Value) -> bool:
        owed = self.debts.after[instruction]
        if owed.get(root, 0) >= 2:  # One of those is the region's own.
            return False
        is_own_release = instruction.opcode is op.RELEASE and operand_root(instruction) is root
        if not is_own_release and not self.may_release(instruction):
            return False
        keepers = self._keepers(root)
        return keepers is None or not all(keeper in owed for keeper in keepers)

    def _find_keepers(self, root: Value) -> list[Value] | None:
        """The other names that, if all are owned, keep the object alive. None if there is no such list."""
        keepers = []
        for source in postorder([root], lambda value: choices(value) if self._is_younger(value, root) else []):
            if is_constant(source) or _is_guaranteed(source) or (choices(source) and self._is_younger(source, root)):
                continue
            if self._is_younger(source, root):
                return None
            keepers.append(source)
        return keepers

    def _is_younger(self, value: Value, root: Value) -> bool:
        """Whether a loop could give the name to another object while `root` still has the old one."""
        if not isinstance(value, (Instruction, Argument)) or not isinstance(root, (Instruction, Argument)):
            return False
        if value.block is root.block:
            return value is root or isinstance(root, Argument)
        return not self._tree.dominates(value.block, root.block)

    def _borrows_throughout(self, instruction: Instruction) -> bool:
        """Objective-C's callees retain their own arguments. One that we can see, or that has conventions, may not."""
        signature = callee_signature(instruction) if instruction.opcode in op.CALLS else None
        if instruction.opcode not in op.CALLS:
            return instruction.opcode is not op.RELEASE
        is_closure = signature is not None and not isinstance(instruction.operands[0], Function)
        return bool(
            is_closure or _known_callee(instruction) or (signature and any(p.convention for p in signature.parameters))
        )

    def _could_need(self, instruction: Instruction, root: Value) -> bool:
        """Any pointer might be the same object, unless it has a reason of its own to be alive."""
        if instruction.opcode in (op.DEBUG, op.KEEP_RESULT, op.POOL_POP) or _compares_with_constant(instruction):
            return False
        if _known_callee(instruction) or (
            instruction.opcode is op.LOAD and not self._is_lasting(instruction.operands[0])
        ):
            return True
        pointers = {root_of(value) for value in instruction.used_values() if not _is_number(value)}
        return any(pointer is root or not self._is_alive_anyway(pointer, instruction) for pointer in pointers)

    def _is_lasting(self, pointer: Value) -> bool:
        return is_constant(pointer) or is_a(pointer, op.ALLOC_STACK)

    def _is_alive_anyway(self, pointer: Value, user: Instruction) -> bool:
        if self._is_lasting(pointer) or _is_guaranteed(pointer) or self.debts.owned_before(user, pointer):
            return True
        is_call = is_a(pointer, op.CALL) and not _known_callee(pointer)
        is_global = is_a(pointer, op.LOAD) and isinstance(pointer.operands[0], Global)
        earlier = user.prev
        for _ in range(_NEARBY if is_call or is_global else 0):  # It has only just been handed to us.
            if earlier is None or earlier is pointer or self.may_release(earlier):
                break
            earlier = earlier.prev
        return earlier is pointer and (is_call or is_global)


def _is_guaranteed(value: Value) -> bool:
    if not is_parameter(value):
        return False
    return value.block.function.type.parameters[value.block.arguments.index(value)].convention == "guaranteed"


def _is_number(value: Value) -> bool:
    return isinstance(value.type, (Integer, Unit))


def _compares_with_constant(instruction: Instruction) -> bool:
    return instruction.opcode is op.CMP and any(map(is_constant, instruction.operands))
