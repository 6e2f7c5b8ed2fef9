"""The analyses on random graphs, against networkx and against their definitions."""

import sys
from itertools import pairwise

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import compilerlab as cl
from compilerlab import analysis
from compilerlab.analysis.catalogue import ANALYSES
from compilerlab.analysis.orders import retreating_edges
from compilerlab.passes.pipeline import PASSES
from compilerlab.tracing import Narrator
from tests.support import checked, error_of, function, output_of


@st.composite
def functions(draw):
    """Any graph at all, with %x defined in the entry, and uses of it and stores here and there."""
    count, lines = draw(st.integers(2, 9)), []
    for number in range(count):
        targets = [f"b{n}" for n in draw(st.lists(st.integers(1, count - 1), min_size=number == 0, max_size=3))]
        lines += [f"b{number}:", *["%x = add %n, 1"] * (number == 0)]
        lines += draw(st.lists(st.sampled_from(["print %x", f"store {number}, %p", f"store {number}, %q"]), max_size=2))
        cases = "".join(f", {n}: {target}" for n, target in enumerate(targets[1:]))
        lines.append(f"switch %n -> {targets[0]}{cases}" if targets else "ret")
    return function("\n".join(lines), "(%n: i64, %p: ptr, %q: ptr)")


def reachable_graph(f):
    graph = nx.MultiDiGraph([(block, target) for block in f.blocks for target in block.successors])
    return graph.subgraph({f.entry} | nx.descendants(graph, f.entry)).copy()


def reaches(graph, a, b, avoiding=()):
    return a not in avoiding and b not in avoiding and nx.has_path(nx.restricted_view(graph, avoiding, []), a, b)


@given(functions())
def test_orders_and_edges(f):
    graph, order, retreating = reachable_graph(f), analysis.reverse_postorder(f), retreating_edges(f)
    assert set(order) == set(graph)
    assert {(a, b) for a, b in graph.edges() if order.index(a) >= order.index(b)} == set(retreating)
    everything = {(a, b) for a in f.blocks for b in a.successors}
    assert set(analysis.critical_edges(f)) == {
        (a, b) for a, b in everything if len(a.successors) > 1 < len(b.predecessors)
    }
    counts = {block: len(list(nx.all_simple_edge_paths(graph, f.entry, block))) for block in order}
    assert analysis.path_counts(f) == counts


def test_paths_through_an_irreducible_cycle():
    f = function("cond_br %c -> a, b\na:\n cond_br %c -> b, exit\nb:\n br a\nexit:\n ret")
    assert {block.name: count for block, count in analysis.path_counts(f).items()} == {
        "entry": 1,
        "a": 2,
        "b": 2,
        "exit": 2,
    }


def test_a_hopeless_count_of_paths_is_refused():
    anywhere = "switch %n -> b0" + "".join(f", {n}: b{n}" for n in range(1, 30))
    f = function(anywhere + "".join(f"\nb{n}:\n {anywhere}" for n in range(30)), "(%n: i64)")
    assert "too tangled to count its paths" in error_of(analysis.path_counts, f)


@given(functions())
def test_dominance(f):
    graph, tree = reachable_graph(f), analysis.Dominators(f)
    assert tree.parent == {b: d for b, d in nx.immediate_dominators(graph, f.entry).items() if b is not f.entry}
    assert all(tree.dominates(a, b) == (not reaches(graph, f.entry, b, [a])) for a in graph for b in graph)
    assert {b: set(joins) for b, joins in analysis.frontiers(f).items()} == nx.dominance_frontiers(graph, f.entry)
    post = analysis.PostDominators(f)
    backwards = nx.DiGraph([(after, block) for block in f.blocks for after in block.successors or [post.root]])
    backwards.add_node(post.root)
    assert post.parent == {b: d for b, d in nx.immediate_dominators(backwards, post.root).items() if b is not post.root}


@given(functions())
def test_loops(f):
    graph = reachable_graph(f)
    back = {(a, b) for a, b in graph.edges() if not reaches(graph, f.entry, a, [b])}
    assert set(analysis.back_edges(f)) == back
    bodies = {h: {h} | {b for b in graph for a, to in back if to is h and reaches(graph, b, a, [h])} for _, h in back}
    assert dict(analysis.natural_loops(f)) == bodies
    rest = nx.DiGraph([edge for edge in graph.edges() if edge not in back])
    assert set(analysis.irreducible_regions(f)) == {
        frozenset(c) for c in nx.strongly_connected_components(rest) if len(c) > 1
    }


