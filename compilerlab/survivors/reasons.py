"""What each counting call of a function is for, in the terms of the source."""

import re
from collections import defaultdict
from collections.abc import Mapping

from compilerlab.analysis.orders import postorder
from compilerlab.analysis.pointers import underlying_object
from compilerlab.analysis.uses import is_a, is_parameter
from compilerlab.errors import Location
from compilerlab.ir import opcodes as op
from compilerlab.ir.instructions import Instruction
from compilerlab.passes.arc import events
from compilerlab.passes.arc.kinds import AUTORELEASES
from compilerlab.passes.arc.roots import operand_root
from compilerlab.survivors.obstacles import capitalized, culprit, return_obstacle, why_not_removed
from compilerlab.survivors.ownership import Ownership, counting_call, family, origins, overwriter, taken_object
from compilerlab.survivors.phrases import Phrases, is_block
from compilerlab.survivors.report import Kind, Reason
from compilerlab.survivors.source_text import text_of
from compilerlab.tracing import Event, Verdict

# Functions that Clang writes. All their calls have one purpose.
_HELPERS = {
    r"__copy_helper_block_": "When a block like this one is copied to the heap, the copy must hold what it captures.",
    r"__destroy_helper_block_": "When a copy of a block like this one dies, it must let go of what it captured.",
    r"__Block_byref_object_copy_": "A `__block` variable moves to the heap when a block that uses it is copied.",
    r"__Block_byref_object_dispose_": "When a `__block` variable on the heap dies, it must let go of its object.",
    r".*\.cxx_destruct": "When an object dies, it must let go of what its instance variables hold.",
    r"__(copy|move)_(constructor|assignment)_[0-9]": "A struct that holds objects is copied or moved.",
    r"__destructor_[0-9]": "When a struct that holds objects dies, it must let go of them.",
}
_DESTRUCTOR = re.compile(r"_ZN.*D[012]Ev|\?\?1.*")
_ALWAYS = {
    "pool_push": "It opens the `@autoreleasepool`.",
    "pool_pop": "It closes the `@autoreleasepool`, and releases all that is in it.",
    "init_weak": "The runtime must know of each weak reference, to set it to nil when its object dies.",
    "store_weak": "The runtime must know what each weak reference points to, to set it to nil when that dies.",
    "copy_weak": "A weak reference is copied, and the runtime must know of the copy too.",
    "move_weak": "A weak reference moves, and the runtime must know where it now is.",
    "destroy_weak": "A weak reference ends here, and the runtime must forget it.",
    "load_weak": "The object of a weak reference may have died, so each read asks the runtime.",
    "load_weak_retained": "The object of a weak reference may have died, so each read asks the runtime and retains it.",
    "store_strong": "An assignment to a strong variable retains the new object and releases the old one.",
    "retain_block": "A block that is kept must first be copied to the heap, or retained if it is there already.",
    "retain_autorelease": "The object must outlive its variable, so it is retained and put in the autorelease pool.",
    "retain_autorelease_rv": "The object is returned, so it must stay alive until the caller has taken it.",
    "bridge": "It is a cast between ownership rules.",
}
_NEVER_RELEASED = "No release of it follows, so other code takes it over, as a cast or a consumed argument can."
_NEVER_RETURNS = "No path from here returns, so there is no release to remove it with."
_NO_VERDICT = "Our optimizer and this Clang's differ on this function, so we cannot say why the pair stays."


