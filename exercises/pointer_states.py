"""Run the top-down walk by hand

Give the state of `%x` after each `call` in your function, in order, as a list of seven. Each is `"retained"`, `"at risk"` or `"used"`.
"""

from compilerlab.grading import require, samples
from compilerlab.passes.arc.states import TOP_DOWN

LESSON, MINUTES, POINTS = 10, 10, 1
STARTER = "pointer_states = ..."
HINTS = [
    "A use matters only once the object is at risk.",
    "`@use` may release anything. `@peek` releases nothing, but does use its argument.",
]
_EVENTS = {
    "@peek(%x)": ["use"],
    "@peek(%y)": [],
    "@clobber()": ["may release"],
    "@use(%y)": ["may release"],
    "@use(%x)": ["may release", "use"],
}


def question(rng):
    calls = "; ".join(f"call {call}" for call in rng.choices(list(_EVENTS), [4, 4, 1, 1, 1], k=7))
    return samples.function(f"retain %x; {calls}; release %x [imprecise]; ret")


def judge(answer, function):
    right = right_answer(function)
    require(len(answer) == len(right), f"There are {len(right)} calls, so the list needs as many states.")
    require(list(answer) == right, "Some state is not the one that the walk reaches.")


# Private
def right_answer(function):
    states = ["retained"]
    for call in list(function.instructions())[1:-2]:
        moves = [TOP_DOWN.transitions.get((states[-1], event)) for event in _EVENTS[repr(call).split()[1]]]
        states.append(next(filter(None, moves), states[-1]))
    return states[1:]


WRONG = [
    "pointer_states = ['retained', 'at risk', 'used']",
    "pointer_states = ['used', 'used', 'used', 'used', 'used', 'used', 'used']",
]
