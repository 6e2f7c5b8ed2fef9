"""Replaces one call with a copy of its callee.

The cloner does nearly all of it: parameters map to arguments, type parameters to the call's types, and
each location remembers the call. What is left is the edges. A `ret` becomes a jump to the code after the
call, and a `throw` a jump to the call's handler. In ownership form, what the parameters' conventions promised must
now be said by instructions.
"""

from typing import NamedTuple

from compilerlab.analysis.orders import reverse_postorder, unreachable_blocks
from compilerlab.errors import Location
from compilerlab.ir import opcodes as op
from compilerlab.ir.builder import Builder
from compilerlab.ir.cloner import Cloner
from compilerlab.ir.effects import promised
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Edge, Instruction, is_debug
from compilerlab.ir.ownership import Ownership, Role, ownership_of, uses_of
from compilerlab.ir.results import callee_signature
from compilerlab.ir.surgery import (
    argument_like,
    as_type,
    builder_like,
    erase_blocks,
    handler_body,
    jump_like,
    merge_into_predecessor,
    places_after,
    split_after,
)
from compilerlab.ir.types import VOID, is_named, substitute
from compilerlab.ir.values import Attributes, Constant, literal
from compilerlab.passes.inline import events, wording
from compilerlab.passes.inline.obstacles import is_static, is_variable
from compilerlab.tracing import Narrator, Report


class InlineCloner(Cloner):
    call: Instruction

    def remap_location(self, location: Location | None) -> Location | None:
        if location is None or self.call.location is None:
            return location or self.call.location
        return location._replace(inlined_at=self.remap_location(location.inlined_at))

    def post_process(self, original: Instruction, clone: Instruction) -> None:
        attrs = dict(_in_caller(clone.attrs, self.call))
        # A tail call may not touch its own frame, which is now the caller's too.
        if attrs.get("tail") is True and self.call.attrs.get("tail") is not True:
            del attrs["tail"]
        if attrs != clone.attrs:
            clone.update(attrs=attrs)


class Copy(NamedTuple):
    clones: list[Instruction]
    seams: list[Block]  # The copy's first block, and the one after the call.


def inline_call(call: Instruction, cloner: InlineCloner, narrator: Narrator) -> None:
    function, report = call.block.function, narrator.reporter(wording.tell)
    close_seams(function, copy_callee(call, cloner, report).seams, report)


def copy_callee(call: Instruction, cloner: InlineCloner, report: Report) -> Copy:
    callee, block, function = call.operands[0], call.block, call.block.function
    assert isinstance(callee, Function)
    cloner.call = call
    cloner.types.update(zip(callee.type.generics, call.types, strict=True))
    for parameter, argument in zip(callee.parameters, call.arguments, strict=True):
        cloner.values[parameter] = as_type(argument, substitute(parameter.type, cloner.types), call)
    if "ossa" in function.attrs:
        _hold_arguments(call, callee, cloner, report)
    after = split_after(call, "after" if "symbol" in callee.attrs else f"after.{callee.name}")
    blocks = cloner.clone_blocks(callee.blocks, function, before=after)
    for argument in (argument for copy in blocks for argument in copy.arguments):
        argument.attrs = _in_caller(argument.attrs, call)
    clones = [instruction for copy in blocks for instruction in copy.instructions]
    report(events.BodyCopied(call, clones))
    for record in filter(is_debug, clones):
        record.erase()
    _merge_accesses(callee, cloner, report)
    for slot in list(filter(is_static, blocks[0].instructions)):
        function.entry.insert(slot, function.entry.instructions.first)
        report(events.SlotHoisted(slot))
    _prepare_continuation(call, after)
    if "ossa" in function.attrs and after.arguments:
        _hold_ignored_result(call, after, report)
    call.erase()
    jump_like(call, block, Edge(blocks[0]))
    _connect_returns(clones, after, report)
    if call.successors:
        _connect_throws(clones, callee, call.successors[1], report)
    elif not function.type.throws or "nounwind" in call.attrs:
        _trap_throws(clones, report)
    report(events.CallReplaced(call))
    return Copy(clones, [blocks[0], after])


def _hold_arguments(call: Instruction, callee: Function, cloner: Cloner, report: Report) -> None:
    borrows = []
    for parameter in callee.parameters:
        kind = ownership_of(parameter)
        if kind in (Ownership.OWNED, Ownership.GUARANTEED):
            opcode = op.MOVE_VALUE if kind is Ownership.OWNED else op.BEGIN_BORROW
            builder = builder_like(call, call)
            holder = builder.emit(
                opcode, cloner.values[parameter], name=parameter.name, type=parameter.type, lexical=True
            )
            holder.set(variable=parameter.attrs.get("variable"))
            cloner.values[parameter] = holder
            report(events.ArgumentHeld(holder))
            if kind is Ownership.GUARANTEED:
                borrows.append(holder)
    if borrows:
        places = places_after(call)
        ends = [
            builder_like(call, place).emit(op.END_BORROW, borrow) for place in places for borrow in reversed(borrows)
        ]
        report(events.BorrowsEnded(ends))