@given(functions())
def test_dataflow(f):
    graph, x = reachable_graph(f), f.entry.start
    live, stores = analysis.LIVENESS(f), analysis.REACHING_STORES(f)
    for block in set(graph) - {f.entry}:
        assert (x in live.top[block]) == any(
            user.block in graph and reaches(graph, block, user.block) for user in x.users
        )
        for address in f.parameters[1:]:
            last = {i.block: i for i in f.instructions() if i.operands[1:] == (address,) and i.block in graph}
            expected = {
                store
                for home, store in last.items()
                if any(
                    s is home or any(reaches(graph, t, s, last) for t in home.successors)
                    for s in graph.predecessors(block)
                )
            }
            assert {store for store in stores.top[block] if store.operands[1] is address} == expected


@given(functions())
def test_every_path_crosses_the_frontier_once_and_after_the_last_use(f):
    f = checked(f, "")
    x = f.entry.start
    reported = analysis.Lifetime(x).frontier().critical
    count, frontier = len(f.blocks), analysis.Lifetime(x).frontier(split=True)
    assert frontier.critical == [] and len(f.blocks) == count + len(reported)
    checked(f, "")
    pending, seen = [(x, False)], set()
    while pending:
        at, has_ended = pending.pop()
        if (at, has_ended) not in seen:
            seen.add((at, has_ended))
            assert not (has_ended and at in frontier.points)
            has_ended |= at in frontier.points
            assert not (has_ended and at in x.users) and (has_ended or at.opcode.name != "ret")
            pending += [
                (after, has_ended) for after in ([at.next] if at.next else [b.start for b in at.block.successors])
            ]


@given(functions(), st.sampled_from([*ANALYSES, *PASSES, analysis.lifetime_of("x", split=True)]))
def test_each_has_a_trace_that_can_be_drawn(f, name):
    player = cl.step(f, name)
    for index in (len(player.trace.steps) // 2, -1):
        player.go_to(index)
        assert "None" not in player.step.text and player.everything()["recording"]


def test_reaching_stores_go_by_short_names():
    f = function("store 1, %x\nstore 2, %y\nbr next\nnext:\n store 3, %x\n ret")
    row = cl.trace(f, "reaching-stores").steps[-1].table().rows[-1]
    assert row.cells == ("{s1, s2}", "{s2, s3}")
    assert {mark.label: repr(mark.target) for mark in row.marks[1:]}["s3"] == "store 3, %x"


def test_a_learners_analysis_is_stepped_with_no_more_code():
    f = function("cond_br %c -> a, b\na:\nprint 1\nbr b\nb:\nret")
    always = analysis.Analysis("always printed", True, False, min, lambda i, so_far: so_far or i.opcode.name == "print")
    assert [row.cells for row in cl.trace(f, always).steps[-1].table().rows] == [
        ("False", "False"),
        ("False", "True"),
        ("False", "False"),
    ]
    endless = analysis.Analysis("count", True, 0, max, lambda i, count: count + 1)
    assert "does not settle" in error_of(endless, function("br a\na:\nbr a"))


@pytest.mark.parametrize("leaves", ["", "cond_br %c -> done, "], ids=["chain", "ladder"])
def test_twenty_thousand_blocks_need_no_recursion(leaves):
    names = [f"b{n}" for n in range(20_000)]
    body = "".join(f"{a}:\n{leaves or 'br '}{b}\n" for a, b in pairwise(names))
    f = cl.parse(
        f"func @f(%x: ptr, %c: i1) {{\n%s = alloc_stack<i64>\nstore 7, %s\nretain %x\nbr b0\n{body}{names[-1]}:\nbr done\n"
        "done:\n%v = load %s\nprint %v\nrelease %x\nret\n}"
    )["f"]
    assert sys.getrecursionlimit() < len(f.blocks)
    for analyse in ANALYSES.values():
        analyse(f, Narrator())
    assert len(analysis.Lifetime(f.parameters[0]).frontier().points) == 1
    better = cl.optimize(f, [*(name for name in PASSES if name != "simplify-cfg"), "simplify-cfg"])
    assert output_of(better, [None, 0]) == "7"
