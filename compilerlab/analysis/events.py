"""What the analyses find, as records. `wording.py` has the words for them."""

from typing import Any

from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value
from compilerlab.tracing import CfgEdge, Event

# Depth-first search


class EdgeFollowed(Event):
    edge: CfgEdge
    target_was: str  # "new", "open" or "finished"


class BlockFinished(Event):
    block: Block
    number: int


class OrderFound(Event):
    order: list[Block]


class CriticalEdgesFound(Event):
    edges: list[CfgEdge]


# Dominators


class TreeBegun(Event):
    root: Block
    is_reversed: bool  # For post-dominators.


class ImmediateDominatorFound(Event):
    block: Block
    sources: list[Block]  # Its predecessors that are in the tree so far.
    dominator: Block


class TreeSettled(Event):
    pass


class FrontierGrew(Event):
    block: Block
    join: Block


class FrontiersFound(Event):
    pass


# Loops and paths


class CycleClosed(Event):
    edge: CfgEdge
    is_back_edge: bool


class BackEdgesFound(Event):
    edges: list[CfgEdge]


class LoopFound(Event):
    header: Block
    latches: list[Block]
    blocks: frozenset[Block]


class IrreducibleRegionsFound(Event):
    function: Function
    regions: list[frozenset[Block]]


class PathsCounted(Event):
    block: Block
    count: int
    sources: list[Block] | None  # The blocks whose counts were summed. None in an irreducible region.


class AllPathsCounted(Event):
    pass


# Dataflow


class BlockVisited(Event):
    block: Block
    sources: list[Block]  # The neighbours whose facts were met.
    incoming: Any
    outgoing: Any
    is_forwards: bool
    requeued: list[Block]


class FixedPointReached(Event):
    analysis: str


# Lifetimes


class LiveRangeFound(Event):
    value: Value
    blocks: list[Block]


class DiesInBlock(Event):
    value: Value
    point: Instruction


class DiesOnEntering(Event):
    value: Value
    point: Instruction


class DiesOnEdge(Event):
    value: Value
    edge: CfgEdge
    point: Instruction | None  # In the block that was put on the edge, if it was split.


class LifetimeFrontierFound(Event):
    value: Value
