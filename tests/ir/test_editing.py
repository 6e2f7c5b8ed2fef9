from hypothesis import given
from hypothesis import strategies as st

import compilerlab as cl
from compilerlab.analysis import problems
from compilerlab.ir import Builder, Cloner, Edge
from compilerlab.ir.surgery import split_edge
from compilerlab.passes.arc import arc
from tests.support import PLAYLIST, error_of, function, lines


def users(f):
    values = [*f.instructions(), *(a for block in f.blocks for a in block.arguments)]
    return {value: dict(value.users) for value in values}, {block: set(block.branches) for block in f.blocks}


def test_the_builder_makes_a_loop_that_verifies():
    b = Builder.function("count", n="i64")
    loop, done = b.add_block("loop", i="i64"), b.add_block("done")
    b.emit("br", to=[Edge(loop, b.block.arguments)])
    b.move_to(loop)
    less = b.emit("sub", loop.arguments[0], 1)
    b.emit("cond_br", b.emit("cmp.gt", less, 0), to=[Edge(loop, (less,)), done])
    b.move_to(done)
    b.emit("ret")
    assert problems(loop.function) == []
    assert loop.predecessors == [loop.function.entry, loop]


def test_an_instruction_that_is_used_cannot_be_erased():
    f = function("%r = retain %x\ncall @use(%r)\nret")
    assert "`call @use(%r)` still uses it" in error_of(f.entry.instructions[0].erase)
    assert len(f.entry.instructions) == 3


@given(st.lists(st.tuples(st.sampled_from("ersim"), st.integers(0, 999), st.integers(0, 999)), max_size=25))
def test_the_journal_winds_back_to_every_moment(actions):
    f = cl.load(PLAYLIST)["last"]
    journal = f.record()
    moments = [(0, str(f), users(f))]
    for action, a, b in actions:
        everything = list(f.instructions())
        one, other = everything[a % len(everything)], everything[b % len(everything)]
        if action == "e" and not one.users and not one.is_terminator:
            one.erase()
        elif action == "r":
            one.replace_uses(f.parameters[0])
        elif action == "s" and one.successors:
            split_edge(one, 0, "middle")
        elif action == "i":
            Builder(one).emit("retain", f.parameters[0])
        elif action == "m" and one is not other:
            other.block.insert(one, other)
        moments.append((journal.position, str(f), users(f)))
    for position, text, use_lists in moments[::-1] + moments:
        journal.seek(position)
        assert (str(f), users(f)) == (text, use_lists)


def test_a_cloned_module_shares_nothing_with_its_original():
    module = cl.load(PLAYLIST)
    before = str(module)
    copy = Cloner().clone_module(module)
    assert str(copy) == before
    for f in copy:
        arc(f)
        named = [v for i in f.instructions() for v in i.used_values() if hasattr(v, "module")]
        assert all(value.module is copy for value in named)
    assert str(module) == before != str(copy)


def test_a_hook_changes_the_clone():
    f = function("retain %x\nret")

    class Swap(Cloner):
        def remap_value(self, value):
            return super().remap_value(f.parameters[1] if value is f.parameters[0] else value)

    assert lines(Swap().clone_function(f, "other")) == ["entry:", "retain %y", "ret"]
