"""The best safe optimizer

Write a pass that makes the functions of `workload.ir` execute as few retains and releases as you can. It may delete, move and
add those two instructions, and must change nothing else. It may use `compilerlab.analysis`, but neither the library's passes nor
its checker.

**The gate.** The checker must say `ok` for every function. One that it objects to costs all the marks for that workload.

**The score** is the lesson's: the calls executed in ten runs of each function. There are four goals: to do as well as `arc`, to get
halfway from there to `arc-plus`, to do as well as that, and to beat them both. While a goal is unmet, the check shows your score
beside theirs. The grader sets the same four goals on a second workload, which has other functions of the same kinds.
"""

from functools import cache
from typing import NamedTuple

import compilerlab as cl
from compilerlab.course import lessons_folder
from compilerlab.grading import as_function, attempt, require
from compilerlab.ir import Module
from compilerlab.runtime import World

LESSON, MINUTES, POINTS = 19, 240, 8
SECONDS = 30
FORBIDDEN = ["passes", "checker"]
STARTER = "def best_optimizer(function):\n    raise NotImplementedError"
HINTS = [
    "Take the functions one at a time, in the order of the lesson's last table, and run the gate after each.",
    "Keep two questions apart: which calls might go together, and whether it is safe to delete them. For the first, a pointer has so few calls that you can try every set of them.",
    "To judge a set, search the pairs of a block and a state, as for `ownership_faults`. The state says how many references the calls that stay are holding, how many the deleted ones would have held, and whether the object is at risk.",
    "For the last goal, let the state also remember which way each branch on a parameter went.",
]


class Goal(NamedTuple):
    words: str
    workload: Module

    def __str__(self):
        return f"The goal: {self.words}"


_GOALS = {
    "as few calls as arc": lambda arc, plus: arc,
    "halfway on to arc-plus": lambda arc, plus: (arc + plus) // 2,
    "as few calls as arc-plus": lambda arc, plus: plus,
    "fewer calls than both of them": lambda arc, plus: min(arc, plus) - 1,
}
_WORKLOAD = cl.load(lessons_folder() / "workload.ir")
VISIBLE = [Goal(words, _WORKLOAD) for words in _GOALS]


def _executed(module):
    return sum(cl.run(function, world=World(seed)).counting for function in module for seed in range(10))


@cache
def _rivals(workload):
    return [_executed(cl.optimize(workload, passes)) for passes in ([], "arc", "arc-plus")]


def _others(function):
    return [(i.block.name, repr(i)) for i in function.instructions() if i.opcode.name not in ("retain", "release")]


def _objection(workload, after):
    for function in workload:
        new = as_function(after, function.name)
        if _others(new) != _others(function):
            return f"In `@{new.name}`, it changes more than retains and releases."
        outcome = cl.check(function, new)[new.name]
        if outcome.verdict != "ok":
            story = " ".join(outcome.counterexample.story) if outcome.counterexample else outcome.reason
            return f"It does not pass the gate: the checker objects to `@{new.name}`. {story}"
    return None


_outcomes = {}  # By the text of a rewrite, since each goal asks about the same one.


def _score(answer, workload):
    after = cl.optimize(workload, [])
    for function in after:
        attempt(answer, function)
    if (rewrite := (workload, str(after))) not in _outcomes:
        objection = _objection(workload, after)
        _outcomes[rewrite] = objection, None if objection else _executed(after)
    objection, score = _outcomes[rewrite]
    require(objection is None, objection)
    return score


def judge(answer, goal):
    score, (idle, arc, plus) = _score(answer, goal.workload), _rivals(goal.workload)
    most = _GOALS[goal.words](arc, plus)
    table = f"no pass {idle}, `arc` {arc}, `arc-plus` {plus}, yours {score}"
    require(score <= most, f"It is safe. Calls executed: {table}. This goal needs {most} or fewer.")


