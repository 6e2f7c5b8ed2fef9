import compilerlab as cl
from tests.lessons.reading import bars


def without_counting(function):
    for instruction in function.instructions():
        if instruction.opcode.name in ("retain", "release") and instruction.operands[0].name == "x":
            instruction.erase()


def test_the_rivals(lesson):
    assert lesson["score"].lines == ["{'no_pass': 290, 'arc': 194, 'arc_plus': 138}"]
    for rival in ("arc", "arc-plus"):
        assert cl.check(lesson.workload, cl.optimize(lesson.workload, rival)).verdict == "ok"
    lesson.says("In the four other functions that neither improves, the pair is needed")
    calls = bars(lesson["score"].value)
    untouched = [name for name in calls["arc"] if len({series[name] for series in calls.values()}) == 1]
    report = cl.check(lesson.workload, cl.optimize(lesson.workload, without_counting))
    assert len(untouched) == 5 and [name for name in untouched if report[name].verdict == "ok"] == ["same_test_twice"]


def test_the_gate(lesson):
    lesson.says("`@second_name`, where the use after the danger")
    assert [name for name, verdict in lesson["first-try"].value.items() if verdict != "ok"] == ["second_name"]
    lesson.says("The score of 194 equals LLVM's")
    assert lesson["first-try"].lines == ["194 calls executed"]
    lesson.says("with a score of 214")
    mended = lesson.edit("first-try", ("    return x in instruction.operands", lesson.snippet()))
    assert set(mended.value.values()) == {"ok"} and mended.lines == ["214 calls executed"]
    project = cl.exercise("best_optimizer")
    assert all(project.judge(lesson.first_try, goal) for goal in (*project.cases(), *project.cases(hidden=True)))


def test_a_pair_can_move_onto_the_path_that_needs_it(lesson):
    lesson.says("Look at `@lock`")
    before = lesson.workload["lock"]
    after = cl.optimize(before, [])
    after["work"].insert(after.entry.at(0), before=after["work"].at(0))
    after["work"].insert(after["done"].at(0), before=after["work"].terminator)
    assert cl.check(before, after).verdict == "ok" and lesson.executed(after) < lesson.executed(before)


def test_the_lab_scores_as_the_lesson_does(lesson):
    message = cl.exercise("best_optimizer").check(lambda function: None).failure.message
    assert "no pass 290, `arc` 194, `arc-plus` 138, yours 290" in message
