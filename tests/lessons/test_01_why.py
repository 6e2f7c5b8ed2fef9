import compilerlab as cl
from tests.lessons.reading import bars, retained, story
from tests.support import function


def test_the_rule_agrees_with_the_checker(lesson):
    lesson.says("The first, the fourth and the fifth")
    assert [line.split()[0] for line in lesson["rule"].lines] == ["True", "False", "False", "True", "True"]
    for line in lesson["rule"].lines:
        is_needed, _, listed = line.partition(" ")
        body = "\n".join(eval(listed))
        outcome = cl.check(function(f"retain %x\n{body}\nrelease %x [imprecise]\nret"), function(f"{body}\nret"))
        assert (outcome.verdict == "counterexample") == (is_needed == "True")


def test_a_second_name(lesson):
    lesson.says("`%c` must be true")
    assert lesson["two-names"].lines == ["needed: False"]
    assert "`%c` is true" in story(lesson["two-names"]) and "dies at `call @clobber()`" in story(lesson["two-names"])


def test_an_early_death(lesson):
    lesson.says("the checker objects, to an *early death*")
    swap = ("  call @clobber()\n  call @peek(%chosen)", "  call @peek(%chosen)\n  call @clobber()")
    assert lesson.edit("two-names", swap).value.verdict == "ok"
    assert lesson.edit("two-names", swap, (" [imprecise]", "")).value["f"].reason == "early death"


def test_the_rule_keeps_a_useless_inner_pair(lesson):
    lesson.says("The inner one may go")
    assert lesson.is_needed(["call @clobber()", "call @peek(%x)"], "%x")
    assert lesson["nested"].lines[-2:] == ["with 1 left: ok", "with 0 left: counterexample"]


def test_the_small_function(lesson):
    lesson.says("The pair of `%frame` goes")
    assert retained(cl.optimize(lesson.small)) == ["%photo"] and repr(lesson["ask"].value).startswith("Removed")
    lesson.says("now the pair of `%frame` stays")
    release = "  release %frame [imprecise]\n"
    moved = lesson.edit("small", (f"{release}  call @draw(%photo)\n", f"  call @draw(%frame)\n{release}"))
    assert retained(cl.optimize(moved.value)) == ["%frame"]
    precise = lesson.edit("small", ("%frame [imprecise]", "%frame"))
    assert sorted(retained(cl.optimize(precise.value))) == ["%frame", "%photo"]


def test_the_real_function(lesson):
    lesson.says("The exception's pair goes")
    player = lesson["real"].value
    assert repr(player.why("retain %exn.adjusted")).startswith("Removed")
    reason = repr(player.why("retain %fallback", "entry"))
    assert reason.startswith("Kept") and "`entry` → `lpad`" in reason
    lesson.says("two retains of nine")
    assert [series["retain"] for series in bars(lesson["chart"].value).values()] == [9, 7]


def test_why(lesson):
    lesson.says("The one at the `return`")
    first, second = [s for s in lesson["why"].value if s.heading.startswith("retain of `fallback`")]
    assert (first.line, first.kind, second.line, second.kind) == (48, "not removed", 53, "needed")
    assert "LLVM pairs only the nearest calls" in first.reason
    lesson.says("`play` may release the fallback")
    before = lesson.playlist["fresh_or"]
    after = cl.optimize(before, [])
    for call in (after.entry.start, *(i for i in after.instructions() if repr(i).startswith("release %fallback"))):
        call.erase()
    assert "seem to differ" in cl.check(before, after)["fresh_or"].reason  # It cannot replay a `catch`.
    assert "%fallback" in retained(cl.optimize(before, "arc-plus"))
    lesson.says("Four of its eight calls are marked as being in the loop")
    last = lesson.edit("why", ('"fresh_or"', '"last"')).value
    assert sorted(survivor.in_loop for survivor in last) == [False] * 4 + [True] * 4
    assert {survivor.kind for survivor in last} == {"needed", "call result"}
