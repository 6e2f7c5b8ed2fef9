from tests.lessons.reading import ended, rows, steps


def test_carrying_the_value_on_is_wrong(lesson):
    lesson.says("It makes `ret %half`")
    assert "to `ret %half`" in str(lesson["fails"].value) and "entry -> done" in str(lesson["fails"].value)
    lesson.says("the function ends in `ret 5`")
    lesson.edit("slots", ("store %half", "store 5"))
    lesson.run("simple")
    assert rows(lesson.run("fails").value["fare"]["done"]) == ["ret 5"]


def test_arguments_everywhere(lesson):
    assert lesson["everywhere"].lines == ["[5, 10]"]
    lesson.says("Twelve: two for each block")
    assert lesson["waste"].lines[0] == "111 steps, with 12 block arguments"
    assert [len(argument.inputs()) for argument in lesson.wasteful["if.then"].arguments] == [1, 1]


def test_arguments_where_they_are_needed(lesson):
    lesson.says("that makes three")
    arguments = lesson.arguments_of(ended(lesson["mem2reg"]))
    placed = sorted((argument.name.partition(".")[0], argument.block.name) for argument in arguments)
    assert placed == [("n", "if.end"), ("n", "while.test"), ("steps", "while.test")]
    lesson.says("stays in memory")
    assert "`%n` must stay in memory" in steps(lesson["escape-why"])


def test_real_c(lesson):
    lesson.says("Three: `debug`, `sum` and `i`")
    assert len(lesson.slots_of(lesson.c["checksum"])) == 5
    checksum = lesson.promoted["checksum"]
    assert [argument.name.partition(".")[0] for argument in checksum["for.cond"].arguments] == ["debug", "sum", "i"]
    lesson.says("from 988 steps to 492, and not one load is left")
    assert lesson["real"].lines == [
        "prints 700 in 988 steps, of which 404 are loads",
        "prints 700 in 492 steps, of which 0 are loads",
    ]
    assert rows(checksum["if.end"])[:2] == ["%rem = rem %i.1, %width", "%rem1 = rem %i.1, %width"]


def test_arguments_only_at_the_iterated_frontier(lesson):
    assert lesson["minimal"].lines == ["6 reaches 1 in 8 steps"]
    assert len(lesson.arguments_of(lesson.lean)) == 2 and "n.addr" not in {s.name for s in lesson.slots_of(lesson.lean)}
    lesson.says("the loop now tests `%start` on every trip")
    stuck = lesson.edit("minimal", (', "while.test"', ""))
    assert stuck.value["while.test"].start.operands[0].name == "start" and "1,000 steps" in stuck.printed
