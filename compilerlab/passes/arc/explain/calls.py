"""The steps of the phases that look at one or two calls: single calls, weak references and returned values."""

from compilerlab.ir.effects import is_call
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Attribute, Literal, Value
from compilerlab.passes.arc import events
from compilerlab.passes.arc.explain.reasons import reason
from compilerlab.passes.arc.roots import is_null_or_undefined, operand_root
from compilerlab.tracing import Event, Narrator, Sentence

_MARKS: dict[tuple[str, Attribute | None], str] = {
    ("tail", True): "needs nothing on this function's stack, so it is marked `tail`",
    ("tail", None): "could pass for half of a handshake as a tail call, so it loses that mark",
    ("nounwind", True): "never throws, so it is marked `nounwind`",
}


def tell_call(event: Event, narrator: Narrator) -> None:
    def tell(fate: str, sentence: Sentence, *calls: Instruction, added: Instruction | None = None) -> None:
        narrator.say(sentence, calls[0], _subject(calls[0]))
        for call in calls:
            narrator.decide(call, fate, sentence)
        if added:
            narrator.decide(added, "added", sentence)

    match event:
        case events.PassBegan():
            narrator.say(Sentence("First each runtime call is looked at by itself."))
        case events.StandInAdded(stand_in, call):
            template = "{} has a handshake attached. Until the pass ends, {} stands in for it."
            tell("added", Sentence(template, call, stand_in), stand_in)
        case events.StandInRemoved(stand_in, call):
            template = "{} was only a stand-in. The handshake stays attached to {}."
            tell("removed", Sentence(template, stand_in, call), stand_in)
        case events.BridgeDeleted(call):
            template = "{} mattered only to the front end's ownership rules. At run time it does nothing."
            tell("removed", Sentence(template, call), call)
        case events.InertOperand(call, operand) if isinstance(call.operands[0], Literal):
            tell("removed", Sentence("{} does nothing: there is no object.", call), call)
        case events.InertOperand(call, operand) if is_null_or_undefined(operand):
            tell("removed", Sentence("{} does nothing: its operand is really {:v}.", call, operand), call)
        case events.InertOperand(call, operand):
            template = "{} does nothing: {:v} can only be null, or an object that is never freed (an inert one)."
            tell("removed", Sentence(template, call, operand), call)
        case events.NullSlot(call, trap):
            template = "{} has no slot to work on, which is undefined behaviour. {} is LLVM's sign for “never runs”."
            tell("removed", Sentence(template, call, trap), call, added=trap)
        case events.ReleasedAtOnce(autorelease, release):
            template = "Nothing else uses {:v}, so it need not wait for the pool: {} becomes a `release`."
            tell("removed", Sentence(template, release.operands[0], autorelease), autorelease, added=release)
        case events.Marked(call, marks):
            reasons = ". It ".join(_MARKS[mark] for mark in marks.items())
            narrator.say(Sentence("{} {}.", call, reasons), call, _subject(call))
        case events.RetainRvDemoted(retain, root):
            if isinstance(root, Instruction) and is_call(root):
                fault = Sentence("This one is not right after {}", root)
            else:
                fault = Sentence("{:v} does not come straight from a call", root)
            template = (
                "A `retain_rv` works only right after the call that returns its operand. {}, so it is a plain `retain`."
            )
            tell("changed", Sentence(template, fault), retain)
        case events.AutoreleaseRvDemoted(autorelease, root):
            template = (
                "No `ret` names {:v}, so no caller will answer this `autorelease_rv`. It is a plain `autorelease`."
            )
            tell("changed", Sentence(template, root), autorelease)
        case events.HandshakeCancelled(callee_half, caller_half, release):
            template = "{} and {} are the two halves of one handshake, as inlining leaves them, so they cancel."
            sentence = Sentence(template, callee_half, caller_half)
            if release:
                sentence = Sentence("{} The caller did not want the object, so {} remains.", sentence, release)
            tell("removed", sentence, caller_half, callee_half, added=release)
        case events.TakenOffNullPaths(call, root, null_edges, copies):
            template = "{:v} is null on {}, where {} would do nothing. It moves up to the other ways in{}."
            sentence = Sentence(template, root, null_edges, call, Sentence(": {:at}", copies) if copies else "")
            tell("moved", sentence, call)
            for copy in copies:
                narrator.decide(copy, "added", sentence)
        case events.WeakLoadUnused(load):
            tell("removed", Sentence("Nothing uses the result of {}.", load), load)
        case events.WeakLoadForwarded(load, earlier, value, retain):
            sentence = Sentence("The slot has not changed since {}, so {} would only find {:v}.", earlier, load, value)
            if retain:
                sentence = Sentence("{} The load also retained, so {} takes its place.", sentence, retain)
            tell("removed", sentence, load, added=retain)
        case events.WeakLoadKept(load):
            narrator.say(Sentence("{} stays. {}", load, reason(event)), load, load.operands[0])
        case events.WeakSlotUnread(slot, writers):
            sentence = Sentence("Nothing ever reads the weak slot {:v}, so it goes, with {}.", slot, writers)
            tell("removed", sentence, *writers, slot)
        case events.ReturnPairDeleted(root, retain, autorelease):
            template = "{:v} comes from a call and is returned untouched, so {} and {} cancel."
            tell("removed", Sentence(template, root, retain, autorelease), retain, autorelease)
        case events.ReturnPairKept(root, retain, autorelease):
            narrator.say(reason(event), retain or autorelease, root)


def _subject(call: Instruction) -> Value | None:
    return operand_root(call) if call.operands and "runtime" in call.opcode.traits else None
