"""Removes a `copy_value` whose original can do its work. There are two ways.

If the copy is only looked at and destroyed, and the original is alive all that while, the copy's users can look at
the original. If the original is only waiting to be destroyed, it can be handed on in the copy's place.

`arc` must search for the releases that go with a retain, and prove that nothing between them can drop the object.
Here a copy's uses list its destroys, and ownership form has already promised that a value lives until its end.
So the whole question is whether one life lies within another.

Every object dies at the very moment that it did before. Swift's pass promises that only for variables, whose lives
are `[lexical]`, and also ends other values early.
"""

from compilerlab.analysis.dominators import Dominators
from compilerlab.analysis.lives import Flow, Life, lenders_of
from compilerlab.analysis.uses import is_a
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.ownership import Ownership, Role, Use, ownership_of
from compilerlab.ir.values import Value
from compilerlab.passes import copy_propagation_events as events
from compilerlab.passes.copy_propagation_wording import tell
from compilerlab.tracing import Narrator


def copy_propagation(function: Function, narrator: Narrator) -> None:
    if "unchecked_moves" in function.attrs:
        narrator.reporter(tell)(events.MovesUnchecked(function))
    else:
        _Propagation(function, narrator).run()


class _Propagation:
    def __init__(self, function: Function, narrator: Narrator) -> None:
        self.flow, self.dominators = Flow(function), Dominators(function)
        self.report, self.statistics = narrator.reporter(tell), narrator.statistics
        self._ends: dict[Value, list[Use]] = {}  # One variable may have many copies.

    def run(self) -> None:
        """To remove one copy can free another. The last round removes none, so its reasons are of the final code."""
        copies = [instruction for instruction in self.flow.position if instruction.opcode is op.COPY_VALUE]
        while True:
            kept = [reason for copy in copies if (reason := self._remove(copy))]
            self.statistics["copies removed"] += len(copies) - len(kept)
            if len(kept) == len(copies):
                break
            copies = [reason.copy for reason in kept]
        self.statistics["copies kept"] += len(kept)
        for reason in kept:
            self.report(reason)

    def _remove(self, copy: Instruction) -> events.Kept | None:
        life, originals = Life(copy, self.flow), _originals(copy)
        if life.unknown_use:
            return events.UnknownUser(copy, life.unknown_use.user)
        if ownership_of(originals[0]) in (Ownership.TRIVIAL, Ownership.UNOWNED):
            return events.NobodyVouches(copy)
        lives = [life]
        if len(life.uses) == 1 and is_a(move := life.uses[0].user, op.MOVE_VALUE):  # As in `let y = x`.
            lives.append(Life(move, self.flow))
        consumer = next((end.user for end in lives[-1].ends if end.user.opcode is not op.DESTROY_VALUE), None)
        reason: events.Kept
        if consumer or lives[-1].unknown_use:
            reason = events.GivenAway(copy, consumer or lives[-1].value, originals[-1])
        else:
            for original in originals:
                if not (outlived := self._end_within(original, lives, copy)):
                    self._use_original(lives, original)
                    return None
                reason = outlived
        if ownership_of(originals[-1]) is not Ownership.OWNED:
            return reason
        obstacle = self._hand_on(life, originals)
        return obstacle if consumer or obstacle is None else reason

    def _end_within(self, original: Value, lives: list[Life], copy: Instruction) -> events.Kept | None:
        lenders = lenders_of(original)
        if lenders is None:
            return events.NobodyVouches(copy)
        for life in lives:
            for lender in lenders:
                if lender not in self._ends:
                    self._ends[lender] = Life(lender, self.flow).possible_ends
                for end in self._ends[lender]:
                    if life.outlasts(end.user):
                        return events.OutlivesOriginal(copy, lender, end.user)
        return None

    def _use_original(self, lives: list[Life], original: Value) -> None:
        copy, destroys = lives[0].value, [end.user for end in lives[-1].ends]
        assert isinstance(copy, Instruction)
        move = lives[-1].value if lives[1:] else None
        if isinstance(move, Instruction):  # The variable keeps its scope, as a borrow.
            _turn_into(move, op.BEGIN_BORROW)
            for destroy in destroys:
                _turn_into(destroy, op.END_BORROW)
            self._ends.pop(move, None)
        else:
            for destroy in destroys:
                destroy.erase()
        copy.replace_uses(original)
        copy.erase()
        self.report(events.OriginalOutlives(copy, original, destroys, move))

    def _hand_on(self, life: Life, originals: list[Value]) -> events.Kept | None:
        """On each path the original must be destroyed before the copy is consumed, or straight afterwards."""
        copy, original = life.value, Life(originals[-1], self.flow)
        assert isinstance(copy, Instruction)
        if original.unknown_use:
            return events.UnknownUser(copy, original.unknown_use.user)
        idle = _idle_borrow(originals[0], copy) if len(originals) == 2 else []
        destroys = [end.user for end in original.ends if life.outlasts(end.user)]
        for end in life.ends:
            if original.outlasts(end.user) or end.user in original.first_end.values():
                stop = _first_event(end, original, idle)
                if not (is_a(stop, op.DESTROY_VALUE) and stop.operands[0] is original.value):
                    return self._still_alive(copy, end.user, original, stop, idle)
                destroys.append(stop)
        for destroy in destroys:
            if destroy.opcode is not op.DESTROY_VALUE or not self.dominators.dominates(copy.block, destroy.block):
                return events.BothNeeded(copy, life.ends[0].user if life.ends else copy, original.value, destroy)
        copy.replace_uses(original.value)
        for instruction in (copy, *destroys, *idle):
            instruction.erase()
        self._ends.pop(original.value, None)
        self.report(events.HandedOn(copy, original.value, destroys, idle))
        return None

    def _still_alive(
        self, copy: Instruction, consumer: Instruction, original: Life, stop: Instruction, idle: list[Instruction]
    ) -> events.Kept:
        later = [use.user for use in original.uses_from(consumer) if use.user not in idle and use.user is not copy]
        if user := next((user for user in later if user.opcode not in (op.DESTROY_VALUE, op.DEBUG)), None):
            return events.BothNeeded(copy, consumer, original.value, user)
        if copy in [use.user for use in original.uses_from(consumer)]:
            return events.BothNeeded(copy, consumer, original.value, copy)
        return events.WouldDieSooner(copy, consumer, original.value, stop, later[0] if later else None)


