from tests.lessons.reading import bars, steps, story


def test_the_first_mistake(lesson):
    lesson.says("`@easy` is fine")
    report = lesson["reckless"].value
    assert (report["easy"].verdict, report["hard"].reason) == ("ok", "use after free")
    assert lesson["pairs"] == ("ok", "[@hard] still has its pair\n")


def test_the_second_mistake(lesson):
    lesson.says("nothing uses `%x` at all, but its release has no `[imprecise]`")
    lines = lesson["fuzzer"].lines
    assert "release %x" in lines and "@f: counterexample, early death:" in lines
    assert not any(line.startswith("call") and "(%x)" in line for line in lines)
    assert lesson["precise"].lines == ["0 of 100 go wrong"]


def test_the_third_mistake(lesson):
    lesson.says("`%y` may have held the only other reference")
    assert "`%x` dies at `release %y`" in story(lesson["unseen"]) and lesson["mended"].value == "ok"
    lesson.says("Now the fuzzer still finds failures after the second mend")
    lesson.edit("fuzzer", (', "retain %y"', ""), ("\nfuzz(pairs)", ""))
    assert "counterexample, use after free" in lesson.run("precise").printed


def test_reasons_and_scores(lesson):
    assert "Nothing needs `%x` after a danger." in steps(lesson["narrating"])
    lesson.says("It leaves 108 of the 200, and LLVM's leaves 103")
    assert bars(lesson["score"].value)["retains"] == {"no pass": 200, "ours": 108, "arc": 103}
    lesson.says("remove as many retains as LLVM's")
    assert lesson["real"].lines == ["no pass: 9 retains, ok", "ours: 7 retains, ok", "arc: 7 retains, ok"]


def test_the_reducer(lesson):
    lesson.says("Two: a danger, and then a use")
    assert len(lesson.CALLS) == 7 and lesson["reducer"].value == ["@clobber()", "@peek(%x)"]
    lesson.says("now both are `@use(%x)`")
    assert lesson.edit("reducer", ("range(len(calls))", "reversed(range(len(calls)))")).value == ["@use(%x)"] * 2
