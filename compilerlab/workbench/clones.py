"""A cloner to watch, and to tamper with.

Each attempt starts from a fresh copy of the module, so switching a hook off or editing a mapping simply
runs the same job again.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from compilerlab.analysis.loops import Loop, natural_loops
from compilerlab.errors import Error, suggestion
from compilerlab.ir import opcodes as op
from compilerlab.ir.cloner import Cloner
from compilerlab.ir.functions import Block, Function, Module
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.types import is_generic
from compilerlab.passes.duplicate import PeelingCloner, duplicate_blocks
from compilerlab.passes.inline import InlineCloner, inline_call, obstacle
from compilerlab.passes.specialize import specialize_call
from compilerlab.tracing import Narrator, Sentence
from compilerlab.workbench.attempts import HOOKS, Attempt, spelling
from compilerlab.workbench.calls import Workbench, parsing_code, undoable
from compilerlab.workbench.judging import judgement
from compilerlab.workbench.peeling import peel_loop
from compilerlab.workbench.playback import Playback

Job = Callable[[Attempt], None]


class Setup(NamedTuple):
    """What the learner has chosen, and what came of it."""

    picked: tuple[Instruction | Block, ...] = ()
    target: Instruction | Block | None = None
    hooks_off: frozenset[str] = frozenset()
    mappings: Mapping[str, str] = {}
    job: Job | None = None
    attempt: Attempt | None = None
    playback: Playback | None = None


class CloneBench(Workbench[Setup]):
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
        super().__init__(Setup())

    @property
    def picked(self) -> list[Instruction | Block]:
        return list(self.state.picked)

    @property
    def mappings(self) -> Mapping[str, str]:
        return self.state.mappings

    @property
    def playback(self) -> Playback | None:
        return self.state.playback

    @undoable
    def pick(self, block: str, index: int | None = None) -> None:
        """Pick a block, or the instruction at a position in it. Picking it again puts it back."""
        item = self._find(block, index)
        picked = [other for other in self.picked if other is not item and type(other) is type(item)]
        if item not in self.picked:
            picked.append(item)
        self.state = self.state._replace(picked=tuple(picked))

    @undoable
    def place(self, block: str, index: int | None = None) -> None:
        """Instructions go in front of this place. Blocks take over this block's edges into their originals."""
        self.state = self.state._replace(target=self._find(block, index))

    @undoable
    def clone(self) -> None:
        """Copy what was picked to the place."""
        self._clone(self.state)

    def _clone(self, setup: Setup) -> None:
        target = setup.target
        if not setup.picked or not target:
            raise Error("pick some instructions or blocks, and then a place for the copies")
        blocks = [block for block in self.function.blocks if block in setup.picked]
        rows = [instruction for instruction in self.function.instructions() if instruction in setup.picked]
        home = target.block if isinstance(target, Instruction) else target

        def job(attempt: Attempt) -> None:
            cloner = attempt.cloner(Cloner)
            if blocks:
                duplicate_blocks([*map(attempt.own, blocks)], [attempt.own(home)], cloner, attempt.trace)
            before = attempt.own(target if isinstance(target, Instruction) else home.terminator)
            for row in rows:
                cloner.clone_instruction(attempt.own(row), before.block, before)

        self.state = self._attempted(setup._replace(job=job))

    # Presets. Each works on what was picked, if that suits it, and otherwise on the first thing that does.

    @undoable
    def duplicate(self) -> None:
        row = self._choose("instruction to duplicate", lambda i: not i.is_terminator and i.opcode is not op.DEBUG)
        self._clone(self.state._replace(picked=(row,), target=row.next))

    @undoable
    def peel(self) -> None:
        loops = sorted(natural_loops(self.function), key=lambda loop: loop.header not in self.picked)
        if not loops:
            raise Error(f"{self.function.spelling} has no loop to peel")
        header, body = loops[0]

        def job(attempt: Attempt) -> None:
            loop = Loop(attempt.own(header), frozenset(map(attempt.own, body)))
            peel_loop(loop, attempt.cloner(PeelingCloner), attempt.trace)

        self.state = self._attempted(self.state._replace(job=job))

    @undoable
    def inline(self) -> None:
        call = self._choose("call of a function with a body", lambda i: i.opcode in op.CALLS and bool(_callee(i)))
        callee = _callee(call)
        assert callee
        if reason := "it is recursive" if callee is self.function else obstacle(call, callee):
            raise Error(f"{callee.spelling} cannot be inlined: {reason}")

        def job(attempt: Attempt) -> None:
            attempt.source = callee
            inline_call(attempt.own(call), attempt.cloner(InlineCloner), attempt.trace)

        self.state = self._attempted(self.state._replace(job=job))

    @undoable
    def specialize(self) -> None:
        def is_concrete(i: Instruction) -> bool:
            return i.opcode in op.APPLICATIONS and bool(_callee(i) and i.types) and not any(map(is_generic, i.types))

        call = self._choose("call of a generic function", is_concrete)
        generic = self.function.module[call.operands[0].name]

        def job(attempt: Attempt) -> None:
            class Following(Cloner):
                """The copies go into a new function, so that is the one to watch."""

                def clone_blocks(
                    self, originals: Iterable[Block], into: Function, before: Block | None = None
                ) -> list[Block]:
                    attempt.source = generic
                    attempt.watch(into)
                    return super().clone_blocks(originals, into, before)

            if not specialize_call(attempt.own(call), attempt.own(generic), Narrator(), attempt.cloner(Following)):
                raise Error(f"there is nothing to copy: the name of that version of {generic.spelling} is taken")

        self.state = self._attempted(self.state._replace(job=job))

    # Tampering

    @undoable
    def set_hook(self, name: str, on: bool) -> None:
        """A hook that is off hands back what it is given."""
        if name not in HOOKS:
            raise Error(f"there is no hook `{name}`{suggestion(name, list(HOOKS))}")
        off = self.state.hooks_off - {name} if on else self.state.hooks_off | {name}
        self.state = self._attempted(self.state._replace(hooks_off=off), step=-1)

    @undoable
    def remap(self, original: str, copy: str = "") -> None:
        """Force a mapping, such as "%x" to "7", "loop" to "done" or "$T" to "i1". With no `copy`, stop forcing it."""
        original, copy = original.strip(), copy.strip()
        if original not in (names := _names_in(self.function.module)):
            raise Error(f"there is no value, block or type `{original}`{suggestion(original, sorted(names))}")
        mappings = {key: to for key, to in self.mappings.items() if key != original}
        if copy:
            mappings[original] = copy
        setup = self._attempted(self.state._replace(mappings=mappings), step=-1)
        if copy and setup.attempt and original not in setup.attempt.looked_up:
            raise Error(f"nothing that is being copied refers to `{original}`, so mapping it would change nothing")
        self.state = setup

    def next(self) -> None:
        self._playing().next()

    def back(self) -> None:
        self._playing().back()

    def go_to(self, index: int) -> None:
        self._playing().go_to(index)

    def verdict(self) -> str:
        """What the verifier and the checker say of the result."""
        return self._playing().trace.steps[-1].text

    def result(self) -> Function:
        """The function that the copies went into."""
        self.go_to(-1)
        return self._playing().trace.function

    def _attempted(self, setup: Setup, step: int = 0) -> Setup:
        """Run the job, if there is one yet, and go to a step of it."""
        if not setup.job:
            return setup
        attempt = Attempt(self.function, self.cloner, setup.hooks_off, setup.mappings)
        try:
            setup.job(attempt)
        except Error as error:
            if not setup.hooks_off:
                raise
            ending = f"With those hooks off, the job cannot be finished: {error.message}."
        else:
            ending = judgement(self.function, attempt.module[self.function.name])
        attempt.trace.say(Sentence("{}", ending), table=attempt.maps.snapshot())
        playback = Playback(attempt.trace)
        playback.go_to(step)
        return setup._replace(attempt=attempt, playback=playback)

    def _opening(self) -> str:
        cloner = "" if self.cloner is Cloner else f", {self.cloner.__name__}"
        return f"cl.clone_workbench({parsing_code(self.function)}{cloner})"

    def _result_text(self) -> str:
        if not self.playback:
            return str(self.function.module)
        step = self.playback.index
        text = str(self.result().module)
        self.go_to(step)
        return text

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


def _names_in(module: Module) -> set[str]:
    """Those of all that a hook could be asked about."""
    things: list[object] = []
    for function in module:
        things += [function, *function.type.generics]
        for block in function.blocks:
            things += [block, *block.arguments, *(argument.type for argument in block.arguments)]
        for instruction in function.instructions():
            things += [instruction, *instruction.results, instruction.type, *instruction.types, *instruction.operands]
            things += [value for edge in instruction.successors for value in edge.arguments]
    return {spelling(thing) for thing in things}


def _callee(call: Instruction) -> Function | None:
    return call.operands[0] if isinstance(call.operands[0], Function) and call.operands[0].blocks else None
