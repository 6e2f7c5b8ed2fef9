import pytest

import compilerlab as cl
from tests.support import PLAYLIST, error_of

EVERYTHING = """\
global @g [constant, section="__DATA,x"]
global @h = @g
declare @use(ptr, ...) -> i32 [writes=nothing]

func @"odd name"(%x: owned Box, %p: inout *i64, %n: i64) -> Box {
entry:
  %slot = alloc_stack<Box>
  store %x, %slot
  %same = cmp.eq %n, -1
  %r = invoke @use(%x, 3: i8) with tag(%n) -> loop(%n, null), pad [tail]
loop(%i: i64, %"<b>\\22": ptr):
  %j = add %i, 1
  switch %j -> loop(%j, @g), 0: exit, 7: exit
pad:
  %e: "{ ptr, i32 }" = landing_pad
  resume %e
exit:
  release const.offset("getelementptr (i8, ptr @g, i64 4)", @g): ptr [imprecise]
  ret %x
}
"""


def test_text_survives_a_round_trip():
    assert str(cl.parse(EVERYTHING)) == EVERYTHING


def test_imported_llvm_survives_as_our_text(tmp_path):
    module = cl.load(PLAYLIST)
    cl.save(module, tmp_path / "direct.ll")
    cl.save(module, tmp_path / "ours.ir")
    cl.save(cl.load(tmp_path / "ours.ir"), tmp_path / "indirect.ll")
    assert (tmp_path / "indirect.ll").read_text() == (tmp_path / "direct.ll").read_text()


def test_a_value_may_be_used_above_the_line_that_defines_it():
    f = cl.parse("func @f() -> i64 {\n br b\na:\n %y = add %x, %x\n ret %y\nb:\n %x = add 1, 2\n br a\n}")["f"]
    assert f["a"].instructions[0].operands[0] is f["b"].instructions[0]


@pytest.mark.parametrize(
    ("body", "place", "message"),
    [
        ("  retian %x", "2:3", "did you mean `retain`?"),
        ("  retain %z\n  ret", "2:10", "%z is never defined"),
        ("  br exti\nexit:\n  ret", "2:6", "did you mean `exit`?"),
        ("  %x = retain %x\n  ret", "2:3", "%x is defined twice"),
        ("  call @g()\n  ret", "2:8", "@g is not declared"),
        ("  retain %x %x", "2:13", "expected the end of the line"),
        ("  retain %x", "2:3", "must end with a terminator"),
        (f"  %p = alloc_stack<{'*' * 500}ptr>", "2:120", "nested more than 100 deep"),
    ],
)
def test_errors_name_the_place(body, place, message):
    text = error_of(cl.parse, f"func @f(%x: ptr) {{\n{body}\n}}")
    assert text.startswith(f"<text>:{place}: error:")
    assert message in text
    assert text.endswith("^")


def test_the_caret_is_under_the_fault():
    *_, line, caret = error_of(cl.parse, "func @f() {\n\trelease %nope\n ret }").splitlines()
    assert line[caret.index("^") :] == "%nope"
