"""The words for what the inliner decides."""

from compilerlab.ir import opcodes as op
from compilerlab.ir.instructions import Instruction
from compilerlab.passes.inline import events
from compilerlab.passes.inline.events import Limit, Obstacle
from compilerlab.tracing import Event, Narrator, Sentence

REASONS = {
    Obstacle.FORBIDDEN: "it or this call is marked `noinline`, `optnone` or `naked`",
    Obstacle.REPLACEABLE: "the linker may replace it with another definition",
    Obstacle.VARIADIC: "it takes a varying number of arguments",
    Obstacle.OTHER_TYPE: "it is called with another type than its own",
    Obstacle.COPIES_ARGUMENT: "it gets its own copy of an argument",
    Obstacle.OTHER_TARGET: "it is compiled for other target features, or another processor, than the caller",
    Obstacle.NULL_IS_VALID: "it may use memory at address zero, and the caller may not",
    Obstacle.BUNDLE: "the call has an operand bundle",
    Obstacle.LABEL_TAKEN: "a block of it has its address taken",
    Obstacle.RETURNS_TWICE: "it calls something that can return twice, as `setjmp` does, and the caller's variables "
    "are not ready for that",
    Obstacle.OWN_FRAME: "it needs a frame of its own, as a coroutine or for its handlers to find",
    Obstacle.MUST_TAIL: "this call, or one in it, must be a tail call",
    Obstacle.DYNAMIC_STACK: "it grows the stack as it runs, and only its return gives that back",
    Obstacle.NESTED_FUNCLETS: "funclets would have to be nested in each other",
    Obstacle.OTHER_PERSONALITY: "the caller has no matching way to handle exceptions",
    Obstacle.NESTED_HANDLERS: "its handlers would have to learn what the caller's catch",
    Obstacle.GENERIC: "it is generic, and imported types cannot be substituted",
    Obstacle.OTHER_FORM: "only one of it and the caller is marked `[ossa]`, so they count references in different ways",
    Obstacle.UNCHECKED: "Swift has yet to check how it or the caller initializes or moves a value, and must find "
    "that function as it was written",
    Obstacle.DYNAMIC_SELF: "it uses `Self`, which would mean something else in the caller",
    Obstacle.KEEPS_CLOSURE: "it lends out a closure that Swift will keep alive until the function returns, so in "
    "the caller what the closure captures would die later",
    Obstacle.CAPTURES_ACCESS: "a closure in it captures an `inout` argument, and raw SIL may not capture the "
    "caller's access to that",
    Obstacle.EXPORTED_BODY: "other modules may copy the caller's body, and they may not see this one's",
    Obstacle.OTHER_EXIT: "it can be left in a way that is neither a plain return nor a plain throw",
}
_LIMITS = {
    Limit.CALLEE: "it has {:,} instructions, and the limit for a callee is {:,}",
    Limit.CALLER: "the caller and its copies would come to {:,} instructions, and the limit is {:,}",
    Limit.DEPTH: "it would be a copy within a copy {:,} deep, and the limit is {:,}",
    Limit.FRAME: "copies would add {:,} bytes to the caller's frame, and the limit is {:,}",
    Limit.RECURSIVE_FRAME: "the caller is recursive, so the callee's frame of {:,} bytes would be paid for at every "
    "level, and could overflow the stack. The limit is {:,}",
}


def tell(event: Event, narrator: Narrator) -> None:
    match event:
        case events.Declined(call, obstacle):
            _decline(narrator, call, REASONS[obstacle])
        case events.Recursive(call):
            _decline(narrator, call, "it is recursive, and copying it again would never end")
        case events.OverLimit(call, limit, amount, most):
            _decline(narrator, call, _LIMITS[limit].format(amount, most))
        case events.NoLongerCalled(function):
            template = "{:v} is private, and has been inlined wherever it could be called. So it is left as it is."
            narrator.say(sentence := Sentence(template, function))
            for call in function.instructions():
                if call.opcode in op.CALLS:
                    narrator.decide(call, "kept", sentence)
        case events.BodyCopied(call, clones):
            callee, arguments = call.operands[0], [Sentence("{:v}", value) for value in call.arguments]
            template = "Copy the body of {:v}, with {} for its parameters." if arguments else "Copy the body of {:v}."
            narrator.say(Sentence(template, callee, arguments), call)
            for clone in clones:
                narrator.decide(clone, "added", Sentence("It is a copy from {:v}.", callee))
        case events.ArgumentHeld(holder) if holder.opcode is op.BEGIN_BORROW:
            template = "The callee was promised that {:v} would outlive the call. A borrow now makes that promise."
            narrator.tell("added", Sentence(template, holder.operands[0]), holder)
        case events.ArgumentHeld(holder):
            template = "The callee owned {:v} until the end of its parameter's scope. A lexical move keeps that so."
            narrator.tell("added", Sentence(template, holder.operands[0]), holder)
        case events.AccessMerged(inner, ends, address):
            template = "The caller has exclusive access to {:v} for the whole call, so the callee's own is not needed."
            narrator.tell("removed", Sentence(template, address), inner, *ends)
        case events.ResultHeld(holders):
            template = "Nothing looks at the result, so Swift would now drop it early. This keeps it alive as before."
            narrator.tell("added", Sentence(template), *holders)
        case events.BorrowsEnded(ends):
            narrator.tell("added", Sentence("The borrows end on each way out of the call."), *ends)
        case events.SlotHoisted(slot):
            narrator.say(Sentence("{:v} moves to the entry, so that a loop does not make it again.", slot), slot)
        case events.ExitConnected(exit, jump) if exit.opcode is op.RET:
            narrator.tell("changed", Sentence("A return becomes a jump to the code after the call."), jump, exit)
        case events.ExitConnected(exit, jump):
            narrator.tell("changed", Sentence("A throw becomes a jump to the handler."), jump, exit)
        case events.ThrowTraps(trap):
            narrator.tell("added", Sentence("This call has no edge for an error, so a throw becomes a trap."), trap)
        case events.CallUnderHandler(invoke):
            sentence = Sentence("This call is now under the caller's handler, so it needs an edge there.")
            narrator.tell("changed", sentence, invoke)
        case events.CallReplaced(call):
            narrator.tell("removed", Sentence("The copy of {:v} has taken the call's place.", call.operands[0]), call)
        case events.SeamsClosed(merged, unreachable):
            if unreachable:
                narrator.say(Sentence("No path reaches {} now, so that code goes.", unreachable))
            if merged:
                narrator.say(Sentence("Where a jump is the only way in, two blocks become one: {}.", merged))


def _decline(narrator: Narrator, call: Instruction, reason: str) -> None:
    narrator.tell("kept", Sentence("{:v} is not inlined: {}.", call.operands[0], reason), call)
