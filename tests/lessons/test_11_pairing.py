import subprocess

import pytest

import compilerlab as cl
from tests.lessons.reading import ended, keyed, retained, steps, story


def test_counting_paths(lesson):
    lesson.says("Two: there are two ways in")
    paths, sums = lesson["counting"].value
    assert keyed(paths) == {"entry": 3, "left": 1, "right": 2, "more": 1, "done": 2}
    assert sums == {"retain": 3, "release": 3}
    assert "3 through a retain, and 1 + 2 = 3 through a release" in steps(lesson["fork-player"])
    lesson.says("32, which make")
    assert lesson["overflow"].value == 32
    lesson.says("They are equal, 1 and 1")
    assert lesson["lopsided"].value == {"retain": 1, "release": 1} and retained(cl.optimize(lesson.lopsided))


def test_nested_pairs(lesson):
    lesson.says("One. The inner pair is known safe")
    assert retained(ended(lesson["nested"])) == ["%x"] and "the pair is known safe" in steps(
        lesson["nested"], "Pairing"
    )
    assert "The pair is needed" in steps(lesson["nested"], "Pairing, round 2")
    lesson.says("forgets the outer retain at the first `@clobber`")
    reason, *results = lesson["apart"].lines
    assert "stopped counting at `call @clobber()`" in reason
    assert results == ["arc leaves 2 and the checker says ok", "arc-plus leaves 1 and the checker says ok"]


def test_sinking_into_a_loop(lesson):
    lesson.says("The checker finds the leak with two trips")
    assert lesson["loop"].lines == ["{'retain': 1, 'release': 1}"]
    assert "second call of `@again` returns false" in story(lesson["loop"]) and "1 more" in story(lesson["loop"])
    assert "CFG hazard" in lesson["hazard"].printed
    lesson.says("Our loop has both")
    assert "may still be deleted, but not moved" in steps(lesson["hazard"]) and "happens again" in steps(
        lesson["hazard"]
    )


def test_the_real_function(lesson):
    lesson.says("it deletes the outer pair too")
    player = lesson["real-player"]
    assert "known safe" in steps(player, "Pairing") and "may still be deleted, but not moved" in steps(player)
    assert "are deleted" in steps(player, "Pairing, round 2") and retained(ended(player)) == []
    assert lesson["real-check"].value["slide_show"].reason == "use after free"
    lesson.says("It deletes one pair, and keeps the other")
    ours = cl.optimize(lesson.slide_show, "arc-plus")
    assert retained(ours) == ["%photo"] and cl.check(lesson.slide_show, ours).verdict == "ok"


@pytest.mark.llvm
def test_clang_makes_the_same_mistake(lesson):
    lesson.says("`clang-19 -O2` leaves no retain in this function either")
    command = ["clang-19", "-target", "arm64-apple-macos13", "-fobjc-arc", "-O2", "-S", "-emit-llvm", "-o-", "slides.m"]
    built = subprocess.run(command, cwd=lesson.folder, capture_output=True, text=True, check=True).stdout
    assert retained(cl.parse_llvm(built)["slide_show"]) == []