class Reasons:
    def __init__(self, say: Phrases, verdicts: Mapping[Instruction, list[Verdict]] | None) -> None:
        """`verdicts` are those of our `arc`. Without them, only what the code itself shows is said."""
        self.say, self.ownership = say, Ownership(say.function, _returned_parameters(say))
        self._events: dict[Instruction, list[Event]] = {}
        self._groups: dict[int, list[Instruction]] = defaultdict(list)  # The calls that share a judgement.
        for call, found in (verdicts or {}).items():
            kept = [verdict.event for verdict in found if verdict.fate == "kept" and verdict.event]
            if call.placed and kept:
                self._events[call] = kept
                self._groups[id(kept[0])].append(call)
        name = say.function.name.removeprefix("\1")
        self._purpose = next((text for pattern, text in _HELPERS.items() if re.match(pattern, name)), "")

    def reason(self, call: Instruction) -> Reason:
        name = counting_call(call)
        if self._purpose:
            return Reason(Kind.NEEDED, self._purpose)
        if name in _ALWAYS:
            return Reason(Kind.NEEDED, _ALWAYS[name])
        if name == "retain":
            return self._retain(call)
        if name == "release":
            return self._release(call)
        if name == "retain_rv":
            return self._result_taken(call)
        if name == "claim_rv":
            return Reason(Kind.CALL_RESULT, "Nothing keeps this result, so it is kept out of the autorelease pool.")
        if self._is_returned(call):
            return Reason(Kind.NEEDED, "It is returned, so it must stay alive until the caller has taken it.")
        return Reason(Kind.NEEDED, "It must outlive this function, so the autorelease pool takes the reference over.")

    def subject(self, call: Instruction) -> str:
        if "runtime" not in call.opcode.traits:
            return self.say.value(call)
        if self._purpose and not self.say.has_source:
            return ""
        if call.opcode.takes[:1] == ("addr",):
            slot = call.operands[1 if call.opcode is op.COPY_WEAK else 0]
            return self.say.slot(slot, call)
        if call.opcode in (op.POOL_PUSH, op.POOL_POP):
            return ""
        root = operand_root(call)
        is_untaken = call.opcode is op.RELEASE and not self.ownership.takers[call]
        if is_untaken and is_a(root, op.LOAD) and (store := overwriter(root)):
            return f"the old value of {self.say.slot(root.operands[0], store) or 'a variable'}"
        return self.say.value(root)

    def partners(self, call: Instruction) -> list[Instruction]:
        """A retain's releases, or the calls that took a release's reference. LLVM's own pairing comes first."""
        event = self._event(call)
        if isinstance(event, events.Judgement) and not isinstance(event, events.Unconfirmed):
            group = (other for other in self._groups[id(event)] if other not in self.ownership.dedicated)
            grouped = [other for other in group if other.opcode is not call.opcode]
            if grouped:
                return grouped
        if call.opcode is op.RELEASE:
            return self.ownership.takers[call]
        return [end for end in self.ownership.ends.get(call, []) if end.opcode is op.RELEASE]

    # Retains

    def _retain(self, retain: Instruction) -> Reason:
        releases = self.partners(retain)
        if not self._is_paired(retain) and (handover := self._handover(retain)):
            return Reason(Kind.NEEDED, handover)
        if not releases and not _may_return(retain):
            return Reason(Kind.NOT_REMOVED, _NEVER_RETURNS)
        if not releases:
            return Reason(Kind.NEEDED, _NEVER_RELEASED)
        text, event = f"{self._occasion(retain)} {self._until(retain, releases)}.", self._event(retain)
        cause = event.cause if isinstance(event, events.Unmatched) else None
        if isinstance(cause, events.Matched) and cause.call in self.ownership.dedicated:
            # LLVM gave this one's release to the retain for a store or a return, and judged that pair instead.
            return self._pair(releases[0], text)
        return self._pair(retain, text)

    def _is_paired(self, retain: Instruction) -> bool:
        """Whether LLVM found a release for it on every path."""
        event = self._event(retain)
        is_judged = isinstance(event, events.Judgement) and not isinstance(event, events.Unconfirmed)
        return is_judged and retain not in self.ownership.dedicated

    def _until(self, taker: Instruction, releases: list[Instruction]) -> str:
        start = self.say.place(taker)
        assert start
        ends = [_seen_from(start, place) for place in map(self.say.place, releases) if place]
        if all((end.source, end.line) == (start.source, start.line) for end in ends):
            is_variable = taken_object(taker) in self.say.variables  # In a loop's head, it lasts through the body.
            return "until a release on this line" if is_variable else "while this line uses it"
        if all(_is_earlier_in_statement(end, start) for end in ends):  # Clang puts a release where that begins.
            return "while this statement uses it"
        return f"until {self.say.lines_at(ends)}"

    def _occasion(self, retain: Instruction) -> str:
        if retain in self.say.entry_retains:
            return "ARC holds this parameter"
        place = self.say.place(retain)
        if place and place.source.is_compiled:
            text = text_of(place.source)
            if text.word(place.offset) == "for":
                return "The loop holds its collection"
            if text.code.startswith("@synchronized", place.offset):
                return "`@synchronized` holds its lock"
        return "ARC holds it"

    def _pair(self, call: Instruction, text: str) -> Reason:
        event = self._event(call)
        if event is None:
            return Reason(Kind.UNEXPLAINED, text, _NO_VERDICT)
        return Reason(Kind.NOT_REMOVED, text, why_not_removed(call, event, self.say), culprit(event, self.say))

    def _result_taken(self, call: Instruction) -> Reason:
        if handover := self._handover(call):
            kept = [event for event in self._events.get(call, []) if isinstance(event, events.ReturnPairKept)]
            return Reason(Kind.NEEDED, handover, return_obstacle(kept[0], self.say) if kept else "")
        releases = self.partners(call)
        until = f" {self._until(call, releases)}" if releases else ""
        return Reason(Kind.CALL_RESULT, f"ARC holds the result{until}. LLVM does not try to remove such a pair.")

    def _handover(self, taker: Instruction) -> str:
        """Who gets the reference, if on some path it is not released."""
        ends = self.ownership.ends[taker]
        heirs = [end for end in ends if end.opcode is not op.RELEASE]
        if not heirs:
            return ""
        sentence = self._heir(heirs[0])
        if releases := [end for end in ends if end.opcode is op.RELEASE]:
            sentence += f" On other paths it is released, on {self.say.lines(releases)}."
        return sentence

    def _heir(self, heir: Instruction) -> str:
        where = self.say.where(heir)
        if heir.opcode in (op.RET, op.RETAIN) or (heir.opcode in AUTORELEASES and self._is_returned(heir)):
            return "It is returned, so it must outlive this function."
        if heir.opcode in AUTORELEASES:
            return f"It must outlive this function, so it goes to the autorelease pool {where}."
        if heir.opcode is not op.STORE:
            return f"{capitalized(self.say.cite(heir))} takes the reference over, as every initializer does."
        if is_block(underlying_object(heir.operands[1])):
            return f"It is stored in the block {where}, which must hold what it captures."
        slot = self.say.slot(heir.operands[1], heir)
        return f"It is stored {f'in {slot} ' if slot else ''}{where}, and that keeps the reference."

    def _is_returned(self, autorelease: Instruction) -> bool:
        returned = (block.terminator for block in self.say.function.blocks)
        mine = set(origins(autorelease.operands[0]))
        return any(is_a(ret, op.RET) and ret.operands and mine & {*origins(ret.operands[0])} for ret in returned)

    # Releases

    def _release(self, release: Instruction) -> Reason:
        takers = self.partners(release)
        if retains := [taker for taker in takers if taker.opcode is op.RETAIN]:
            text = f"It balances the retain on {self.say.lines(takers)}."
            of_retain = self._retain(retains[0])
            if of_retain.kind is Kind.NEEDED:
                return Reason(Kind.NEEDED, f"{text} Other paths hand that reference on, but this one must give it up.")
            return of_retain._replace(text=text)
        if not takers:
            return Reason(Kind.NEEDED, self._owned(release))
        taker, lines = takers[0], self.say.lines(takers)
        if counting_call(taker) == "retain_rv":
            if self._handover(taker):
                return Reason(Kind.NEEDED, f"On this path nothing keeps the result that was taken on {lines}.")
            return Reason(Kind.CALL_RESULT, f"It lets go of the result that was taken on {lines}.")
        source = "copy of the block" if taker.opcode is op.RETAIN_BLOCK else "read of the weak reference"
        return Reason(Kind.NEEDED, f"It balances the {source} on {lines}.")

    def _owned(self, release: Instruction) -> str:
        """Why the function has a reference that no counting call took."""
        found = origins(release.operands[0])
        root = found[0] if found else None
        if is_a(root, op.LOAD):
            slot = underlying_object(root.operands[0])
            if store := overwriter(root):
                return f"The assignment on {self.say.lines([store])} replaces it, so the variable lets go of it."
            if is_block(slot):
                return "The block on the stack ends here, and lets go of what it captured."
            if _DESTRUCTOR.fullmatch(self.say.function.name) and slot is self.say.function.parameters[0]:
                return "When a C++ object dies, it must let go of what its members hold."
            if is_a(slot, op.ALLOC_STACK):
                return "The variable ends here, and lets go of its object."
        if is_a(root, *op.CALLS) and not counting_call(root):
            rule = f", as every `{family(root)}` method does" if family(root) else ""
            return f"{capitalized(self.say.cite(root))} gives this code a reference of its own{rule}, which ends here."
        if root is not None and is_parameter(root) and root not in map(operand_root, self.say.entry_retains):
            return "The caller hands this function a reference of its own, which it must give up."
        return "No retain here goes with it. It gives up a reference held elsewhere, as by a variable in memory."

    def _event(self, call: Instruction) -> Event | None:
        return self._events[call][0] if call in self._events else None


def _seen_from(viewer: Location, place: Location) -> Location:
    """A place in code that was inlined into the viewer's is seen as the call of that code."""
    seen: Location | None = place
    while seen and seen.inlined_at != viewer.inlined_at:
        seen = seen.inlined_at
    return seen or place


def _is_earlier_in_statement(place: Location, later: Location) -> bool:
    if place.source is not later.source or not place.source.is_compiled or place.offset > later.offset:
        return False
    return ";" not in text_of(place.source).code[place.offset : later.offset]


def _may_return(call: Instruction) -> bool:
    reached = postorder([call.block], lambda block: block.successors)
    return any(is_a(block.terminator, op.RET) for block in reached)


def _returned_parameters(say: Phrases) -> list[Instruction]:
    """In `return item;` the parameter is retained twice. The source shows that the second is the one for the caller."""
    held = {operand_root(retain) for retain in say.entry_retains if retain.placed}
    found = []
    for retain in say.function.instructions():
        if retain.opcode is op.RETAIN and operand_root(retain) in held and (place := say.own_place(retain)):
            before = text_of(place.source).code[place.offset - place.column + 1 : place.offset]
            if before.rstrip().endswith("return") and not place.inlined_at:
                found.append(retain)
    return found
