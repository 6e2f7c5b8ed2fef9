"""The phases of `arc-plus`: calls that do nothing, pairs, and what is left of pools and weak slots."""

import operator
from collections.abc import Callable
from functools import partial

from compilerlab.analysis.orders import reverse_postorder, unreachable_blocks
from compilerlab.analysis.uses import is_a
from compilerlab.ir import opcodes as op
from compilerlab.ir.effects import callee_attrs
from compilerlab.ir.functions import Function
from compilerlab.ir.instructions import Instruction, is_debug
from compilerlab.ir.surgery import erase_blocks
from compilerlab.ir.types import VOID
from compilerlab.ir.values import Value
from compilerlab.passes.arc.kinds import AUTORELEASES, RETAINS
from compilerlab.passes.arc.peepholes import is_inert
from compilerlab.passes.arc.roots import operand_root
from compilerlab.passes.arc_plus.dangers import Dangers
from compilerlab.passes.arc_plus.regions import Region, flood
from compilerlab.tracing import Mark, Narrator, Row, Sentence, Table

_COUNTING = (*RETAINS, *AUTORELEASES, op.RELEASE, op.CLAIM_RV, op.RETAIN_AUTORELEASE, op.RETAIN_AUTORELEASE_RV)
_WEAK_WRITES = (op.INIT_WEAK, op.STORE_WEAK, op.DESTROY_WEAK)
_MOST_ROUNDS = 4


def arc_plus(function: Function, narrator: Narrator | None = None) -> None:
    """Optimize a function in place.

    >>> import compilerlab as cl
    >>> f = cl.parse("func @f(%x: ptr) {\\n retain %x\\n release %x\\n ret\\n}")["f"]
    >>> arc_plus(f)
    >>> f.entry.start.opcode.name
    'ret'
    """
    narrator = narrator or Narrator()
    erase_blocks(unreachable_blocks(function))
    optimizer = _Optimizer(function, narrator)
    narrator.begin("Single calls")
    optimizer.idle_calls()
    optimizer.unread_weak_slots()
    narrator.begin("Pairs")
    for _ in range(_MOST_ROUNDS):  # A release that goes was a danger to other pairs.
        if not optimizer.pairs():
            break
    narrator.begin("Pools")
    optimizer.needless_autoreleases()
    optimizer.empty_pools()
    for reminder in optimizer.reminders:
        reminder.erase()


def _has_handshake(call: Instruction) -> bool:
    return call.opcode is op.CALL and any(bundle.tag == op.RETAIN_RV.name for bundle in call.bundles)


def _of(root: Value, *opcodes: op.Opcode) -> Callable[[Instruction], bool]:
    return lambda i: i.opcode in opcodes and operand_root(i) is root and i.attrs.get("tail") != "must"


