import compilerlab as cl
from compilerlab.tracing import Sentence
from tests.support import error_of, function, lines


def drop_releases(f):
    for instruction in f.instructions():
        if instruction.opcode.name == "release":
            instruction.erase()


def test_a_python_function_is_a_pass_and_its_edits_are_steps():
    f = function("release %x\nrelease %y\nret")
    assert lines(cl.optimize(f, drop_releases)) == ["entry:", "ret"]
    steps = cl.trace(f, drop_releases).steps[1:-1]
    assert [(step.text, step.position) for step in steps] == [
        ("`drop_releases` removes `release %x`.", 1),
        ("`drop_releases` removes `release %y`.", 2),
    ]
    assert len(lines(f)) == 4


def test_a_pass_may_narrate_for_itself():
    def talker(f, narrator):
        narrator.say(Sentence("{} ends it.", f.entry.terminator))

    assert cl.trace(function("ret"), ["arc", talker]).steps[-2].text == "`ret` ends it."


def test_a_pass_that_breaks_the_ir_is_shown_the_edit_that_did_it():
    def careless(f):
        made, use, last = list(f.entry.instructions)[:3]
        last.erase()
        f.entry.insert(use, before=made)
        made.set(tail=True)

    message = error_of(cl.optimize, function("%v = call @make()\ncall @use(%v)\nrelease %x\nret"), careless)
    assert "`careless` broke @f: %v is used before its definition" in message
    assert "edit 2 of 3, which moves `call @use(%v)` before `%v = call @make()`" in message


def test_an_unknown_pass_is_named():
    assert "did you mean `arc`?" in error_of(cl.optimize, function("ret"), "arcc")


def test_a_sentence_takes_whatever_format_does():
    f = function("%r = retain %x\nret")
    assert (
        str(Sentence("{0:v} is {0.name}, {1!r}, {2:,}, {3[1]}", f.entry.start, "a", 1000, "xy"))
        == "`%r` is r, 'a', 1,000, y"
    )
