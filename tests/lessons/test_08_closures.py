import compilerlab as cl
from tests.lessons.reading import bars, ended, faults, printed, rows, steps
from tests.support import opcodes_in


def test_what_a_closure_is(lesson):
    assert lesson["python"].value == [7]
    lesson.says("Only `total`")
    assert [i.name for i in lesson.adder["main"].instructions() if i.opcode.name == "alloc_box"] == ["total.box"]
    lesson.says("Three things are allocated")
    assert cl.run(lesson.adder).allocations == 3
    lesson.says("nothing leaks")
    assert faults(lesson["cycle"]) == ["leak"] and faults(lesson.edit("cycle", ("let me", "weak var me"))) == []


def test_our_combiner(lesson):
    lesson.says("One allocation is gone")
    assert printed(lesson["greeting"]) == printed(lesson["combiner"]) == "1 2"
    assert [lesson[cell].value.allocations for cell in ("greeting", "combiner")] == [2, 1]
    lesson.says("A double release")
    before, after = lesson["consuming"].printed.split("\n\n")
    assert "Nothing is left allocated" in before and "double release" in after


def test_the_librarys_combiner(lesson):
    assert rows(ended(lesson["library"]).entry)[1:3] == ["retain %ann", "call @greet(1, %ann)"]
    lesson.says("a retain before the call and a release after")
    borrowed = [row for row in rows(cl.optimize(lesson.greeting, "closures")["main"].entry) if "keep_alive" not in row]
    assert borrowed[1:4] == ["retain %ann", "call @greet(1, %ann)", "release %ann"]


def test_values_by_address(lesson):
    assert faults(lesson["run-addresses"]) == []
    lesson.says("The run faults at `destroy_addr %first`")
    take = ("[init]", "[take, init]")
    (fault,) = cl.run(lesson.edit("addresses", take).value).faults
    assert repr(fault.at) == "destroy_addr %first"
    moved = cl.run(lesson.edit("addresses", take, ("  destroy_addr %first\n", "")).value)
    assert moved.faults == [] and [max(n for _, n in counts) for counts in moved.watched().history.values()] == [1]
    lesson.says("In two: once on the path")
    assert str(ended(lesson["generic"])).count("destroy_addr %capture") == 2
    lesson.says("The pass declines")
    assert "critical edge `entry` → `done`" in steps(lesson["declines"]) and "Nothing has changed" in steps(
        lesson["declines"]
    )


def test_the_chart(lesson):
    lesson.says("from 11 to 1, but the counting *rises*, from 61 to 81")
    assert bars(lesson["together"].value) == {
        "allocations": {"no pass": 11, "arc-plus": 11, "closures": 1, "both": 1},
        "counting operations": {"no pass": 61, "arc-plus": 21, "closures": 81, "both": 1},
    }
    assert len({run.output for run in lesson.runs.values()}) == 1


def test_real_swift(lesson):
    lesson.says("Both calls become direct, and then every `copy_value` goes")
    before, after = opcodes_in(lesson.swift["greetTwice(_:)"]), opcodes_in(ended(lesson["twice"]))
    assert [(before[name], after[name]) for name in ("partial_apply", "copy_value")] == [(1, 0), (3, 0)]
    calls = [i for i in ended(lesson["twice"]).instructions() if i.opcode.name == "call"]
    assert [call.operands[0].name for call in calls] == ["closure #1 in greetTwice(_:)"] * 2
    assert "Nothing has changed" in steps(lesson["escapes"]) and "has none to give" in steps(lesson["escapes"])


def test_a_slot_need_not_be_given_back():
    module = cl.parse("func @main() {\n %a = alloc_stack<i64>\n %b = alloc_stack<i64>\n dealloc_stack %b\n ret\n}")
    assert cl.run(module).faults == []
