from compilerlab.analysis import LIVENESS, REACHING_STORES, Lifetime
from tests.lessons.reading import ended, keyed, steps


def test_liveness(lesson):
    lesson.says("one sweep misses that")
    assert keyed(lesson["transfer"].value)["body"] == ["%photo"]
    lesson.says("the sweep misses `%photo` there instead")
    other_order = '[function[name] for name in ("done", "test", "body", "entry")]'
    swept = keyed(lesson.edit("transfer", ("reversed(function.blocks)", other_order)).value)
    assert (swept["test"], swept["body"]) == (["%frame"], ["%frame", "%photo"])
    lesson.says("the third finds that there is nothing more")
    sweeps, top = lesson["fixed-point"].value
    assert sweeps == 3 and keyed(top)["body"] == ["%frame", "%photo"]
    assert top == {block: sorted(v.spelling for v in live) for block, live in LIVENESS(lesson.show).top.items()}


def test_reaching_stores(lesson):
    lesson.says("All three reach `while.test`")
    top = keyed(REACHING_STORES(lesson.collatz).top)
    counts = {name: sum(store.operands[1].name == "n.addr" for store in top[name]) for name in top}
    assert (counts["while.test"], counts["if.end"]) == (3, 2)
    lesson.says("these three are `s1`, `s3` and `s4`")
    assert "`if.end` gets `{s2, s3, s4, s5}`" in steps(lesson["reaching"])
    stores = [i.operands[1].name for i in lesson.collatz.instructions() if i.opcode.name == "store"]
    assert [number for number, slot in enumerate(stores, 1) if slot == "n.addr"] == [1, 3, 4]


def test_may_and_must(lesson):
    lesson.says("At `if.end`, only `rem`")
    must = keyed(lesson["own"].value)
    assert (must["if.end"], must["while.end"]) == (["rem"], [])
    lesson.says("all four kinds reach `while.end`")
    assert keyed(lesson.edit("own", ("intersection", "union")).value)["while.end"] == ["add", "div", "mul", "rem"]


def test_where_values_die(lesson):
    lesson.says("it dies on the edge `test` → `done`")
    assert Lifetime(lesson.show.entry.at(1)).frontier() == ([lesson.show["done"].start], [])
    lesson.says("which is critical, so there is no place")
    assert "ends on `entry` → `done`" in steps(lesson["critical"]) and "be split" in steps(lesson["critical"])
    lesson.says("The edge gets a block of its own")
    assert len(ended(lesson.edit("critical", ('"%x"', '"%x", split=True'))).blocks) == 4


def test_the_real_function(lesson):
    lesson.says("Only `%1`, the name of the method `next`")
    (live,) = LIVENESS(lesson.last).top[lesson.last["while.body"]]
    assert live.spelling == "%1" and "SELECTOR" in live.operands[0].name
    assert steps(lesson["real"]).count("`%song` ends on `entry` →") == 2