# Private
SOLUTION = """
from itertools import combinations
def names_of(value):
    return {value}.union(*(names_of(user) for user in value.users if user.opcode.name == "select"))
def may_release(i):
    return i.opcode.name == "release" or (i.opcode.name == "call" and i.operands[0].name not in ("peek", "again"))
def can_go(function, x, calls, doomed):
    names, seen, todo = names_of(x), set(), [(function.entry, 0, 0, False, frozenset())]
    while todo:
        if (state := todo.pop()) in seen:
            continue
        seen.add(state)
        block, kept, gone, at_risk, known = state
        for i in block.instructions:
            if at_risk and names & set(i.operands) and not (i in doomed and "imprecise" in i.attrs):
                return False
            step = (i in calls) * (1 if i.opcode.name == "retain" else -1)
            kept, gone = (kept, gone + step) if i in doomed else (kept + step, gone)
            if not 0 <= gone <= len(calls):
                return False
            at_risk = gone > 0 and (at_risk or (kept <= 0 and i not in doomed and may_release(i)))
        if gone and not block.successors:
            return False
        tested = [c for c in block.terminator.operands if c in function.parameters]
        for way, target in enumerate(block.successors):
            if not any((c, 1 - way) in known for c in tested):
                todo.append((target, kept, gone, at_risk, known | {(c, way) for c in tested}))
    return True
def best_optimizer(function):
    for x in reversed(function.parameters):
        calls = [i for i in x.users if i.opcode.name in ("retain", "release")]
        sets = (doomed for size in range(len(calls), -1, -1) for doomed in combinations(calls, size))
        for i in next(doomed for doomed in sets if can_go(function, x, calls, doomed)):
            i.erase()
"""
WRONG = [
    SOLUTION.replace("names_of(x), set()", "{x}, set()"),
    SOLUTION.replace(' and "imprecise" in i.attrs', ""),
    SOLUTION.replace('i.opcode.name == "release" or ', ""),
    SOLUTION.replace("if c in function.parameters", "if False"),
]
_SECOND = """
declare @use(ptr); declare @clobber(); declare @peek(ptr) [writes=nothing]; declare @again() -> i1 [writes=nothing]
func @in_turn(%p: ptr, %q: ptr) {
  retain %p; retain %q; call @peek(%q); call @peek(%p); release %q [imprecise]; retain %p; call @clobber(); call @peek(%p); drop %p
  call @use(%p); drop %p; ret
}
func @three_ways(%p: ptr, %a: i1, %b: i1) {
  retain %p; cond_br %a -> one, more
  one:; call @use(%p); drop %p; ret
  more:; call @peek(%p); cond_br %b -> two, three
  two:; drop %p; ret
  three:; call @clobber(); drop %p; ret
}
func @late_use(%p: ptr, %a: i1) {
  retain %p; call @use(%p); cond_br %a -> quit, more
  quit:; drop %p; ret
  more:; call @peek(%p); drop %p; ret
}
func @reading(%p: ptr) {
  retain %p; br test
  test:; %more = call @again(); cond_br %more -> body, done
  body:; retain %p; call @peek(%p); call @peek(%p); drop %p; br test
  done:; drop %p; ret
}
func @writing(%p: ptr) {
  retain %p; br body
  body:; call @clobber(); retain %p; call @use(%p); call @use(%p); drop %p; br test
  test:; %more = call @again(); cond_br %more -> body, done
  done:; call @peek(%p); drop %p; ret
}
func @third_name(%p: ptr, %a: i1, %b: i1) {
  retain %p; %second = select %a, null, %p; %third = select %b, %second, null; call @use(%p); call @use(%third); drop %p; ret
}
func @guarded(%p: ptr) {
  retain %p; br next
  next:; call @use(%p); release %p; ret
}
func @spent(%p: ptr, %given: owned ptr) {
  retain %p; call @peek(%given); release %given; br next
  next:; call @use(%p); drop %p; ret
}
func @opposite_tests(%p: ptr, %a: i1) {
  cond_br %a -> middle, hold
  hold:; retain %p; br middle
  middle:; call @peek(%p); call @clobber(); cond_br %a -> done, let_go
  let_go:; drop %p; br done
  done:; ret
}"""


def hidden(rng):
    workload = cl.parse(_SECOND.replace("drop %p", "release %p [imprecise]").replace("; ", "\n"))
    for each in (_WORKLOAD, workload):
        _rivals(each)  # The grader makes the cases once for the whole class, so these are scored once too.
    return [Goal(words, workload) for words in _GOALS]
