import pytest

import compilerlab as cl
from compilerlab.errors import Location, Source
from compilerlab.ir import Cloner, Function
from compilerlab.ir.opcodes import OPCODES
from compilerlab.ir.printer import FULL
from compilerlab.ir.types import INT, Generic
from compilerlab.runtime import Run
from tests.support import PROGRAMS, checked, error_of, opcodes_in, output_of

MODULE = cl.load(PROGRAMS / "opcodes.ir")
OUTPUT = "pool 1 true 2 box 3 0 5 1.5 4 -2"


def test_every_opcode_parses_verifies_and_prints_without_loss():
    assert opcodes_in(MODULE).keys() == OPCODES.keys()
    assert str(cl.parse(str(MODULE))) == str(MODULE) == str(Cloner().clone_module(MODULE))


@pytest.mark.parametrize("passes", ["", "specialize,closures,inline,mem2reg,simplify-cfg,dce"])
def test_all_that_can_run_does(passes):
    assert output_of(checked(MODULE, passes)) == OUTPUT


@pytest.mark.parametrize("name", [name for name, opcode in OPCODES.items() if "symbolic" in opcode.traits])
def test_the_interpreter_declines_the_rest_by_name(name):
    module = Cloner().clone_module(MODULE)
    first = next(i for i in module["declined"].instructions() if i.opcode.name == name)
    module["declined"].entry.insert(Cloner().clone_instruction(first, first.block), module["declined"].entry.start)
    module["declined"].entry.start.update(operands=tuple(module["declined"].parameters[:1]))
    with pytest.raises(cl.Error, match=f"does not run `{name}`"):
        Run(module["declined"], [None, None])


class Recorder(Cloner):
    """Notes what each hook is asked about."""

    def __init__(self):
        super().__init__()
        self.asked = []
        for hook in ("remap_value", "remap_function", "remap_block", "remap_type", "remap_location", "post_process"):
            setattr(self, hook, self.noting(hook, getattr(self, hook)))

    def noting(self, hook, method):
        return lambda thing, *rest: self.asked.append((hook, thing)) or method(thing, *rest)


@pytest.mark.parametrize("name", OPCODES)
def test_a_clone_prints_as_its_original_and_each_hook_reaches_every_part(name):
    original = next(i for f in Cloner().clone_module(MODULE) for i in f.instructions() if i.opcode.name == name)
    cloner, elsewhere = Recorder(), Function("elsewhere", original.block.function.type).add_block("entry")
    clone = cloner.clone_instruction(original, elsewhere)
    assert (FULL.instruction(clone), clone.location) == (FULL.instruction(original), original.location)
    expected = [("remap_location", original.location), ("post_process", original)]
    expected += [("remap_type", type) for type in (original.type, *original.types)]
    expected += [("remap_value", value) for value in original.used_values()]
    expected += [("remap_function", value) for value in original.used_values() if isinstance(value, Function)]
    expected += [("remap_block", edge.block) for edge in original.successors]
    assert [question for question in expected if question not in cloner.asked] == []


def test_what_the_hooks_answer_is_used():
    here = Location(Source("here", "x"), 0)

    class Moving(Cloner):
        def remap_location(self, location):
            return here

    cloner, module = Moving(), Cloner().clone_module(MODULE)
    cloner.types[Generic("T")] = INT
    for name in ("same", "declined"):
        copy = cloner.clone_function(module[name], f"{name}.copy")
        assert "$T" in str(module[name]) and "$T" not in str(copy)
        assert {item.location for item in (copy, *copy.blocks, *copy.instructions())} == {here}
    checked(module, "")


def test_a_region_with_a_loop_and_a_forward_reference():
    f = cl.parse(
        "func @f(%c: i1) {\n br b(0)\na:\n br b(%next)\nb(%i: i64):\n %next = add %i, 1\n cond_br %c -> a, c\nc:\n ret\n}"
    )["f"]
    a, b = Cloner().clone_blocks([f["a"], f["b"]], f)
    assert (repr(a.terminator), repr(b.terminator)) == ("br b.1(%next.1)", "cond_br %c -> a.1, c")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("%b = alloc_box", "takes one type"),
        ("%p = extract.2 %t", "has no part 2"),
        ("%p = contents %x", "has no contents"),
        ("%s = struct<struct.P<i64>> true", "argument 1 of struct.P<i64> must be i64"),
        ("%e = enum.3<enum.E<void>>", "has no case 3"),
        ("call @g(%x)", "takes 1 type argument, but is given 0"),
        ("%c = partial_apply<i64> @g(%x)", "must be *i64"),
        ("unowned_retain %x", "needs an unowned reference"),
        ("throw 1\nnext:", "must be marked `throws`"),
    ],
)
def test_the_new_rows_are_verified(line, message):
    text = f"declare @g<$T>(in *$T)\nfunc @f(%x: Node, %t: tuple<i64, i1>) {{\n{line}\nret\n}}"
    assert message in error_of(cl.parse, text)
