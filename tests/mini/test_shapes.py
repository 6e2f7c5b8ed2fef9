"""What the lowering emits, where the output alone cannot tell."""

import pytest

import compilerlab as cl
from tests.support import STRATEGIES, TOUR, error_of, opcodes_in


def lowered(body, cleanups="shared", result=""):
    return cl.compile(
        f"class C {{ }}\nfunc t() throws -> Int {{ return 1 }}\nfunc eat(c: owned C, n: Int) {{ }}\n"
        f"func f(a: Bool, b: Bool) throws {result} {{ {body} }}",
        cleanups,
    )["f"]


def slots(f):
    return {i.name.rstrip(".0123456789") for i in f.instructions() if i.opcode.name == "alloc_stack"}


def test_inline_copies_cleanups_and_shared_does_not():
    body = "defer { print(1) }; if a { return }; if b { throw 1 }"
    assert [opcodes_in(lowered(body, cleanups))["print"] for cleanups in STRATEGIES] == [3, 1]
    assert slots(lowered(body, "inline")) == set()
    assert slots(lowered(body)) == {"cleanup.dest", "error.slot"}


def test_a_jump_through_two_cleanups_leaves_by_a_pad():
    names = [block.name for block in lowered("defer { print(1) }; do { defer { print(2) }; if a { return } }").blocks]
    assert "cleanup.pad" in names


def test_a_conditional_temporary_gets_a_flag_and_a_spill_slot():
    assert slots(lowered("print(a && C() != nil)")) == {"cleanup.active", "cleanup.spill"}
    assert slots(lowered("print(a && C() != nil)", "inline")) == set()


def test_a_cleanup_that_only_some_jumps_need_gets_a_flag():
    assert "cleanup.active" in slots(lowered("var c = try t() > 0 ? C() : nil; try t()"))


@pytest.mark.parametrize("cleanups", STRATEGIES)
def test_the_return_block_is_left_out_when_it_can_be(cleanups):
    assert len(lowered("print(1)", cleanups).blocks) == len(lowered("return 1", cleanups, "-> Int").blocks) == 1
    f = lowered("if a { return 1 }; return 2", cleanups, "-> Int")
    assert len(f["return"].predecessors) == 2
    assert slots(f) == ({"retval"} if cleanups == "shared" else set())


def test_a_condition_never_becomes_a_value():
    f = lowered("if !(a && b) || (b ? a : !a) { print(1) }")
    assert set(opcodes_in(f)) == {"cond_br", "br", "print", "ret"}
    assert sum(len(b.arguments) for b in f.blocks) == 2


def test_constant_conditions_fold_unless_the_dead_code_has_a_label():
    assert opcodes_in(lowered("if 1 > 2 && a { print(1) }")) == {"ret": 1}
    assert opcodes_in(lowered("if true && a { print(1) }"))["cond_br"] == 1
    assert opcodes_in(lowered("if a { goto l }; if false { l: print(1) }"))["print"] == 1


def test_a_computed_goto_with_no_labels_traps():
    module = cl.compile("func go(l: Label) { goto *l }\nfunc main() { here: go(&&here) }")
    assert "no label of this function" in str(cl.run(module).faults[0])


@pytest.mark.parametrize("cleanups", STRATEGIES)
def test_slots_are_in_the_entry_block_and_all_code_has_a_location(cleanups):
    for f in cl.load(TOUR, cleanups):
        assert all(i.location.source.name == str(TOUR) for i in f.instructions())
        assert all(i.block is f.entry for i in f.instructions() if i.opcode.name == "alloc_stack" and not i.operands)


@pytest.mark.parametrize("cleanups", STRATEGIES)
def test_a_lowering_can_be_played(cleanups):
    for f in cl.load(TOUR, cleanups):
        player = cl.step(cl.trace_lowering(f, cleanups))
        for index in range(0, len(player.trace.steps), 3):
            player.go_to(index)
            assert player.step.source.source.is_mini
        player.go_to(-1)
        assert str(player.trace.function) == str(f)
    assert "not compiled from Mini" in error_of(cl.trace_lowering, cl.parse("func @f() { ret }"))
