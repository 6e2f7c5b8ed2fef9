"""A cloner to watch, and to tamper with.

Each attempt starts from a fresh copy of the module, so switching a hook off or editing a mapping simply
runs the same job again.
"""

from collections.abc import Callable

from compilerlab.analysis.loops import natural_loops
from compilerlab.errors import Error, suggestion
from compilerlab.ir import opcodes as op
from compilerlab.ir.cloner import Cloner
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.types import is_generic
from compilerlab.passes.duplicate import PeelingCloner, duplicate_blocks
from compilerlab.passes.inline import InlineCloner, inline_call, obstacle
from compilerlab.passes.specialize import name_for
from compilerlab.tracing import Sentence
from compilerlab.workbench.attempts import HOOKS, Attempt
from compilerlab.workbench.playback import Playback


class CloneBench:
    """The model behind the clone workbench.

    >>> import compilerlab as cl
    >>> bench = CloneBench(cl.parse("func @f() {\\n print 1\\n ret\\n}")["f"])
    >>> bench.duplicate()
    >>> bench.verdict()
    'It verifies, but `@f` now gives “1 1” in place of “1”.'
    """

    def __init__(self, function: Function, cloner: type[Cloner] = Cloner) -> None:
        if not isinstance(cloner, type) or not issubclass(cloner, Cloner):
            raise Error("`cloner` must be a subclass of `compilerlab.ir.Cloner`, not an instance or a function")
        self.function, self.cloner = Cloner().clone_module(function.module)[function.name], cloner
        self.reset()

    def reset(self) -> None:
        self.picked: list[Instruction | Block] = []
        self.target: Instruction | Block | None = None
        self.hooks_off: set[str] = set()
        self.mappings: dict[str, str] = {}
        self.attempt: Attempt | None = None
        self.playback: Playback | None = None
        self._job: Callable[[Attempt], None] | None = None

    def pick(self, block: str, index: int | None = None) -> None:
        """Pick a block, or the instruction at a position in it. Picking it again puts it back."""
        item = self._find(block, index)
        kept = [other for other in self.picked if other is not item and type(other) is type(item)]
        self.picked = kept if item in self.picked else [*kept, item]

    def place(self, block: str, index: int | None = None) -> None:
        """Instructions go in front of this place. Blocks take over this block's edges into their originals."""
        self.target = self._find(block, index)

    def clone(self) -> None:
        """Copy what was picked to the place."""
        if not self.picked or not self.target:
            raise Error("pick some instructions or blocks, and then a place for the copies")
        blocks, target = [block for block in self.function.blocks if block in self.picked], self.target
        rows = [instruction for instruction in self.function.instructions() if instruction in self.picked]
        home = target.block if isinstance(target, Instruction) else target

        def job(attempt: Attempt) -> None:
            cloner = attempt.cloner(Cloner)
            if blocks:
                duplicate_blocks([*map(attempt.own, blocks)], [attempt.own(home)], cloner, attempt.trace)
            before = attempt.own(target if isinstance(target, Instruction) else home.terminator)
            for row in rows:
                cloner.clone_instruction(attempt.own(row), before.block, before)

        self._start(job)

    # Presets. Each works on what was picked, if that suits it, and otherwise on the first thing that does.

    def duplicate(self) -> None:
        row = self._choose("instruction to duplicate", lambda i: not i.is_terminator)
        self.picked, self.target = [row], row.next
        self.clone()

    def peel(self) -> None:
        loops = sorted(natural_loops(self.function), key=lambda loop: loop.header not in self.picked)
        if not loops:
            raise Error(f"{self.function.spelling} has no loop to peel")
        header, body = loops[0]

        def job(attempt: Attempt) -> None:
            cloner = attempt.cloner(PeelingCloner)
            cloner.header = attempt.own(header)
            blocks = [attempt.own(block) for block in self.function.blocks if block in body]
            outside = [attempt.own(source) for source in header.predecessors if source not in body]
            duplicate_blocks(blocks, outside, cloner, attempt.trace)

        self._start(job)

    def inline(self) -> None:
        call = self._choose("call of a function with a body", lambda i: i.opcode in op.CALLS and bool(_callee(i)))
        callee = _callee(call)
        assert callee
        if reason := "it is recursive" if callee is self.function else obstacle(call, callee):
            raise Error(f"{callee.spelling} cannot be inlined: {reason}")

        def job(attempt: Attempt) -> None:
            attempt.source = callee
            inline_call(attempt.own(call), attempt.cloner(InlineCloner), attempt.trace)

        self._start(job)

    def specialize(self) -> None:
        def is_concrete(i: Instruction) -> bool:
            return i.opcode in op.APPLICATIONS and bool(_callee(i) and i.types) and not any(map(is_generic, i.types))

        call = self._choose("call of a generic function", is_concrete)
        generic = _callee(call)
        assert generic

        def job(attempt: Attempt) -> None:
            attempt.source, cloner, user = generic, attempt.cloner(Cloner), attempt.own(call)
            cloner.types.update(zip(generic.type.generics, call.types, strict=True))
            special = attempt.module.add(cloner.declare(attempt.own(generic), name_for(generic, call.types)))
            attempt.watch(special)
            cloner.clone_blocks(attempt.own(generic).blocks, special)
            user.update(operands=(special, *user.arguments), types=())

        self._start(job)

    # Tampering

    def set_hook(self, name: str, on: bool) -> None:
        """A hook that is off hands back what it is given."""
        if name not in HOOKS:
            raise Error(f"there is no hook `{name}`{suggestion(name, list(HOOKS))}")
        self._again(self.hooks_off - {name} if on else self.hooks_off | {name}, self.mappings)

    def remap(self, original: str, copy: str = "") -> None:
        """Force a mapping, such as "%x" to "7", "loop" to "done" or "$T" to "i1". With no `copy`, stop forcing it."""
        mappings = {key: to for key, to in (self.mappings | {original.strip(): copy.strip()}).items() if to}
        self._again(self.hooks_off, mappings)

    def next(self) -> None:
        self._playing().next()

    def back(self) -> None:
        self._playing().back()

    def go_to(self, index: int) -> None:
        self._playing().go_to(index)

    def verdict(self) -> str:
        """What the verifier and the interpreter say of the result."""
        return self._playing().trace.steps[-1].text

    def result(self) -> Function:
        """The function that the copies went into."""
        self.go_to(-1)
        return self._playing().trace.function

    def _again(self, hooks_off: set[str], mappings: dict[str, str]) -> None:
        before = self.hooks_off, self.mappings
        self.hooks_off, self.mappings = hooks_off, mappings
        try:
            if self._job:
                self._start(self._job)
                self.go_to(-1)
        except BaseException:  # An interrupt, too.
            self.hooks_off, self.mappings = before
            raise

    def _start(self, job: Callable[[Attempt], None]) -> None:
        attempt = Attempt(self)
        try:
            job(attempt)
        except Error as error:
            if not self.hooks_off:
                raise
            attempt.trace.say(Sentence("With those hooks off, the job cannot be finished: {}.", error.message))
        else:
            attempt.conclude()
        self._job, self.attempt, self.playback = job, attempt, Playback(attempt.trace)

    def _playing(self) -> Playback:
        if not self.playback:
            raise Error("nothing has been cloned yet; press Clone, or one of the presets")
        return self.playback

    def _find(self, block: str, index: int | None) -> Instruction | Block:
        return self.function[block] if index is None else self.function[block].at(index)

    def _choose(self, what: str, suits: Callable[[Instruction], bool]) -> Instruction:
        rows = sorted(filter(suits, self.function.instructions()), key=lambda row: row not in self.picked)
        if not rows:
            raise Error(f"{self.function.spelling} has no {what}")
        return rows[0]


def _callee(call: Instruction) -> Function | None:
    return call.operands[0] if isinstance(call.operands[0], Function) and call.operands[0].blocks else None
