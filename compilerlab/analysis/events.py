"""What the analyses find, as records. `wording.py` has the words for them."""

from dataclasses import dataclass
from typing import Any

from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.values import Value
from compilerlab.tracing import CfgEdge, Event

# Depth-first search


@dataclass
class EdgeFollowed(Event):
    edge: CfgEdge
    target_was: str  # "new", "open" or "finished"


@dataclass
class BlockFinished(Event):
    block: Block
    number: int


@dataclass
class OrderFound(Event):
    order: list[Block]


@dataclass
class CriticalEdgesFound(Event):
    edges: list[CfgEdge]


# Dominators


@dataclass
class TreeBegun(Event):
    root: Block
    is_reversed: bool  # For post-dominators.


@dataclass
class ImmediateDominatorFound(Event):
    block: Block
    sources: list[Block]  # Its predecessors that are in the tree so far.
    dominator: Block


class TreeSettled(Event):
    pass


@dataclass
class FrontierGrew(Event):
    block: Block
    join: Block


class FrontiersFound(Event):
    pass


# Loops and paths


@dataclass
class CycleClosed(Event):
    edge: CfgEdge
    is_back_edge: bool


@dataclass
class BackEdgesFound(Event):
    edges: list[CfgEdge]


@dataclass
class LoopFound(Event):
    header: Block
    latches: list[Block]
    blocks: frozenset[Block]


@dataclass
class IrreducibleRegionsFound(Event):
    function: Function
    regions: list[frozenset[Block]]


@dataclass
class PathsCounted(Event):
    block: Block
    count: int
    sources: list[Block] | None  # The blocks whose counts were summed. None in an irreducible region.


class AllPathsCounted(Event):
    pass


# Dataflow


@dataclass
class BlockVisited(Event):
    block: Block
    sources: list[Block]  # The neighbours whose facts were met.
    incoming: Any
    outgoing: Any
    is_forwards: bool
    requeued: list[Block]


@dataclass
class FixedPointReached(Event):
    analysis: str


# Lifetimes


@dataclass
class LiveRangeFound(Event):
    value: Value
    blocks: list[Block]


@dataclass
class DiesInBlock(Event):
    value: Value
    point: Instruction


@dataclass
class DiesOnEntering(Event):
    value: Value
    point: Instruction


@dataclass
class DiesOnEdge(Event):
    value: Value
    edge: CfgEdge
    point: Instruction | None  # In the block that was put on the edge, if it was split.


@dataclass
class LifetimeFrontierFound(Event):
    value: Value
