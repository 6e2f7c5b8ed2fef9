from itertools import pairwise

import compilerlab as cl
from tests.lessons.reading import ended, printed, rows, steps


def test_what_must_happen(lesson):
    lesson.says("2, 1; and then 4, 3, 2, 1")
    assert printed(lesson["work"]) == "2 1 then 4 3 2 1"


def test_our_compiler(lesson):
    lesson.says("it prints 4 and 3")
    assert lesson["naive"].value == {True: ["2", "1"], False: ["4", "3"]}
    assert lesson["mended"].lines == ["{True: ['2', '1'], False: ['4', '3', '2', '1']}"]
    lesson.says("the code has only one `print 2`")
    lesson.edit("naive", ('("defer", 2)', '("do", [("defer", 2)])'))
    assert str(lesson.run("mended").value).count("print 2") == 1


def test_the_two_strategies(lesson):
    lesson.says("Twice: once for the `return`")
    assert [str(ended(lesson[way])).count("print 2") for way in ("inline", "shared")] == [2, 1]
    assert "noted as a fix-up" in steps(lesson["shared"]) and "leaves by a pad" in steps(lesson["shared"])
    lesson.says("print 2, switch, pad, release `log`, and on to the return block")
    shared = ended(lesson["shared"])
    way_out = [shared[name] for name in ("if.then", "cleanup", "cleanup.pad", "cleanup.1", "return")]
    assert all(after in before.successors for before, after in pairwise(way_out))
    assert "print 2" in rows(way_out[1]) and "release %log" in rows(way_out[3])
    lesson.says("its two stores, and the one call")
    clang = str(lesson["clang"].value)
    assert clang.count(", %cleanup.dest.slot") == 2 and clang.count("call @close_file") == 1


def test_the_destination_slot(lesson):
    assert [cl.run(lesson.by_hand["f"], [early]).output.split() for early in (True, False)] == [["2"], ["4", "2", "5"]]
    lesson.says("goes on to print 5")
    broken = lesson.edit("by-hand", ("store 1, %dest", "store 0, %dest")).value
    assert cl.run(broken["f"], [True]).output.split() == ["2", "5"]


def test_the_workbench(lesson):
    lesson.says("Swift's way has three of `B`")
    bench = lesson.edit("bench").value
    bench.push()
    bench.open_scope()
    bench.push()
    bench.return_()
    bench.branch_out(1)
    bench.finish()
    copies = [str(bench.function(way)).count(f'print "{name}"') for way in ("inline", "shared") for name in "AB"]
    assert copies == [2, 3, 1, 1]


def test_forwarding(lesson):
    lesson.says("`open` does, in the block `unwind`")
    opening = ended(lesson["forwarding"])
    assert "release %file" in rows(opening["unwind"]) and "release %file" not in rows(opening["normal"])
    assert "`A` is Dead, and that is final" in str(lesson["states"].value)
    lesson.says("it can be made Active again")
    assert lesson.edit("states", ('push("A")', 'push("A", "PersistentlyActive")')).value is None
    assert lesson.states.table().rows[0].cells[0] == "Active"
    lesson.states.undo()
    assert lesson.states.table().rows[0].cells[0] == "Dormant"


def test_a_conditional_cleanup(lesson):
    assert {"cleanup.active", "cleanup.spill"} <= {i.name for i in lesson["conditional"].value.instructions()}
    lesson.says("with `null` from the other arm")
    assert rows(lesson.edit("conditional", ('"shared"', '"inline"')).value["cond.false"]) == ["br cond.end(0, null)"]


def test_sizes(lesson):
    lesson.says("each further exit costs 19 instructions, and with 2 it costs 7")
    sizes = lesson.sizes
    assert [{line[n + 1] - line[n] for n in range(1, 8)} for line in sizes.values()] == [{7}, {19}, {4}, {4}]
    assert all(sizes[f"inline, {n} objects"][1] < sizes[f"shared, {n} objects"][1] for n in (2, 8))


def test_real_swift(lesson):
    lesson.says("Three, three and two")
    source, target, defer = "destroy_value %source", "destroy_value %target", 'call @"$defer #1 () in backUp(_:)"()'
    exits = [[row for row in rows(block) if row in (source, target, defer)] for block in lesson["sil"].value.blocks]
    assert sorted(filter(None, exits)) == [[defer, source], [target, defer, source], [target, defer, source]]
