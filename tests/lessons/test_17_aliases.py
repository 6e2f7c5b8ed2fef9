import compilerlab as cl
from compilerlab.analysis import Alias, alias
from tests.lessons.reading import steps, story


def test_the_naive_pass(lesson):
    lesson.says("For `@two_parameters`")
    assert [name for name, outcome in lesson["forwarding"].value.items() if outcome.verdict != "ok"] == [
        "two_parameters"
    ]
    assert lesson["rules"] == ("ok", "[@two_slots, @one_of_each] have lost their loads\n")


def test_escaping(lesson):
    lesson.says("It returns 2")
    assert "the original returns 2" in story(lesson["escape-check"])
    lesson.says("our pass leaves this function alone")
    assert "unchanged" in lesson["library"].printed and "perhaps the same address" in steps(lesson["library"])
    lesson.says("The slot no longer escapes")
    lesson.edit("escaping", ("  store %slot, %box\n", ""))
    assert "never the same address" in steps(lesson.run("library"))
    assert "load" not in str(cl.optimize(lesson.f, lesson.forwarding(lesson.cautious)))


def test_choices(lesson):
    lesson.says("No, may, and no")
    f = lesson.choices["f"]
    value = {instruction.name: instruction for instruction in f.instructions()}
    answers = [alias(value["either"], value[name], f) for name in ("other", "a", "opposite")]
    assert answers == [Alias.NO, Alias.MAY, Alias.NO]


def test_real_c(lesson):
    lesson.says("Twice without `restrict`, and once with it")
    assert lesson["c"].lines[-2:] == ["add_twice [%step, %total, %step]", "add_twice_apart [%step, %total]"]
    assert "load %total` would only find `%add`" in steps(lesson["gvn"])


def test_the_arc_optimizers_guess(lesson):
    lesson.says("Only in `@loaded`")
    given, loaded = lesson["related-why"].lines
    assert given.startswith("given - Removed") and loaded.startswith("loaded - Kept") and "possible aliasing" in loaded
    lesson.says("the checker does object")
    assert cl.check(lesson.objects, cl.optimize(lesson.objects))["given"].verdict == "counterexample"
