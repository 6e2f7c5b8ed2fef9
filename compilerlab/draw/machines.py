"""Draws a state machine from the table that its algorithm runs on."""

from collections import Counter
from functools import cache, lru_cache

from compilerlab.draw.diagram import Arrow, Box, Diagram, Line
from compilerlab.tracing import Move, StateMachine


@cache
def _diagram(machine: StateMachine) -> Diagram:
    start = next(iter(machine.states))
    # Arrows back to the start would cross all the others, so they lead to a second box for it.
    end = ("again", start)
    boxes = [Box(Line(state, state, tooltip=meaning)) for state, meaning in machine.states.items()]
    arrows = [
        Arrow((source, event), source, end if target == start else target, event)
        for (source, event), target in machine.transitions.items()
    ]
    if endings := Counter(arrow.label for arrow in arrows if arrow.target == end):
        boxes.append(Box(Line(end, f"{' or '.join(endings)}: {start}", tooltip=machine.states[start])))
        arrows = [a._replace(label="", style="dashed") if a.target == end else a for a in arrows]
    return Diagram(boxes, arrows, f"A state machine: {machine.name}", gutter=8)


@lru_cache(maxsize=256)
def machine_svg(move: Move) -> str:
    """The machine, with its state and the transition that it just took lit."""
    diagram, taken = _diagram(move.machine), (move.source, move.event)
    has_returned = taken in move.machine.transitions and ("again", move.state) in diagram.areas
    state = ("again", move.state) if has_returned else move.state
    return diagram.svg(diagram.marks([("current", taken, ""), ("current", state, "")]), style="")