def _originals(copy: Instruction) -> list[Value]:
    """What it copies, and then what that is a borrow of, and so on. Each lives at least as long as the one before."""
    originals = [copy.operands[0]]
    while is_a(borrow := originals[-1], op.BEGIN_BORROW) and ownership_of(borrow.operands[0]) is not Ownership.TRIVIAL:
        originals.append(borrow.operands[0])
    return originals


def _idle_borrow(borrow: Value, copy: Instruction) -> list[Instruction]:
    """A borrow that is there for the copy alone, after its ends. It can go when the copy does."""
    others = [user for user in borrow.users if user is not copy]
    ends = [user for user in others if is_a(user, op.END_BORROW)]
    return [*ends, borrow] if is_a(borrow, op.BEGIN_BORROW) and ends == others and "lexical" not in borrow.attrs else []


def _first_event(end: Use, original: Life, idle: list[Instruction]) -> Instruction:
    """From the copy's consumer on, the first instruction that needs the original, or could tell if it had gone."""
    needers = {use.user for use in (*original.needs, *original.ends)}.difference(idle)
    keeps_it = end.role is Role.FORWARD or end.user.opcode in (op.MOVE_VALUE, op.STORE, op.PARTIAL_APPLY)
    instruction = end.user
    if not keeps_it or instruction in needers:
        return instruction
    while instruction.next:
        instruction = instruction.next
        if instruction in needers or instruction.opcode.kind is op.Kind.OPAQUE or instruction.opcode is op.OTHER:
            break
    return instruction


def _turn_into(instruction: Instruction, opcode: op.Opcode) -> None:
    kept = {key: value for key, value in instruction.attrs.items() if key in ("lexical", "variable", "debug_loc")}
    instruction.update(opcode=opcode, attrs=kept)
