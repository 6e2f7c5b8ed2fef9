import compilerlab as cl
from tests.lessons.reading import bars, ended, names, rows, steps, story


def test_constants(lesson):
    lesson.says("`@half`, by one")
    assert lesson["fold"].value["seconds"].verdict == "ok"
    assert "returns -4, where the original returns -3" in story(lesson["fold"])
    lesson.says("would do nothing for `@checksum`")
    assert str(cl.optimize(lesson.checksum, lesson.fold)) == str(lesson.checksum)
    lesson.says("works out that `%inc` is 1")
    told = steps(lesson["sccp"])
    assert told.index("`%inc = add %i.1, 1` gives `1`") < told.index("`%i.1` was `0`, but `br` in `for.inc`")
    assert "if.then" not in names(ended(lesson["sccp"]).blocks)


def test_value_numbering(lesson):
    lesson.says("the second remainder has gone")
    assert "%mul2 = mul %rem, %rem" in rows(ended(lesson["numbering"])["if.end"])
    lesson.says("`%second` is replaced by `%first`")
    assert "changes `ret %second` to `ret %first`" in str(lesson["numbering-fails"].value)


def test_code_motion(lesson):
    lesson.says("`%mul`, which is `width * height`")
    assert rows(ended(lesson["licm"]).entry)[:-1] == ["%mul = mul %width, %height"]
    lesson.says("The new version divides by zero")
    assert "`%guests` is 0" in story(lesson["hoist"]) and "division by zero" in story(lesson["hoist"])
    lesson.says("read why the division stays")
    assert "nothing shows that it cannot fail" in "".join(step.text for step in cl.trace(lesson.guarded, "licm").steps)
    by_eight = lesson.edit("guarded", ("%cake, %guests\n", "%cake, 8\n")).value["share"]
    assert "%slice = div %cake, 8" in rows(cl.optimize(by_eight, "licm").entry)


def test_what_is_not_arithmetic_in_a_loop(lesson):
    def hoisted(body):
        loop = f"br loop\nloop:\n{body}\ncond_br %c -> loop, done\ndone:\nret"
        f = cl.parse(f"declare @g(i64) [writes=nothing]\nfunc @f(%p: *i64, %n: i64, %c: i1) {{\n{loop}\n}}")["f"]
        return rows(cl.optimize(f, "licm").entry)[:-1]

    lesson.says("So is a `load`, if nothing in the loop may write to its address")
    assert hoisted("%v = load %p\nprint %v") == ["%v = load %p"]
    assert hoisted("%v = load %p\nprint %v\nstore %n, %p") == []
    lesson.says("`licm` never moves one that has an **effect**")
    assert hoisted("print %n\nstore %n, %p\ncall @g(%n)") == []


def test_dead_code(lesson):
    lesson.says("They keep each other alive")
    loop = lesson.idle["f"]["loop"]
    assert loop.arguments[1].users and loop.at(1).users
    assert "%power" not in str(ended(lesson["dce"]))


def test_all_together(lesson):
    lesson.says("Each saves 40")
    assert list(bars(lesson["chart"].value)["instructions"].values()) == [492, 452, 412, 372, 372, 292]
