import subprocess

import pytest

import compilerlab as cl
from tests.lessons.reading import bars, ended, rows, story


def failures(output):
    return [line for line in output.lines if not line.endswith("before: None after: None")]


def test_the_crossing(lesson):
    lesson.says("The last: the condition is true")
    assert failures(lesson["tiny"]) == ["condition=True is_hostile=True before: None after: %b is dead at retain %copy"]
    assert "`%b` dies at `release %b`" in story(lesson["late-check"])
    lesson.says("The two have crossed")
    after = rows(ended(lesson["late-player"]).entry)
    assert after[6:11] == ["release %b", "%5 = load @g0", "store %a, @g0", "retain %copy", "release %5"]


def test_the_calls_need_room_to_cross(lesson):
    lesson.says("It is the harmless load and store between them")
    late = cl.optimize(lesson.late, [])
    code = dict(zip(rows(late.entry), late.instructions(), strict=True))
    late.entry.insert(code["%3 = retain %copy"], before=code["release %5"])
    assert cl.check(late, cl.optimize(late)).verdict == "ok"


def test_the_weak_fault(lesson):
    lesson.says("It is the `init_weak`")
    assert failures(lesson["blind"]) == []
    assert rows(cl.optimize(lesson.early).entry)[4:7] == ["%1 = init_weak %w, %a", "release %a", "retain %1"]
    assert "At `retain %1`" in story(lesson["early-check"])
    lesson.says("Now it finds the fault")
    first_elif = "        elif opcode in ("
    lesson.edit("tiny", (first_elif, f"{lesson.snippet()}\n{first_elif}"))
    lesson.run("early")
    assert failures(lesson.run("blind"))[0].endswith("before: None after: %a is dead at retain %1")


@pytest.mark.llvm
@pytest.mark.parametrize("name", ["late_retain", "early_release"])
def test_clang_really_makes_both_faults(lesson, name):
    lesson.says("`clang-19 -O2` compiles into a use after free")
    command = [
        "clang-19",
        "-target",
        "arm64-apple-macos13",
        "-fobjc-arc",
        "-O2",
        "-S",
        "-emit-llvm",
        "-o-",
        f"{name}.m",
    ]
    built = subprocess.run(command, cwd=lesson.folder, capture_output=True, text=True, check=True).stdout
    source = cl.load(lesson.folder / f"{name}.ll")
    assert cl.check(source[name], cl.parse_llvm(built)[name])[name].reason == "use after free"


def test_arc_plus(lesson):
    lesson.says("Of the six retains, LLVM leaves four and `arc-plus` two")
    assert [series["retain"] for series in bars(lesson["plus"].value).values()] == [6, 4, 2]
    assert [": ok:" in line for line in lesson["plus"].lines] == [True, True]


def test_the_game(lesson):
    lesson.says("`arc` leaves all six calls, and `arc-plus` four")
    left = [str(cl.optimize(lesson.game, name)) for name in ("arc", "arc-plus")]
    assert [text.count("retain") + text.count("release") for text in left] == [6, 4]
    lesson.says("You can get down to two calls")
    lesson.says("Delete the inner pair of `%x`")
    bench = lesson.edit("play").value
    bench.delete("middle", 4)
    assert bench.outcome.verdict == "counterexample"
    for block, index in (("middle", 1), ("hold", 0), ("drop", 0)):
        bench.delete(block, index)
    assert (bench.outcome.verdict, bench.best) == ("ok", 2)


def test_an_ok_is_no_proof(lesson):
    lesson.says("But the checker says `ok`, for it stops before that trip")
    assert lesson["seventh"].value.verdict == "ok" and "4 trips" in str(lesson["seventh"].value)
    lesson.says("`trips=8`, and it finds the use after free")
    assert lesson.edit("seventh", ("(without))", "(without), trips=8)")).value["f"].reason == "use after free"
    assert "retain" in str(cl.optimize(cl.parse(lesson.SEVENTH), "arc-plus"))