class _Optimizer:
    def __init__(self, function: Function, narrator: Narrator) -> None:
        self.function, self.narrator = function, narrator
        self.reminders: list[Instruction] = []  # Precise releases that have gone, as markers until the pass ends.
        self._judged: set[Instruction] = set()

    def calls(self, *opcodes: op.Opcode) -> list[Instruction]:
        return [i for block in reverse_postorder(self.function) for i in block.instructions if i.opcode in opcodes]

    def delete(self, reason: Sentence, *calls: Instruction) -> None:
        if self.narrator.listening:
            str(reason)
        for call in calls:
            if _has_handshake(call):  # Only its attached retain goes, which leaves the result in the pool.
                call.update(bundles=tuple(bundle for bundle in call.bundles if bundle.tag != op.RETAIN_RV.name))
                continue
            if call.opcode is op.RELEASE and "imprecise" not in call.attrs:
                # Whatever else keeps the object alive must now do so up to here.
                call.update(opcode=op.KEEP_ALIVE)
                self.reminders.append(call)
                continue
            if call.type != VOID and call.operands:
                call.replace_uses(call.operands[-1])
            call.erase()
        self.narrator.statistics["runtime calls deleted"] += len(calls)
        self.narrator.tell("removed", reason, *calls)

    def idle_calls(self) -> None:
        for call in self.calls(op.BRIDGE, *_COUNTING):
            if call.opcode is op.BRIDGE or is_inert(call.operands[0]):
                self.delete(Sentence("{} does nothing: it is a cast, or there is no object to count.", call), call)
            elif call.opcode is op.RETAIN_RV and call.prev and _of(operand_root(call), op.AUTORELEASE_RV)(call.prev):
                self.delete(Sentence("{} and {} are one handshake, so they cancel.", call.prev, call), call, call.prev)

    def unread_weak_slots(self) -> None:
        for slot in self.calls(op.ALLOC_STACK):
            users = [user for user in slot.users if isinstance(user, Instruction) and not is_debug(user)]
            users = [user for user in users if "lifetime" not in callee_attrs(user)]
            if users and all(user.opcode in _WEAK_WRITES and slot not in user.operands[1:] for user in users):
                self.delete(Sentence("Nothing ever reads the weak slot {:v}.", slot), *users)

    def pairs(self) -> bool:
        """Last first, so that an inner pair goes while the outer one is still there to protect it."""
        self.dangers, changed = Dangers(self.function), False
        for call in reversed(self.calls(op.CALL, op.RELEASE, *RETAINS)):
            if call.placed and call.opcode is not op.RELEASE and (call.opcode is not op.CALL or _has_handshake(call)):
                changed |= self._retain_then_release(call)
        for call in self.calls(op.RELEASE):
            changed |= call.placed and self._release_then_retain(call)
        return changed

    def _retain_then_release(self, retain: Instruction) -> bool:
        root = retain if retain.opcode is op.CALL else operand_root(retain)
        is_retain = _of(root, *RETAINS)
        region = flood(retain, root, lambda i: is_retain(i) or (i is root and _has_handshake(i)), _of(root, op.RELEASE))
        if isinstance(region, Sentence):
            return self._keep(region, root, retain)
        if objection := self.dangers.objection(root, region) or _late_death(region):
            return self._keep(objection, root, *region.entries, *region.exits)
        self._show(root, region)
        reason = Sentence("{} and {} go: {}.", region.entries, region.exits, self.dangers.defence(root, region))
        self.dangers.debts.spend(root, {*region.inside, *region.entries})
        self.delete(reason, *region.entries, *region.exits)
        return True

    def _release_then_retain(self, release: Instruction) -> bool:
        root = operand_root(release)
        is_retained_again = any(is_a(user, op.RETAIN) for user in root.users) and self._next_is_retain(release, root)
        region = flood(release, root, _of(root, op.RELEASE), _of(root, op.RETAIN)) if is_retained_again else None
        if not isinstance(region, Region):
            if self.narrator.listening and release not in self._judged:
                self.narrator.decide(release, "kept", Sentence("No retain of {:v} pairs with it on every path.", root))
            return False
        template = "{} and {} go: every path retains {:v} again, so it cannot have died in between."
        self.delete(Sentence(template, region.entries, region.exits, root), *region.entries, *region.exits)
        return True

    def _next_is_retain(self, release: Instruction, root: Value) -> bool:
        """A quick look along the block, to spare most releases a flood."""
        later = release.next
        while later and not (later.opcode in (op.RETAIN, op.RELEASE) and operand_root(later) is root):
            later = later.next
        return is_a(later, op.RETAIN)

    def _keep(self, why: Sentence, root: Value, *calls: Instruction) -> bool:
        if self.narrator.listening:
            self._judged.update(calls)
            self.narrator.say(sentence := Sentence("{} stays: {}.", calls[0], why), calls[0], root)
            for call in calls:
                self.narrator.decide(call, "kept", sentence)
        return False

    def _show(self, root: Value, region: Region) -> None:
        if self.narrator.listening:
            marks = tuple(
                Mark("tracked", instruction) for instruction in (*region.entries, *region.inside, *region.exits)
            )
            owned = min(self.dangers.debts.after[i].get(root, 0) for i in (*region.entries, *region.inside))
            table = Table(("pointer", "references owned inside"), (Row(root, (f"at least {owned}",), marks),))
            sentence = Sentence("Every way into the marked region retains {:v}, and every way out releases it.", root)
            self.narrator.say(sentence, region.entries[0], root, lambda: table)

    def needless_autoreleases(self) -> None:
        """An object that is in the current pool already need not be retained and put there again."""
        for block in self.function.blocks:
            pooled: set[Value] = set()
            for call in block.instructions:
                if call.opcode in (op.POOL_PUSH, op.POOL_POP):
                    pooled.clear()
                if call.opcode not in AUTORELEASES:
                    continue
                root, earlier = operand_root(call), call.prev
                while is_a(earlier, op.KEEP_RESULT, op.DEBUG):
                    earlier = earlier.prev
                is_passed_on = (
                    earlier is root and _has_handshake(earlier) and is_a(call.next, op.RET) if earlier else False
                )
                if earlier and (is_passed_on or (root in pooled and _of(root, *RETAINS)(earlier))):
                    self.delete(
                        Sentence("{:v} is in the pool already, so {} and its retain go.", root, call), call, earlier
                    )
                pooled.add(root)

    def empty_pools(self) -> None:
        pushes = self.calls(op.POOL_PUSH)
        dangers = Dangers(self.function) if pushes else self.dangers
        for push in reversed(pushes):
            region = flood(push, push, partial(operator.is_, push), _of(push, op.POOL_POP))
            if isinstance(region, Sentence) or not set(push.users) <= set(region.exits):
                continue
            fills = (*AUTORELEASES, op.RETAIN_AUTORELEASE, op.RETAIN_AUTORELEASE_RV, op.LOAD_WEAK)
            if filler := next((i for i in region.inside if i.opcode in fills or dangers.may_release(i)), None):
                self._keep(Sentence("{:at} may put something in the pool", filler), push, push, *region.exits)
            else:
                self.delete(Sentence("Nothing can go into the pool of {}.", push), *region.exits, push)


def _late_death(region: Region) -> Sentence | None:
    """Without its handshake a result waits for the pool, which is too late for a precise release."""
    takes_over = any(call.opcode is not op.RETAIN for call in region.entries)
    precise = [call for call in region.exits if "imprecise" not in call.attrs]
    return Sentence("the object would outlive the precise {:at}", precise[0]) if takes_over and precise else None
