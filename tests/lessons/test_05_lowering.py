import compilerlab as cl
from tests.lessons.reading import ended, names, printed, rows
from tests.support import opcodes_in


def test_our_compiler(lesson):
    assert lesson["lowering"].lines == ["120"]
    lesson.says("The two slots become two arguments of `while.test`")
    promoted = lesson.edit("lowering", ("print(cl.run", 'factorial = cl.optimize(factorial, "mem2reg")\nprint(cl.run'))
    assert len(promoted.value["while.test"].arguments) == 2 and promoted.lines == ["120"]


def test_return(lesson):
    lesson.says("Two terminators")
    assert "`ret 9` has already ended `if.then`" in str(lesson["early"].value)
    assert lesson["careful"].value == [3, 9]
    assert rows(ended(lesson["mini"])["if.then"]) == ["store 9, %retval", "br return"]


def test_break_and_continue(lesson):
    lesson.says("2, 0, 3")
    assert printed(lesson["run-loops"]) == "2 0 3"
    main = lesson.loops["main"]
    assert (rows(main["case"]), rows(main["case.1"])) == (["br while.test"], ["br switch.end"])


def test_conditions(lesson):
    lesson.says("None in `@direct`")
    assert [opcodes_in(f)["xor"] for f in lesson.conditions] == [0, 1]
    assert rows(lesson.conditions["direct"]["and.right"]) == ["cond_br %b -> if.end, if.then"]
    lesson.says("Only in the `if` of `@clamp`")
    c = lesson["real"].value
    assert c["first_factor"]["land.end"].arguments and "return" in names(c["clamp"].blocks)
    assert [block for block in c["clamp"].blocks if block.arguments] == [c["clamp"].entry]


def test_labels(lesson):
    lesson.says("In `@kept`")
    assert ["print 1" in str(f) for f in lesson.constants] == [False, True]
    assert cl.run(lesson.constants["kept"], [True]).output == "1\n2\n"
    lesson.says("Four of the six")
    run = cl.run(lesson.jumps)
    assert sum(len(block.successors) for block in lesson.jumps["main"].blocks) == 6
    assert run.counts["switch"] == 2 and not run.counts["br"] and run.output == "1\n2\n"


def test_arrays(lesson):
    lesson.says("No. The check compares with `%rows`")
    assert printed(lesson["run-arrays"]) == "0" and "%outside = cmp.uge 1, %rows" in rows(lesson.arrays["main"].entry)
