"""Replaces a call with a copy of its callee.

The cloner does nearly all of it: parameters map to arguments, type parameters to the call's types, and
each location remembers the call. What is left is the edges. A `ret` becomes a jump to the code after the
call, and a `throw` a jump to the call's handler.
"""

from compilerlab.analysis.orders import unreachable_blocks
from compilerlab.errors import Location
from compilerlab.ir import opcodes as op
from compilerlab.ir.builder import Builder
from compilerlab.ir.cloner import Cloner
from compilerlab.ir.effects import promised
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Edge, Instruction, is_debug
from compilerlab.ir.results import callee_signature
from compilerlab.ir.surgery import as_type, erase_blocks, handler_body, jump_like, merge_into_predecessor, split_after
from compilerlab.ir.types import VOID, substitute
from compilerlab.ir.values import Argument, Constant, Literal, literal
from compilerlab.tracing import Narrator, Sentence

MAX_CALLEE = 200  # Instructions.
MAX_CALLER = 3000

_HANDSHAKES = (op.RETAIN_RV.name, op.CLAIM_RV.name)


class InlineCloner(Cloner):
    call: Instruction

    def remap_location(self, location: Location | None) -> Location | None:
        if location is None or self.call.location is None:
            return location or self.call.location
        return location._replace(inlined_at=self.remap_location(location.inlined_at))

    def post_process(self, original: Instruction, clone: Instruction) -> None:
        """LLVM's metadata speaks of the callee, and a tail call may not touch what is now its own frame."""
        tail = None if clone.opcode is op.CALL and not self.call.attrs.get("tail") else clone.attrs.get("tail")
        if clone.attrs.keys() & {"llvm", "debug_loc", "metadata", "tail"} or "debug_loc" in self.call.attrs:
            clone.set(debug_loc=self.call.attrs.get("debug_loc"), metadata=None, tail=tail)


def inline(function: Function, narrator: Narrator) -> None:
    # Each call remembers the functions that were inlined to make it, which is how recursion is noticed.
    pending: list[tuple[Instruction, tuple[Function, ...]]] = [(i, (function,)) for i in function.instructions()]
    pending.reverse()
    size = len(pending)
    while pending:
        call, inside = pending.pop()
        callee = call.operands[0] if call.opcode in (op.CALL, op.INVOKE) and call.placed else None
        if not isinstance(callee, Function) or callee.is_declaration:
            continue
        added = sum(len(block.instructions) for block in callee.blocks)
        reason = obstacle(call, callee)
        if callee in inside:
            reason = "it is recursive, and copying it again would never end"
        elif added > MAX_CALLEE or size + added > MAX_CALLER:
            reason = f"the limits are {MAX_CALLEE} instructions for a callee, and {MAX_CALLER:,} for the caller"
        if reason:
            narrator.tell("kept", Sentence("{:v} is not inlined: {}.", callee, reason), call)
            continue
        size += added
        clones = inline_call(call, InlineCloner(), narrator)
        pending += [(clone, (*inside, callee)) for clone in reversed(clones)]
        narrator.statistics["calls inlined"] += 1


def obstacle(call: Instruction, callee: Function) -> str:
    """Why inlining a call would be wrong, if it would. Most of these arise only in imported code."""
    body, caller = list(callee.instructions()), call.block.function
    has_pads = any(block.pad for block in callee.blocks)
    is_imported = "personality" in callee.attrs
    slots = [slot for slot in body if slot.opcode is op.ALLOC_STACK and "llvm" in slot.attrs]
    conditions = {
        "it is marked `noinline` or `optnone`": {"noinline", "optnone", "naked"} & {*callee.attrs},
        "the linker may replace it with another definition": "replaceable" in callee.attrs,
        "it takes a varying number of arguments": callee.type.variadic,
        "it is called with another type than its own": "recast" in call.attrs,
        "a block of it has its address taken": "labels_taken" in callee.attrs,
        "it gets its own copy of an argument": any(
            "not_object" in p.attrs and "byval" in p.attrs for p in callee.parameters
        ),
        "it must end in a tail call": any(i.attrs.get("tail") == "must" for i in (call, *body)),
        "it grows the stack by an amount that is not fixed": not all(map(_is_static, slots)),
        "funclets would have to be nested in each other": "funclets" in caller.attrs
        and (has_pads or call.opcode is op.INVOKE or any(bundle.tag == "funclet" for bundle in call.bundles)),
        "the call has an operand bundle": any(bundle.tag not in _HANDSHAKES for bundle in call.bundles),
        "the caller has no matching way to handle exceptions": has_pads
        and callee.attrs.get("personality") != caller.attrs.get("personality"),
        "its handlers would have to learn what the caller's catch": has_pads
        and is_imported
        and call.opcode is op.INVOKE,
    }
    return next((reason for reason, holds in conditions.items() if holds), "")


