"""Runs a learner's own Python function as a pass.

It is given the function to edit in place, and a narrator if it takes a second argument. The journal
supplies the rest: a step for each edit, and the culprit if the result does not verify.
"""

from bisect import bisect_left
from collections.abc import Callable
from inspect import signature

from compilerlab.analysis.verifier import problems
from compilerlab.errors import Error
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.journal import Edit, Journal, Placed
from compilerlab.ir.values import Literal, Value, assigned_directly
from compilerlab.tracing import Narrator, Sentence


def run_custom(callback: Callable[..., object], name: str, function: Function, narrator: Narrator) -> None:
    was_recording = function.journal is not None
    journal = function.record()
    start = journal.position
    parameters = list(signature(callback).parameters.values())
    narrates = len(parameters) > 1 and (
        parameters[1].default is parameters[1].empty or parameters[1].name == "narrator"
    )
    result = callback(function, narrator) if narrates else callback(function)
    if isinstance(result, Function) and result is not function:
        raise Error(f"`{name}` returned another function; a pass must edit the one that it is given")
    for instruction in function.instructions():
        if not _is_known_to_its_operands(instruction):
            raise Error(
                f"`{name}` broke {function.spelling}: {assigned_directly(instruction).message}", instruction.location
            )
    _blame(name, function, journal, start)
    if narrator.listening and not narrates:
        for position in range(start, len(journal.edits)):
            sentence, item = _replay(journal, position)
            narrator.say(Sentence("`{}` {}.", name, sentence), item)
            if isinstance(item, Instruction) and isinstance(edit := journal.edits[position], Placed):
                narrator.decide(item, _fate(edit), Sentence("`{}` {}.", name, sentence))
    if not was_recording:
        function.journal = None


def _is_known_to_its_operands(instruction: Instruction) -> bool:
    if not isinstance(instruction.operands, tuple) or not all(isinstance(v, Value) for v in instruction.operands):
        return False
    return all(isinstance(value, Literal) or instruction in value.users for value in instruction.operands)


def _fate(edit: Placed) -> str:
    if edit.old is None:
        return "added"
    return "removed" if edit.new is None else "moved"


def _replay(journal: Journal, position: int) -> tuple[Sentence, Instruction | Block]:
    """Make one edit again, and describe it."""
    edit: Edit = journal.edits[position]
    item = edit.item
    assert isinstance(item, (Instruction, Block))
    journal.seek(position)
    before = str(Sentence("{}" if isinstance(item, Instruction) else "block {}", item))
    journal.seek(position + 1)
    if not isinstance(edit, Placed):
        sentence = Sentence("changes {} to `{}`", before, repr(item))
    elif edit.new is None:
        sentence = Sentence("removes {}", before)
    else:
        place = Sentence("before {}", edit.new.before) if edit.new.before else Sentence("at the end")
        sentence = Sentence("{} {} {}", "moves" if edit.old else "adds", before, place)
    str(sentence)
    return sentence, item


def _blame(name: str, function: Function, journal: Journal, start: int) -> None:
    """Find the edit that made the first problem appear. A pass may pass through other faults on its way."""
    found = problems(function)
    if not found:
        return
    problem, end = found[0], journal.position

    def has_problem(position: int) -> bool:
        journal.seek(position)
        return any(other.where is problem.where for other in problems(function))

    culprit = start + bisect_left(range(start + 1, end + 1), True, key=has_problem)
    cause = "It changed something without `update`, `insert` or `erase`"
    if culprit < end and not has_problem(start):
        cause = f"The fault came with edit {culprit - start + 1} of {end - start}, which {_replay(journal, culprit)[0]}"
    journal.seek(end)
    raise Error(f"`{name}` broke {function.spelling}: {problem.message}. {cause}.", problem.where.location)
