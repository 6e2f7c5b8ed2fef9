"""Gives each call that is left its verdict, once the pass has ended.

Until then nobody can say what is in the final picture. An instruction that a reason blames may yet be
deleted, and a call that moves may end up where it began.
"""

from collections import defaultdict
from collections.abc import Iterable, Set

from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction, is_debug
from compilerlab.ir.values import Value
from compilerlab.passes.arc import events
from compilerlab.passes.arc.explain.phrases import owner_of
from compilerlab.passes.arc.explain.reasons import NEVER_PAIRED, reason
from compilerlab.passes.arc.explain.witnesses import final_witness
from compilerlab.passes.arc.kinds import Effects
from compilerlab.passes.arc.pairing import Group
from compilerlab.passes.arc.provenance import Provenance
from compilerlab.tracing import Event, Narrator, Report, Sentence


class Verdicts:
    def __init__(self, function: Function, narrator: Narrator, report: Report) -> None:
        self.function = function
        self.narrator = narrator
        self.report = report
        self.original = [(instruction, instruction.block) for instruction in function.instructions()]
        self.kept: dict[Instruction, list[Event]] = {}  # The latest reasons for each call to stay.
        self.judgements: dict[Group, events.Judgement] = {}
        self.moves: dict[Instruction, events.Placed] = {}
        self.stand_ins: dict[Instruction, Instruction] = {}
        self.dead: list[events.OperandsDied] = []  # They went with a call whose own step is still to come.

    def observe(self, event: Event) -> None:
        if isinstance(event, events.OperandsDied):
            self.dead.append(event)
            return
        self._bury_dead()
        match event:
            case events.OptNone():
                self._keep_all(event, *op.OPCODES.values())
            case events.NoRelease() | events.NoRetain() | events.TooManyPointers():
                self._keep_all(event, op.RETAIN, op.RELEASE)
            case events.StandInAdded(stand_in, call):
                self.stand_ins[stand_in] = call
                self.kept[call] = [event]
            case events.AutoreleaseNeeded(call) | events.WeakLoadKept(call) | events.NeverPaired(call):
                self.kept[call] = [event]
            case events.Unmatched(call=call):
                self.kept[call] = [event]
            case events.Judgement(group):
                self.judgements[group] = event
                self.kept |= {call: [event] for call in group.calls}
            case events.Placed(group, call):
                self.kept[call] = [self.judgements[group]]
                self.moves[call] = event
            case events.WalkBegan(events.Direction.DOWN, paths):
                self._keep_unreachable(block for block in self.function.blocks if block not in paths.from_entry)
            case events.PairingEnded():
                for call in self._runtime_calls(*NEVER_PAIRED):
                    self.report(events.NeverPaired(call))
            case events.ReturnPairKept(_, retain, autorelease):
                self.kept[autorelease] = [event]
                if retain:
                    self.kept.setdefault(self.stand_ins.get(retain, retain), []).append(event)
            case events.ReturnPairDeleted(_, retain) if retain in self.stand_ins:
                call = self.stand_ins[retain]
                del self.kept[call]
                self.narrator.decide(call, "changed", Sentence("Its attached handshake cancelled an autorelease."))
            case events.PassEnded():
                self._decide_moves()
                self._update_witnesses()
                self._decide_kept()

    def _runtime_calls(self, *opcodes: op.Opcode) -> list[Instruction]:
        runtime = (call for call in self.function.instructions() if "runtime" in call.opcode.traits)
        return [call for call in runtime if call.opcode in opcodes and call not in self.stand_ins]

    def _keep_all(self, event: Event, *opcodes: op.Opcode) -> None:
        calls = self._runtime_calls(*opcodes)
        if calls or isinstance(event, events.OptNone):
            self.narrator.say(reason(event))
        self.kept |= {call: [event] for call in calls}

    def _keep_unreachable(self, blocks: Iterable[Block]) -> None:
        for block in blocks:
            if calls := [call for call in block.instructions if call.opcode in (op.RETAIN, op.RELEASE)]:
                event = events.Unreachable(block)
                self.report(event)
                self.kept |= {call: [event] for call in calls}

    def _bury_dead(self) -> None:
        for event in self.dead:
            for value in event.dead:
                if isinstance(value, Instruction):
                    sentence = Sentence("Only a `{}` needed it, and no longer does.", event.call.opcode.name)
                    self.narrator.decide(value, "removed", sentence, event=event)
        self.dead.clear()

    def _decide_moves(self) -> None:
        """A call has moved only if it now has other neighbours, among the instructions that never did."""
        fixed = {old for old, _ in self.original if old.placed and old not in self.moves and not is_debug(old)}
        before = _positions(self.original, fixed)
        after = _positions([(instruction, instruction.block) for instruction in self.function.instructions()], fixed)
        for call, event in self.moves.items():
            if call.placed and before.get(call) != after[call] and not event.is_new:
                template = (
                    "LLVM brings a needed pair together, around what needs it. That puts this call just before {:at}."
                )
                self.narrator.decide(call, "moved", Sentence(template, call.next), event=event)

    def _update_witnesses(self) -> None:
        members: dict[Group, list[Instruction]] = defaultdict(list)
        for call, (event, *_) in self.kept.items():
            if call.placed and isinstance(event, events.Judgement):
                members[event.group].append(call)
        effects = Effects(Provenance(self.function))
        for group, calls in members.items():
            judgement = self.judgements[group]
            if witness := judgement.witness:
                blamed = [event.at for event in (witness.threat, witness.use) if event]
                disturbed = {at for at in blamed if at in self.moves or not (at.placed or owner_of(at))}
                judgement.witness = final_witness(witness, group, calls, disturbed, effects)

    def _decide_kept(self) -> None:
        sentences: dict[int, Sentence] = {}  # The calls of a group share one.
        for call, reasons in self.kept.items():
            for number, event in enumerate(reasons if call.placed else []):
                if id(event) not in sentences:
                    sentences[id(event)] = reason(event)
                sentence = sentences[id(event)]
                self.narrator.decide(call, "kept", sentence, also=number > 0, event=event, cause=_cause(event))


def _positions(
    code: list[tuple[Instruction, Block]], fixed: Set[Instruction]
) -> dict[Instruction, tuple[Block, Value | None]]:
    """For each instruction, its block and the last of the fixed instructions that comes before it."""
    positions: dict[Instruction, tuple[Block, Value | None]] = {}
    last_fixed: dict[Block, Instruction] = {}
    for instruction, block in code:
        positions[instruction] = block, last_fixed.get(block)
        if instruction in fixed:
            last_fixed[block] = instruction
    return positions


def _cause(event: Event) -> Event | None:
    if isinstance(event, (events.Unmatched, events.Unconfirmed)):
        return event.cause
    if isinstance(event, (events.Needed, events.Immovable)) and event.witness:
        return event.witness.threat
    return None
