import compilerlab as cl
from tests.lessons.reading import ended, retained, rows, steps


def states(output):
    return [line[25:] for line in output.printed.splitlines()]


def test_our_machines(lesson):
    lesson.says("Retained, at risk, used, used")
    assert states(lesson["machine"])[1:5] == ["retained", "at risk", "used", "used"]
    assert states(lesson["up"])[1:6] == ["movable", "movable", "used", "at risk", "at risk"]
    lesson.says("The states are the same")
    lesson.edit("needed", ("@clobber()", "@use(%x)"))
    assert states(lesson.run("machine")) == states(lesson["machine"])
    lesson.edit("needed", ("@clobber()", "@peek(%x)"))
    assert states(lesson.run("machine"))[:5] == ["retained"] * 5


def test_insertion_points(lesson):
    lesson.says("the retain can sink to here")
    assert rows(ended(lesson["player"]).entry)[1:5] == ["retain %x", "call @clobber()", "call @peek(%x)", "release %x"]


def test_a_useless_pair(lesson):
    lesson.says("The walk up arrives as *used*, and the walk down as *at risk*")
    trace = lesson["useless"].value.model.trace
    arrivals = [step.move.source for step in trace.steps if step.move and step.move.state == "idle" and step.move.event]
    assert arrivals == ["used", "at risk"] and retained(ended(lesson["useless"])) == []
    lesson.says("only the retain moves")
    precise = ended(lesson.edit("useless", (" [imprecise]", "")))
    assert rows(precise.entry) == ["call @peek(%x)", "retain %x", "call @clobber()", "release %x", "ret"]


def test_merging(lesson):
    lesson.says("At risk. The path through `calm`")
    assert lesson["join"].value[lesson.diamond["join"]] == "at risk"
    assert "as “at risk”" in steps(lesson["join-player"], "Top-down")
    lesson.says("the retain does not sink into `risky`")
    assert "partial merge" in steps(lesson["join-player"]) and "retain %x" in rows(ended(lesson["join-player"]).entry)


def test_why_there_are_two_walks(lesson):
    lesson.says("The walk up. It comes to the retain in the state *movable*")
    assert [line.split()[-1] for line in lesson["one-walk"].lines] == ["movable", "idle"]
    assert "Only one of the two walks" in lesson["two-walks"].printed
    lesson.says("would leak")
    assert cl.check(lesson.lopsided, lesson.function("ret"))["f"].reason == "leak"
    lesson.says("make the mirror image")
    changes = [
        ("retaining:\n  retain %x", "retaining:\n  release %x [imprecise]"),
        ("join:\n  release %x [imprecise]", "join:"),
        ("  cond_br", "  retain %x\n  cond_br"),
    ]
    assert [line.split()[-1] for line in lesson.edit("one-walk", *changes).lines] == ["idle", "retained"]


def test_the_real_function(lesson):
    lesson.says("The one in `while.end`")
    assert retained(cl.load(lesson.folder / "playlist.ll")["last"]) == ["%song", "%song.addr.0.lcssa"]
    assert retained(ended(lesson["real"])) == ["%song"]
    assert "another root" in repr(lesson["real"].value.why("retain %song"))
