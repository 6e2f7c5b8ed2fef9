"""An instruction with several results."""

import pytest

import compilerlab as cl
from compilerlab.analysis import LIVENESS
from compilerlab.ir import Builder, Cloner, literal
from tests.support import checked, error_of, opcodes_in, output_of

PROGRAM = """\
func @second(%pair: tuple<i64, i64>) -> i64 {
entry:
  (%a: i64, %b: i64) = destructure %pair
  (%c: i64, %d: i64) = destructure %pair
  br next
next:
  ret %b
}

func @main() {
entry:
  %pair = tuple 1, 2
  %n = call @second(%pair)
  print %n
  ret
}
"""


@pytest.mark.parametrize("passes", ["", "dce", "inline,simplify-cfg,dce", "sccp,gvn,licm,dce", "mem2reg,arc,arc-plus"])
def test_it_is_printed_run_and_optimized(passes):
    module = cl.parse(PROGRAM)
    assert str(module) == PROGRAM
    assert output_of(better := checked(module, passes)) == "2"
    assert cl.check(module, better).verdict == "ok"


def test_it_is_needed_as_long_as_one_result_is():
    f = cl.parse(PROGRAM)["second"]
    assert opcodes_in(cl.optimize(f, "dce"))["destructure"] == 1
    assert [value.name for value in LIVENESS(f).bottom[f.entry]] == ["b"]
    assert "`ret %b` still uses it" in error_of(f.entry.at(0).erase)


def test_its_results_are_verified():
    assert "a result for each part" in error_of(cl.parse, PROGRAM.replace("%c: i64, ", ""))
    assert "does not give several" in error_of(cl.parse, "func @f() {\n(%a: i64, %b: i64) = add 1, 2\nret\n}")


def test_a_cloner_can_put_another_value_in_a_clones_place():
    class Simplifying(Cloner):
        def post_process(self, original, clone):
            if clone.opcode.name == "add" and clone.operands[1] is literal(0):
                return clone.operands[0]
            return Builder(clone.block).emit("sub", 0, clone, name="minus") if clone.opcode.name == "mul" else None

    f = cl.parse("func @f(%n: i64) -> i64 {\n%a = add %n, 0\n%b = mul %a, 3\nret %b\n}")["f"]
    copy = Simplifying().clone_function(f, "g")
    assert list(map(repr, copy.instructions())) == ["%b = mul %n, 3", "%minus = sub 0, %b", "ret %minus"]


def test_a_learners_slips_get_clear_errors():
    f = cl.parse("func @f(%n: i64) -> i64 {\n%a = add %n, 1\nret %a\n}")["f"]

    def assigns(function):
        function.entry.start.operands = [function.parameters[0]]

    class Forgetful(Cloner):
        def remap_value(self, value):
            super().remap_value(value)

    assert "instruction.update(operands=" in error_of(cl.optimize, f, assigns)
    assert "`literal(8)` makes one" in error_of(f.entry.start.replace_uses, 8)
    assert "`literal(2)` makes one" in error_of(f.entry.start.update, operands=[f.parameters[0], 2])
    assert "your `remap_value` returned nothing" in error_of(Forgetful().clone_function, f, "g")