def _merge_accesses(callee: Function, cloner: Cloner, report: Report) -> None:
    """An `inout` argument is an exclusive access that lasts the whole call. Raw SIL may not begin one inside it."""
    for parameter in callee.parameters:
        address = cloner.values[parameter]
        for user in parameter.users:
            if "begin_access" in user.attrs and not is_variable(address):
                inner = cloner.values[user]
                assert isinstance(inner, Instruction)
                ends = [use.user for use in uses_of(inner) if "end_access" in use.user.attrs]
                for end in ends:
                    end.erase()
                inner.replace_uses(address)
                inner.erase()
                report(events.AccessMerged(inner, ends, address))


def _hold_ignored_result(call: Instruction, after: Block, report: Report) -> None:
    """Once it sees that a copy is only destroyed, Swift deletes both even at -Onone, and a deinit runs sooner."""
    (result,) = after.arguments
    uses = uses_of(result)
    is_ignored = all(use.user.opcode is op.DESTROY_VALUE or use.role is Role.FORWARD for use in uses)
    if uses and is_ignored and ownership_of(result) is Ownership.OWNED:
        report(events.ResultHeld([builder_like(call, use.user).emit(op.KEEP_ALIVE, result) for use in uses]))


def close_seams(function: Function, seams: list[Block], report: Report) -> None:
    """Tidy up after any number of copies. From the top down, so that each instruction moves only once."""
    # A callee that never returns, or never throws, cuts code off. It must stay if its address may have been taken.
    unreachable = [] if "labels_taken" in function.attrs else unreachable_blocks(function)
    erase_blocks(unreachable)
    candidates = set(seams)
    merged = [block for block in reverse_postorder(function) if block in candidates and len(block.branches) == 1]
    for block in merged:
        merge_into_predecessor(block)
    report(events.SeamsClosed(merged, unreachable))


def _in_caller(attrs: Attributes, call: Instruction) -> Attributes:
    """LLVM's metadata speaks of the callee, and a debug location must be in the scope of its own function."""
    kept = {key: value for key, value in attrs.items() if key not in ("metadata", "debug_loc", "alias")}
    if "debug_loc" in call.attrs:
        kept["debug_loc"] = call.attrs["debug_loc"]
    return kept


def _prepare_continuation(call: Instruction, after: Block) -> None:
    """The call's result becomes an argument of the block after it, and an attached handshake a plain call."""
    if call.successors:
        jump_like(call, after, call.successors[0])
    if call.type != VOID:
        result = after.add_argument(argument_like(call))
        call.replace_uses(result)
        for bundle in call.bundles:
            Builder(after.start).emit(bundle.tag, result, name="")


def _connect_returns(clones: list[Instruction], after: Block, report: Report) -> None:
    for clone in clones:
        if clone.opcode is op.RET:
            _jump_instead(clone, Edge(after, clone.operands), report)


def _connect_throws(clones: list[Instruction], callee: Function, unwind: Edge, report: Report) -> None:
    """Whatever left the callee by an exception must now go to the call's handler."""
    throws = [clone for clone in clones if clone.opcode in (op.THROW, op.RESUME)]
    pad = unwind.block.pad
    handler = handler_body(unwind.block) if throws and pad else unwind.block  # A jump cannot go to a pad.
    for throw in throws:
        passed = unwind.arguments
        if pad:
            (error,) = throw.operands
            passed += (error if error.type == pad.type or is_named(pad.type) else literal("undef", pad.type),)
        _jump_instead(throw, Edge(handler, passed), report)
    for clone in reversed(clones):
        if _may_throw(clone, callee):
            rest = split_after(clone, f"{clone.block.name}.next")
            clone.update(opcode=op.INVOKE, successors=(Edge(rest), unwind))
            clone.set(tail=None)
            report(events.CallUnderHandler(clone))


def _trap_throws(clones: list[Instruction], report: Report) -> None:
    for clone in clones:
        if clone.opcode is op.THROW:
            trap = builder_like(clone, clone).emit(
                op.TRAP_IF, True, cause="an error reaches a plain `call`, which has no edge for it"
            )
            clone.update(opcode=op.UNREACHABLE, operands=())
            report(events.ThrowTraps(trap))


def _jump_instead(exit: Instruction, edge: Edge, report: Report) -> None:
    exit.erase()
    report(events.ExitConnected(exit, jump_like(exit, exit.block, edge)))


def _may_throw(call: Instruction, callee: Function) -> bool:
    """In a function whose type says `throws`, types say which calls can. Elsewhere any can that does not deny it."""
    if call.opcode is not op.CALL or isinstance(call.operands[0], Constant) or "nounwind" in call.attrs:
        return False
    signature = callee_signature(call)
    if signature and signature.throws:
        return True
    return not callee.type.throws and not promised(call, "nounwind") and not promised(call, "intrinsic")
