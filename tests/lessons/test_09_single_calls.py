import compilerlab as cl
from compilerlab.runtime import World
from tests.lessons.reading import ended, rows, steps, story
from tests.support import function, opcodes_in


def test_calls_that_do_nothing(lesson):
    lesson.says("while `@use` still needs its result")
    assert "`call @use(%s)` still uses it" in str(lesson["peephole-fails"].value)
    assert not lesson.has_no_count(lesson.idle["f"].entry.at(1))
    right = ["call @use(@greeting)", "release %x", "ret"]
    assert rows(lesson["roots"].value["f"].entry) == rows(cl.optimize(lesson.idle)["f"].entry) == right
    lesson.says("In `some`, as `release %x`")
    assert "release %x" in rows(ended(lesson["null-paths"])["some"])


def test_returning(lesson):
    lesson.says("The first two cancel")
    assert rows(ended(lesson["cancel"]).entry) == ["call @use(%x)", "retain %y", "call @use(%y)", "ret"]
    assert "release %x" in rows(ended(lesson["cheaper"]).entry)
    lesson.says("It now stays as it is")
    lesson.edit("unused", ("  ret", "  call @use(%x)\n  ret"))
    assert "autorelease %x" in rows(ended(lesson.run("cheaper")).entry)


def test_weak_slots(lesson):
    assert lesson["python"].lines == ["False", "True"]
    lesson.says("By dropping the last reference to `%x`")
    assert "`%x` dies at `call @clobber()`" in story(lesson["naive"])
    lesson.says("The original would then load null")
    seen = []
    world = World(
        clobber=lambda machine: machine.destroy_values([seen.pop()]), use=lambda machine, found: seen.append(found)
    )
    caller = "\nfunc @main() {\n%x = alloc_object<Song>\ncall @use(%x)\n%slot = alloc_stack<ptr>\ninit_weak %slot, null\ncall @f(%slot, %x)\ndestroy_weak %slot\nret\n}"
    assert cl.run(cl.parse(str(lesson.weak) + caller), world=world).faults == [] and seen == [None]
    lesson.says("The first. Only `@peek`")
    assert [row for row in rows(ended(lesson["forwarded"]).entry) if "load" in row] == ["%second = load_weak %slot"]
    lesson.says("Each time both loads stay")
    for line in ("store_weak %other, null", "release %x"):
        lesson.edit("forward", ("call @peek(%x)", line))
        player = lesson.run("forwarded")
        assert opcodes_in(ended(player))["load_weak"] == 2 and f"as `{line}` may" in steps(player)


def test_a_load_of_another_slot_is_harmless(lesson):
    lesson.says("So is a load of another weak slot")
    lesson.says("A retain is harmless too, but LLVM does not look past one")
    lesson.edit("forward", ("call @peek(%x)", "retain %x"))
    assert opcodes_in(ended(lesson.run("forwarded")))["load_weak"] == 2
    body = "store_weak %s, %x\n%w = load_weak %t\n%v = load_weak %s\ncall @use(%v)\ncall @use(%w)\nret"
    before, after = (
        function(text, "(%s: *ptr, %t: *ptr, %x: ptr)") for text in (body, body.replace("use(%v", "use(%x"))
    )
    assert cl.check(before, after).verdict == "ok"


def test_the_real_function(lesson):
    lesson.says("not `%a`, but `%1`")
    assert "so `retain %1` takes its place" in steps(lesson["real"]) and "another root" in steps(lesson["real"])
