import compilerlab as cl
from tests.lessons.reading import ended, rows, steps
from tests.support import error_of, opcodes_in


def copies(function):
    return [i.spelling for i in function.instructions() if i.opcode.name == "copy_value"]


def test_the_rule_is_about_names(lesson):
    lesson.says("No. `%photo` has been consumed")
    assert "`%photo` is consumed by `call @keep(%photo)`" in str(lesson["strict"].value)
    unchecked = str(lesson.module).replace("@look(%spare)", "@look(%photo)").replace(" [ossa]", "")
    assert cl.run(cl.parse(unchecked)["frame"]).faults == []
    assert lesson["verifier"].value == {"photo": "fine", "spare": "fine"}


def test_our_verifier_knows_no_paths(lesson):
    lesson.says("Our verifier gets both wrong")
    assert lesson["wrong"].value == {"either": "too late at destroy_value %photo", "maybe": "fine"}
    assert lesson.fault.function.name == "maybe" and "leaks on the path entry -> done" in str(lesson.fault)
    assert "leaks" in steps(lesson["library"])
    lesson.says("the path through `give` consumes the photo twice")
    lesson.edit("branches", ("done:\n", "done:\n  destroy_value %photo\n"))
    lesson.run("library")
    assert "consumed twice" in str(lesson.fault) and "give" in str(lesson.fault)


def test_our_copy_propagation(lesson):
    assert rows(ended(lesson["propagate"]).entry) == ["call @look(%photo)", "call @look(%photo)", "ret"]
    lesson.says("the very pattern for which LLVM must keep a pair")
    counted = "declare @look(ptr)\nfunc @f(%x: ptr) {\nretain %x\ncall @look(%x)\ncall @look(%x)\nrelease %x [imprecise]\nret\n}"
    assert opcodes_in(cl.optimize(cl.parse(counted), "arc"))["retain"] == 1
    lesson.says("The copy outlives its original")
    assert "broke @given: `%photo` is consumed by `call @keep(%photo)`" in str(lesson["caught"].value)


def test_the_librarys_copy_propagation(lesson):
    lesson.says("Only `%b`")
    assert copies(ended(lesson["three"])) == ["%b"] and rows(ended(lesson["three"]).entry)[-1] == "ret %photo"


def test_a_borrow(lesson):
    lesson.says("the borrow is still open")
    end, destroy = "  end_borrow %borrowed\n", "  destroy_value %photo\n"
    refusal = str(lesson.edit("borrow", (end + destroy, destroy + end)).value)
    assert "`%photo` is consumed by `destroy_value %photo`" in refusal and "end_borrow" in refusal


def test_real_swift(lesson):
    lesson.says("The one in `show`")
    assert [len(copies(lesson.album[name])) for name in ("show(_:)", "choose(_:for:)")] == [1, 1]
    assert "%shown = begin_borrow %photo" in rows(ended(lesson["show"]).entry) and not copies(ended(lesson["show"]))
    assert copies(ended(lesson["choose"])) and "has none to give" in steps(lesson["choose"])
    lesson.says("it holds a unit until `draw` returns")
    (load,) = [i for i in lesson["preview"].value.instructions() if i.opcode.name == "load"]
    assert "copy" in load.attrs
    assert [user.opcode.name for user in sorted(load.users, key=lambda i: i.index)] == ["call", "destroy_value"]


def test_what_the_rule_does_not_see(lesson):
    lesson.says("the program now unlocks before it works")
    assert lesson["early"].value == [["working", "unlocked"], ["unlocked", "working"]]
    assert "leaks" in error_of(cl.parse, str(lesson.locking).replace("destroy_value %lock", ""))
