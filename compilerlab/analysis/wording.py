"""The words and tables for what the analyses find. One `_Wording` serves one run of one analysis."""

from collections.abc import Sequence
from typing import Any

from compilerlab.analysis import events
from compilerlab.errors import counted
from compilerlab.ir import opcodes as op
from compilerlab.ir.functions import Block, Function
from compilerlab.ir.instructions import Instruction
from compilerlab.ir.printer import BARE
from compilerlab.ir.values import Value
from compilerlab.tracing import (
    CfgEdge,
    Event,
    Graph,
    Link,
    Mark,
    Narrator,
    Node,
    Report,
    Sentence,
    Table,
    TableBuilder,
    Target,
    ignore,
)

_LONGEST_LABEL = 32
_LONGEST_PATH = 12
_EDGE_KINDS = {
    "new": "{} leads to a new block, so the search goes in.",
    "open": "{} leads to a block that is still open, so it closes a cycle.",
    "finished": "{} leads to a block that is finished already.",
}


def reporter(narrator: Narrator | None, *columns: str) -> Report:
    """Where an analysis reports its events. `columns` head the table of its findings."""
    if narrator is None or not narrator.listening:
        return ignore
    return narrator.reporter(_Wording(narrator, columns).tell)


def path_text(path: Sequence[Block]) -> str:
    names = [str(block) for block in path]
    if len(names) > _LONGEST_PATH:
        names[_LONGEST_PATH // 2 : -_LONGEST_PATH // 2] = ["..."]
    return " -> ".join(names)


class _Wording:
    tree: events.TreeBegun

    def __init__(self, narrator: Narrator, columns: tuple[str, ...]) -> None:
        self.narrator = narrator
        self.rows = TableBuilder(*columns)
        self.short_names: dict[Instruction, str] = {}
        self.frontiers: dict[Block, list[str]] = {}

    def tell(self, event: Event, narrator: Narrator) -> None:
        for topic in (self._search, self._dominance, self._cycles, self._dataflow, self._lifetime):
            topic(event)

    def _say(self, at: Target | None, template: str, *things: object) -> None:
        self.narrator.say(Sentence(template, *things), at, table=self.rows.snapshot())

    def _label(self, block: Block, text: str, prefix: str = "") -> None:
        self.rows.set(block, text, marks=(Mark("tracked", block, prefix + text),))

    def _search(self, event: Event) -> None:
        match event:
            case events.EdgeFollowed(edge, target_was):
                if target_was == "new":
                    self._label(edge[1], "open")
                self._say(edge, _EDGE_KINDS[target_was], edge)
            case events.BlockFinished(block, number):
                self._label(block, f"finished {number}")
                self._say(block, "{} has no edge left to follow, so it is finished.", block)
            case events.OrderFound(order):
                self.rows = TableBuilder("block", "place")
                for number, block in enumerate(order, 1):
                    self._label(block, str(number))
                template = (
                    "Reverse the finishing order. Now every edge leads forwards, except those that close a cycle."
                )
                self._say(None, template)
            case events.CriticalEdgesFound([]):
                self._say(None, "No edge is critical.")
            case events.CriticalEdgesFound(edges):
                for edge in edges:
                    self.rows.set(_name(edge), marks=(Mark("tracked", edge, "critical"),))
                    self._say(edge, "{} is critical: {} has another way out, and {} another way in.", edge, *edge)
                total = counted(len(edges), "critical edge")
                self._say(
                    None, "There {} {}. Code for one needs a new block on it.", "are" if edges[1:] else "is", total
                )

    def _dominance(self, event: Event) -> None:
        match event:
            case events.TreeBegun():
                self.tree = event
            case events.ImmediateDominatorFound(block, sources, dominator):
                self.rows.set(block, f"`{dominator}`")
                template = "So far the only way {0} {1} is {2}, which is therefore its immediate {3}."
                if len(sources) > 1:
                    template = "Each way {0} {1} is one of {2}. Walking up the tree from those, they meet at {4}."
                way = "out of" if self.tree.is_reversed else "into"
                self._say_with_tree(Sentence(template, way, block, sources, self._noun(), dominator), block)
            case events.TreeSettled():
                template = "Another round changes nothing. A block's {}s are itself and all above it in the tree."
                self._say_with_tree(Sentence(template, self._noun()), None)
            case events.FrontierGrew(block, join):
                self.frontiers.setdefault(block, []).append(str(join))
                self._label(block, ", ".join(self.frontiers[block]), "frontier: ")
                template = "{0} dominates one way into {1} but not all, so {1} is in its frontier."
                self._say(block, template, block, join)
            case events.FrontiersFound():
                template = (
                    "A value set in a block meets other values in that block's frontier, so block arguments go there."
                )
                self._say(None, template)

    def _noun(self) -> str:
        return "post-dominator" if self.tree.is_reversed else "dominator"

    def _say_with_tree(self, sentence: Sentence, at: Block | None) -> None:
        table, title, root = self.rows.snapshot(), f"The {self._noun()} tree", self.tree.root
        self.narrator.say(sentence, at, table=table, graph=lambda: _tree(title, root, table(), at))

    def _cycles(self, event: Event) -> None:
        match event:
            case events.CycleClosed(edge, is_back_edge):
                kind, template = "back edge", "{0} closes a cycle, and {2} dominates {1}, so it is a back edge."
                if not is_back_edge:
                    kind = "irreducible"
                    template = "{0} closes a cycle, and {2} does not dominate {1}: the cycle has another way in."
                self.rows.set(_name(edge), kind, marks=(Mark("tracked", edge, kind),))
                self._say(edge, template, edge, *edge)
            case events.BackEdgesFound(edges):
                self._say(None, "The back edges are: {}." if edges else "There is no back edge.", edges)
            case events.LoopFound(header, latches, blocks):
                self._add_cycle(f"loop {header}", header.function, blocks)
                self._say(None, "{0} heads a loop. Walk backwards from {1}, and stop at {0}.", header, latches)
            case events.IrreducibleRegionsFound(function, regions):
                for number, region in enumerate(regions, 1):
                    self._add_cycle(f"irreducible {number}", function, region)
                    template = "With the back edges gone there is still a cycle. It has several ways in, and no header."
                    self._say(None, template)
                self._say(None, "Those are all the cycles that the entry reaches.")
            case events.PathsCounted(block, count, sources):
                text = f"{count:,}" if count < 10**12 else f"about 2^{count.bit_length() - 1}"
                self._label(block, text, "paths: ")
                if sources is None:
                    template = (
                        "{} is in a cycle with several ways in. Following each path that repeats no block gives {}."
                    )
                    self._say(block, template, block, text)
                elif sources:
                    self._say(block, "{} has the sum of the paths to {}, which is {}.", block, sources, text)
                else:
                    self._say(block, "One path starts at {}.", block)
            case events.AllPathsCounted():
                self._say(None, "Each fork that joins again multiplies the count.")

    def _add_cycle(self, name: str, function: Function, blocks: frozenset[Block]) -> None:
        members = [block for block in function.blocks if block in blocks]
        marks = tuple(Mark("tracked", block, name) for block in members)
        self.rows.set(name, ", ".join(map(str, members)), marks=marks)

    def _dataflow(self, event: Event) -> None:
        match event:
            case events.BlockVisited(block, sources, _, _, is_forwards, requeued):
                named: dict[Instruction, str] = {}
                incoming, outgoing = self._show(event.incoming, named), self._show(event.outgoing, named)
                top, bottom = (incoming, outgoing) if is_forwards else (outgoing, incoming)
                label = top if len(top) <= _LONGEST_LABEL else top[: _LONGEST_LABEL - 1] + "…"
                marks = [Mark("tracked", instruction, name) for instruction, name in named.items()]
                self.rows.set(block, top, bottom, marks=(Mark("tracked", block, label), *marks))
                source = Sentence("from {}", sources) if sources else "as the start"
                news = Sentence(" That is news, so {} must be visited again.", requeued) if requeued else ""
                self._say(block, "{} gets `{}` {}, and turns it into `{}`.{}", block, incoming, source, outgoing, news)
            case events.FixedPointReached(analysis):
                template = (
                    "No block is waiting, so {} has reached its fixed point. Each label is the facts at a block's top."
                )
                self._say(None, template, analysis)

    def _show(self, facts: Any, named: dict[Instruction, str]) -> str:
        """An instruction with no name of its own goes by a short one, which is noted in `named`."""
        if isinstance(facts, dict):
            entries = [f"{self._show(key, named)}: {self._show(value, named)}" for key, value in facts.items()]
            return "{" + ", ".join(sorted(entries)) + "}"
        if isinstance(facts, (set, frozenset)):
            members = [self._show(member, named) for member in facts]
            return "{" + ", ".join(sorted(members, key=lambda text: (len(text), text))) + "}"
        if isinstance(facts, Instruction) and not facts.name:
            named[facts] = self._short_name(facts)
            return named[facts]
        return BARE.value(facts) if isinstance(facts, Value) else str(facts).replace("`", "'")

    def _short_name(self, instruction: Instruction) -> str:
        """As in a textbook, the function's stores are s1, s2 and so on. Other opcodes are spelled out: `print1`."""
        if instruction not in self.short_names:
            stem = "s" if instruction.opcode is op.STORE else instruction.opcode.name
            alike = [other for other in instruction.block.function.instructions() if other.opcode is instruction.opcode]
            self.short_names |= {other: f"{stem}{number}" for number, other in enumerate(alike, 1)}
        return self.short_names.get(instruction) or BARE.operation(instruction)

    def _lifetime(self, event: Event) -> None:
        match event:
            case events.LiveRangeFound(value, blocks):
                for block in blocks:
                    self._label(block, "live")
                self._say(None, "Walk back from each use of {:v} to its definition. It is live in {}.", value, blocks)
            case events.DiesInBlock(value, point):
                self._dead_before(point, "No path from the end of {} uses {:v}, so it ends here.", point.block, value)
            case events.DiesOnEntering(value, point):
                template = "{:v} is live on every edge into {}, but is not used from there on."
                self._dead_before(point, template, value, point.block)
            case events.DiesOnEdge(value, edge, Instruction() as point):
                self._dead_before(point, "{:v} ends on {}, which has been split to make room.", value, edge)
            case events.DiesOnEdge(value, edge):
                self.rows.set(_name(edge), "dead after it", marks=(Mark("fault", edge, "critical"),))
                template = "{:v} ends on {}, but other paths come to {} too. The edge would have to be split."
                self._say(edge, template, value, edge, edge[1])
            case events.LifetimeFrontierFound(value):
                self._say(None, "Every path from the definition of {:v} crosses its frontier once.", value)

    def _dead_before(self, point: Instruction, template: str, *things: object) -> None:
        self.rows.set(f"{point.block}: {point!r}", "dead before it", marks=(Mark("point", point, "frontier"),))
        self._say(point, template, *things)


def _name(edge: CfgEdge) -> str:
    return f"{edge[0]} → {edge[1]}"


def _tree(title: str, root: Block, table: Table, lit: Block | None) -> Graph:
    nodes, links = [Node(str(root))], []
    for row in table.rows:
        nodes.append(Node(str(row.subject), style="lit" if row.subject is lit else ""))
        links.append(Link(row.cells[0].strip("`"), str(row.subject)))
    return Graph(title, tuple(nodes), tuple(links))
