import random

from compilerlab.analysis import Dominators, PostDominators, frontiers, irreducible_regions, natural_loops
from compilerlab.grading import samples
from tests.lessons.reading import names, steps


def by_name(parent):
    return {block.name: above and above.name for block, above in parent.items()}


def test_collatz(lesson):
    lesson.says("No. If `start` is 1")
    assert "while.end [entry, while.test, while.end]" in lesson["definition"].lines
    assert "if.end [entry, while.test, while.body, if.end]" in lesson["definition"].lines
    lesson.says("That is the tree above")
    under_body = dict.fromkeys(["if.then", "if.else", "if.end"], "while.body")
    under_test = dict.fromkeys(["while.body", "while.end"], "while.test")
    assert by_name(lesson["one-pass"].value) == {"entry": None, "while.test": "entry", **under_test, **under_body}


def test_one_pass_is_not_enough(lesson):
    lesson.says("It is put under `left`")
    assert lesson["wrong"].lines == ["[entry, right, left, ping, done, pong]", "left does not dominate ping"]
    assert by_name(lesson["settle"].value)["ping"] == "entry"
    assert "one of `left` and `pong`" in steps(lesson["player"])
    assert irreducible_regions(lesson.tangle) and not natural_loops(lesson.tangle)
    lesson.says("reports no mistake")
    lesson.edit("tangle", ("pong:\n  br ping", "pong:\n  br done"))
    assert len(lesson.run("wrong").lines) == 1


def test_both_algorithms_agree_with_the_library(lesson):
    for seed in range(30):
        graph = samples.random_cfg(random.Random(seed), 8)
        tree, parent = Dominators(graph), lesson.dominator_tree(graph)
        for b in graph.blocks:
            right = {a for a in graph.blocks if tree.dominates(a, b)}
            assert set(lesson.ancestors(b, parent)) == {a for a in graph.blocks if lesson.dominates(a, b)} == right


def test_frontiers_and_loops(lesson):
    lesson.says("`if.end`, `while.body` and `while.test` itself")
    found = {block.name: names(frontier) for block, frontier in frontiers(lesson.collatz).items()}
    assert found["while.body"] == {"while.test"} and found["if.then"] == {"if.end"}
    assert [name for name in found if name in found[name]] == ["while.test"]
    assert {name for name in found if "while.test" in found[name]} == {"if.end", "while.body", "while.test"}
    lesson.says("`entry` and `while.end`. The entry dominates")
    assert {block.name: names(frontier) for block, frontier in lesson["by-definition"].value.items()} == found
    assert {name for name in found if not found[name]} == {"entry", "while.end"}
    lesson.says("Five: all but `entry` and `while.end`")
    (loop,) = natural_loops(lesson.collatz)
    assert names(loop.blocks) == names(lesson.collatz.blocks) - {"entry", "while.end"} and len(loop.blocks) == 5


def test_post_dominance(lesson):
    lesson.says("Yes, and no. Both arms")
    found, tree = lesson["post"].value, PostDominators(lesson.collatz)
    assert found == {a: [b for b in lesson.collatz.blocks if tree.dominates(b, a)] for a in lesson.collatz.blocks}
    assert "if.end" in names(found[lesson.collatz["while.body"]])
    assert "while.body" not in names(found[lesson.collatz["while.test"]])


def test_the_pool(lesson):
    lesson.says("Neither. All three ways into `cleanup`")
    assert lesson["pool"].lines == ["for.body dominates cleanup - True", "cleanup post-dominates for.body - True"]
    assert len(lesson.play_all["cleanup"].predecessors) == 3
