from tests.lessons.reading import bars, faults, printed, rows


def test_cpython(lesson):
    lesson.says("They add three")
    assert lesson["cpython"].lines == ["more references: 3", "the names are gone", "dies", "the shelf is empty"]
    assert lesson["collector"].lines == ["alive: True", "dies", "alive: False"]


def test_our_runtime(lesson):
    assert lesson["by-hand"].lines == ["counts: 1 1", "1 dies", "2 dies"]
    lesson.says("Nodes 2 and 3 both die")
    assert lesson["unlink"].lines == ["2 dies", "3 dies", "use after free of 3"]
    assert lesson["mended"].lines == ["2 dies"]
    lesson.says("keeps the other's count at one")
    assert lesson["ring"].lines == ["counts: 1 1"] and lesson["tracing"].value == [1, 2]


def test_orders_of_death(lesson):
    lesson.says("3, 0, 4, 1, 2")
    assert printed(lesson["program"]) == "3 0 4 1 2"
    lesson.says("In the second. `take` owns")
    assert printed(lesson["conventions"]) == "0 1 2 0"
    lesson.says('"in the pool", "dies", "after the pool"')
    assert printed(lesson["pool"]) == "in the pool dies after the pool"


def test_cycles(lesson):
    assert faults(lesson["pets"]) == ["leak"]
    lesson.says("it prints `true`. Then try `unowned var person`, which ends in a trap")
    assert printed(lesson.edit("pets", ("var person", "weak var person"))) == "person true dog"
    assert faults(lesson.edit("pets", ("var person", "unowned var person"))) == ["trap"]
    lesson.says("a release on the way out")
    real = lesson["real"].value
    assert "%0 = load_weak_retained %block.capture.addr" in rows(real.entry) and "release %0" in rows(real["if.end"])


def test_the_cost(lesson):
    lesson.says("executes 101 of them")
    assert [series["retain"] for series in bars(lesson["cost"].value).values()] == [101, 0]


def test_the_counts_over_time(lesson):
    lesson.says("But why does node 1 rise?")
    history = lesson["program"].value.watched().history
    assert [max(count for _, count in changes) for changes in history.values()] == [2, 2, 1, 1]
    assert "retain %a" in rows(lesson.program["main"].entry)
