"""The steps of the two walks, each with the table of sequences and the move that the state machine made."""

from functools import partial

from compilerlab.ir import opcodes as op
from compilerlab.ir.printer import BARE
from compilerlab.ir.values import Value
from compilerlab.passes.arc import events
from compilerlab.passes.arc.events import Direction
from compilerlab.passes.arc.explain.phrases import CARRIED, cite_all, hazard_phrase, threat_phrase, use_phrase
from compilerlab.passes.arc.explain.reasons import NEVER_PAIRED, cause_sentence, why_unmatched
from compilerlab.passes.arc.pointers import PointerStates
from compilerlab.passes.arc.states import AT_RISK, BOTTOM_UP, IDLE, MOVABLE, RETAINED, TOP_DOWN, USED, Sequence
from compilerlab.tracing import Event, Mark, Move, Narrator, Row, Sentence, Table, Target

_STARTS = {
    "imprecise release": "{} starts a search upwards for its retain. It is imprecise, so it may rise to the last use.",
    "precise release": "{} starts a search upwards for its retain. It is precise, so it may not rise.",
    "retain": "{} starts a search downwards for its release.",
}


class WalkSteps:
    direction: Direction
    pointers: PointerStates

    def __init__(self, narrator: Narrator) -> None:
        self.narrator = narrator

    def tell(self, event: Event) -> None:
        match event:
            case events.WalkBegan(direction):
                self.direction = direction
                self.narrator.say(_introduction(event))
            case events.BlockEntered(_, pointers):
                self.pointers = pointers
            case events.Joined():
                self._tell_join(event)
            case events.Started(_, root, call, trigger):
                self._say(_start(event), call, root, IDLE, trigger)
            case events.Held(root, call) if call.opcode is op.RETAIN_RV and self.direction is Direction.DOWN:
                self._say(Sentence("{} starts no search. {}", call, NEVER_PAIRED[call.opcode]), call, root)
            case events.Threatened(root, at) if self.direction is Direction.UP:
                use = self.pointers.sequences[root].use
                assert use
                template = "{}, and afterwards {}. Something must keep it alive here."
                self._say(Sentence(template, threat_phrase(event), use_phrase(use)), at, root, USED, "may release")
            case events.Threatened(root, at):
                sentence = Sentence("{}, so the retain cannot sink below it.", threat_phrase(event))
                self._say(sentence, at, root, RETAINED, "may release")
            case events.Used(root, at, _, source):
                self._say(Sentence("{}. {}", use_phrase(event), _after_use(source)), at, root, source, "use")
            case events.StoppedAtHandshake(root, retain_rv, use):
                template = "{}, and nothing may come between it and {}. The release stops below both."
                self._say(Sentence(template, use_phrase(use), retain_rv), retain_rv, root, MOVABLE, "handshake")
            case events.Matched(direction, root, call, sequence):
                trigger = "retain" if direction is Direction.UP else "release"
                self._say(_match(event), call, root, sequence.state, trigger, ended=sequence)
            case events.Unmatched(direction, root, call):
                template = "{} finds no {} to pair with. {}"
                self._say(Sentence(template, call, CARRIED[direction], why_unmatched(event)), call, root)
            case events.Dropped(root, at):
                self._say(cause_sentence(event), at, root)
            case events.Pinned(root, at, hazard):
                template = "The retain of {:v} and its release may still be deleted, but not moved (a CFG hazard): {}."
                self._say(Sentence(template, root, hazard_phrase(hazard)), at, root)

    def _tell_join(self, join: events.Joined) -> None:
        sequences, carried = dict(self.pointers.sequences), CARRIED[self.direction]
        for root, sequence in sequences.items():
            template = "A {} of {:v} is waiting on each of {}, so the search goes on, as “{}”."
            sentence = Sentence(template, carried, root, join.edges, sequence.state)
            if sequence.merged_at:
                template = (
                    "{} The paths would put the {} in different places: a partial merge, of which LLVM allows one."
                )
                sentence = Sentence(template, sentence, carried)
            self._show(sentence, join.block, root, sequences, self._move(root))

    def _say(
        self,
        sentence: Sentence,
        at: Target,
        root: Value,
        source: str = "",
        trigger: str = "",
        ended: Sequence | None = None,
    ) -> None:
        sequences = dict(self.pointers.sequences)
        if ended:
            sequences[root] = ended._replace(state="matched")
        self._show(sentence, at, root, sequences, self._move(root, source, trigger))

    def _move(self, root: Value, source: str = "", trigger: str = "") -> Move:
        machine = BOTTOM_UP if self.direction is Direction.UP else TOP_DOWN
        sequence = self.pointers.sequences.get(root)
        return Move(machine, sequence.state if sequence else IDLE, source, trigger)

    def _show(self, sentence: Sentence, at: Target, root: Value, sequences: dict[Value, Sequence], move: Move) -> None:
        self.narrator.say(sentence, at, root, partial(_table, sequences, CARRIED[self.direction]), move)


def _introduction(walk: events.WalkBegan) -> Sentence:
    if walk.direction is Direction.DOWN:
        return Sentence("The second walk goes down from each retain, to find its release and the first risk.")
    sentence = Sentence("The first walk goes up from each release, to find its retain and the last use.")
    if walk.paths.back_edges:
        return Sentence("{} It does not follow {}, which closes a loop.", sentence, walk.paths.back_edges[0])
    return sentence


def _start(start: events.Started) -> Sentence:
    sentence = Sentence(_STARTS[start.trigger], start.call)
    if start.displaced:
        template = "{} It takes the place of {:at}, since a walk follows one {} of a pointer at a time."
        sentence = Sentence(template, sentence, list(start.displaced), CARRIED[start.direction])
    if start.holder:
        template = "{} Because of {:at}, another reference is held here: this one is known safe."
        sentence = Sentence(template, sentence, start.holder)
    return sentence


def _after_use(source: str) -> str:
    if source == AT_RISK:
        return "It has been put at risk, so only the retain keeps it alive for that."
    if source == MOVABLE:
        return "The release can rise to just below this, and no further."
    return "The object must be alive here."


def _match(match: events.Matched) -> Sentence:
    call, sequence = match.call, match.sequence
    partners = cite_all(sequence.calls)
    if call.opcode is op.RETAIN_RV:
        return Sentence("{} ends the search of {}. {}", call, partners, NEVER_PAIRED[call.opcode])
    if not sequence.points:
        finding = Sentence("Nothing between them could free the object before a use.")
    elif sequence.threat and sequence.use:
        finding = Sentence("Between them {}, and a use follows.", threat_phrase(sequence.threat))
    elif sequence.threat:
        finding = Sentence("The release is precise, so the object must outlive {}.", sequence.threat.at)
    else:
        finding = Sentence("The object counts as used between them, so a precise release keeps its place.")
    return Sentence("{} is the {} for {}. {}", call, call.opcode.name, partners, finding)


def _table(sequences: dict[Value, Sequence], carried: str) -> Table:
    rows = []
    for root, sequence in sequences.items():
        flags = {"known safe": sequence.known_safe, "cannot move": sequence.hazard, "partial": sequence.merged_at}
        marks = [Mark("tracked", call) for call in sequence.calls]
        marks += [Mark("point", point, f"{carried} {BARE.value(root)}") for point in sequence.points]
        notes = ", ".join(flag for flag, is_set in flags.items() if is_set)
        rows.append(Row(root, (sequence.state, notes), tuple(marks)))
    return Table(("pointer", "state", "notes"), tuple(rows))