def inline_call(call: Instruction, cloner: InlineCloner, narrator: Narrator) -> list[Instruction]:
    """Returns the instructions that were copied."""
    callee, block, function = call.operands[0], call.block, call.block.function
    assert isinstance(callee, Function)
    cloner.call = call
    cloner.types.update(zip(callee.type.generics, call.types, strict=True))
    for parameter, argument in zip(callee.parameters, call.arguments, strict=True):
        cloner.values[parameter] = as_type(argument, substitute(parameter.type, cloner.types), call)
    after = split_after(call, f"after.{callee.name}")
    blocks = cloner.clone_blocks(callee.blocks, function, before=after)
    clones = [instruction for copy in blocks for instruction in copy.instructions]
    template = "Copy the body of {:v}, with {} for its parameters."
    narrator.say(Sentence(template, callee, [Sentence("{:v}", value) for value in call.arguments] or "nothing"), call)
    for clone in clones:
        narrator.decide(clone, "added", Sentence("It is a copy from {:v}.", callee))
    for clone in clones:
        if is_debug(clone):
            clone.erase()
        elif clone.block is blocks[0] and _is_static(clone):
            function.entry.insert(clone, function.entry.instructions.first)
            narrator.say(Sentence("{:v} moves to the entry, so that a loop does not make it again.", clone), clone)
    _prepare_continuation(call, after)
    call.erase()
    jump_like(call, block, Edge(blocks[0]))
    _connect_exits(call, callee, clones, after, narrator)
    if not after.branches or (call.successors and not call.successors[1].block.branches):
        erase_blocks(unreachable_blocks(function))
    for piece in (blocks[0], after):
        if piece.placed and len(piece.branches) == 1:
            merge_into_predecessor(piece)
    narrator.tell("removed", Sentence("The copy of {:v} has taken the call's place.", callee), call)
    return clones


def _is_static(slot: Instruction) -> bool:
    """Whether it is made once for each call, with a fixed size, and never freed early."""
    if slot.opcode is not op.ALLOC_STACK or slot.block.branches:
        return False
    is_freed = any(isinstance(user, Instruction) and user.opcode is op.DEALLOC_STACK for user in slot.users)
    follows_mark = any(i.opcode is op.STACK_SAVE for i in slot.block.instructions) and bool(slot.operands)
    return not is_freed and not follows_mark and all(isinstance(count, Literal) for count in slot.operands)


def _prepare_continuation(call: Instruction, after: Block) -> None:
    """The call's result becomes an argument of the block after it, and an attached handshake a plain call."""
    if call.successors:
        jump_like(call, after, call.successors[0])
    if call.type != VOID:
        result = after.add_argument(Argument(call.type, call.name))
        call.replace_uses(result)
        for bundle in call.bundles:
            Builder(after.start).emit(bundle.tag, result, name="")


def _connect_exits(
    call: Instruction, callee: Function, clones: list[Instruction], after: Block, narrator: Narrator
) -> None:
    unwind = call.successors[1] if call.successors else None
    throws = [clone for clone in clones if clone.opcode in (op.THROW, op.RESUME)]
    handler = unwind and Edge(
        handler_body(unwind.block) if throws and unwind.block.pad else unwind.block, unwind.arguments
    )
    for clone in clones:
        if clone.opcode is op.RET:
            edge = Edge(after, clone.operands)
            _replace(clone, edge, "A return becomes a jump to the code after the call.", narrator)
        elif clone in throws and unwind and handler:
            pad, (thrown,) = unwind.block.pad, clone.operands
            error = [thrown if thrown.type == pad.type else literal("undef", pad.type)] if pad else []
            edge = Edge(handler.block, (*handler.arguments, *error))
            _replace(clone, edge, "A throw becomes a jump to the handler.", narrator)
        elif clone.opcode is op.THROW and not clone.block.function.type.throws:
            builder = Builder(clone)
            builder.location = clone.location
            trap = builder.emit(op.TRAP_IF, True, cause="an error reaches a plain `call`, which has no edge for it")
            clone.update(opcode=op.UNREACHABLE, operands=())
            narrator.tell("added", Sentence("This call has no edge for an error, so a throw becomes a trap."), trap)
        elif unwind and _may_throw(clone, callee):
            rest = split_after(clone, f"{clone.block.name}.next")
            clone.update(opcode=op.INVOKE, successors=(Edge(rest), unwind))
            clone.set(tail=None)
            narrator.tell(
                "changed", Sentence("This call is now under the caller's handler, so it needs an edge there."), clone
            )


def _replace(exit: Instruction, edge: Edge, why: str, narrator: Narrator) -> None:
    exit.erase()
    narrator.tell("changed", Sentence(why), jump_like(exit, exit.block, edge), exit)


def _may_throw(call: Instruction, callee: Function) -> bool:
    """In a function marked `throws`, types say which calls can. In LLVM's, any can that does not deny it."""
    if call.opcode is not op.CALL or isinstance(call.operands[0], Constant):
        return False
    signature = callee_signature(call)
    if signature and signature.throws:
        return True
    is_mini = callee.type.throws or bool(callee.location and callee.location.source.is_mini)
    return not is_mini and not promised(call, "nounwind") and not promised(call, "intrinsic")
