import compilerlab as cl
from compilerlab.analysis import critical_edges
from tests.lessons.reading import edges, printed, steps


def test_distance(lesson):
    lesson.says("It returns 7, and never visits `down`")
    assert (
        lesson["interpreter"].value == 7 and "gives 7" in steps(lesson["walk"]) and "down" not in steps(lesson["walk"])
    )
    assert "cond_br (%less = cmp.lt %a, %b,)" in lesson["objects"].lines
    lesson.says("On the path `entry` → `done`")
    assert "the path entry -> done" in str(lesson["broken"].value)


def test_the_swap_problem(lesson):
    lesson.says("it doubles on each trip")
    right = "[0, 1, 1, 2, 3, 5, 8, 13]"
    assert lesson["compare"].lines == ["ours: [0, 1, 2, 4, 8, 16, 32, 64]", f"library: {right}"]
    lesson.says("the two rows will agree")
    last_two = "\n".join(lesson.cells["interpreter"].source.partition("\n\n\ninterpret(")[0].splitlines()[-2:])
    lesson.edit("interpreter", (last_two, lesson.snippet()))
    lesson.run("fibonacci")
    assert lesson.run("compare").lines == [f"ours: {right}", f"library: {right}"]


def test_building_the_loop(lesson):
    assert lesson["run-bench"].value == "Finish the function first."
    bench = lesson.edit("bench").value
    bench.add_block("loop")
    bench.add_argument("loop", "%i: i64")
    for line in ("print %i", "%next = add %i, 1", "%more = cmp.lt %next, %n"):
        lesson.says("`print %i`, then `%next = add %i, 1`, then `%more = cmp.lt %next, %n`")
        bench.add_instruction("loop", line)
    bench.add_block("done")
    bench.set_terminator("done", "ret")
    for edge in (("entry", "loop"), ("loop", "loop"), ("loop", "done")):
        bench.connect(*edge)
    assert bench.problems()
    lesson.says("`br loop(0)` and `cond_br %more -> loop(%next), done`")
    bench.edit_instruction("entry", 0, "br loop(0)")
    bench.edit_instruction("loop", 3, "cond_br %more -> loop(%next), done")
    lesson.says("It prints 0, which is one number too many")
    assert printed(lesson.run("run-bench")) == "0"
    assert cl.run(bench.result(), [False, 3]).output.split() == ["0", "1", "2"]


def test_kinds_of_edge(lesson):
    assert edges(lesson["postorder"].value[1]) == {"body test"}
    lesson.says("Three: `test` → `done`, `body` → `done`, and the back edge")
    assert edges(critical_edges(lesson.search)) == {"test done", "body done", "body test"}
    lesson.says("Two critical edges are left")
    bench = lesson.edit("edges").value
    bench.split_edge("body", "done")
    assert len(critical_edges(bench.result())) == 2


def test_the_real_function(lesson):
    lesson.says("four edges, and all four are critical")
    last = lesson.last
    assert len(critical_edges(last)) == sum(len(block.successors) for block in last.blocks) == 4
    assert [len(last[name].arguments) for name in ("while.body", "while.end")] == [1, 1]
    assert str(last).count("call @objc_msgSend") == 3


def test_a_truth_value_prints_as_a_word_and_returns_as_a_number():
    run = cl.run(cl.parse("func @f() -> i1 {\n %c = cmp.lt 1, 3\n print %c\n ret %c\n}")["f"])
    assert (run.output, repr(run.result)) == ("true\n", "1")
