"""The rules of the stack, which both strategies share."""

import pytest

import compilerlab as cl
from compilerlab.cleanups import Cleanup, Emitter, Exit, Managed, State, strategy
from compilerlab.ir import Builder
from compilerlab.ir.values import Text
from tests.support import STRATEGIES, error_of, opcodes_in, output_of


@pytest.fixture(params=STRATEGIES)
def stack(request):
    return strategy(request.param)(Emitter(Builder.function("f", c="i1", x="Node", p="*Node", q="*i64").block))


def push(stack, name, state=State.ACTIVE):
    return stack.push(Cleanup(name, lambda exit: stack.emitter.emit("print", Text(f"{name}:{exit.name}"))), state)


def printed(stack, condition=1):
    if stack.emitter.is_reachable:
        stack.emitter.emit("ret")
    return output_of(stack.emitter.function, [condition, None, None, None])


def test_only_active_cleanups_run_last_first(stack):
    with stack.scope():
        push(stack, "a"), push(stack, "b", State.DORMANT), push(stack, "c", State.PERSISTENTLY_ACTIVE)
        assert stack.has_active(0, 1) and not stack.has_active(1, 2)
    assert printed(stack) == "c:END a:END"


def test_forwarding_kills_unless_the_cleanup_is_persistent(stack):
    plain, persistent = push(stack, "a"), push(stack, "b", State.PERSISTENTLY_ACTIVE)
    stack.forward(plain), stack.forward(persistent)
    assert (plain.state, persistent.state, stack.depth) == (State.DEAD, State.DORMANT, 2)


def test_dead_cleanups_are_popped_down_to_the_innermost_scope(stack):
    outer = push(stack, "outer")
    with stack.scope():
        a, b = push(stack, "a"), push(stack, "b")
        stack.forward(outer), stack.forward(a)
        assert stack.depth == 3
        stack.forward(b)
        assert stack.entries == [outer]


def test_pop_and_emit_runs_a_cleanup_once(stack):
    with stack.scope():
        a, _ = push(stack, "a"), push(stack, "b")
        stack.pop_and_emit(a)
    assert printed(stack) == "a:END b:END"


@pytest.mark.parametrize("exit", [Exit.BRANCH, Exit.RETURN, Exit.UNWIND])
def test_a_cleanup_is_told_why_and_none_is_emitted_in_unreachable_code(stack, exit):
    out = stack.destination("out", exit)
    with stack.scope():
        push(stack, "a")
        stack.branch(out)
        assert stack.depth == 1
    stack.enter(out)
    assert printed(stack) == f"a:{exit.name}"
    assert opcodes_in(stack.emitter.function)["print"] == 1


def test_a_conditional_edge_gets_a_block_even_with_no_cleanups(stack):
    out = stack.destination("out")
    assert stack.block_for_branch(out, "edge").successors == [out.block]
    assert stack.emitter.block.name == "entry"


def test_a_cleanup_may_push_cleanups_but_not_leave_them(stack):
    def tidy(exit):
        with stack.scope():
            push(stack, "inner")

    with stack.scope():
        stack.push(Cleanup("tidy", tidy))
    scope = stack.open_scope()
    stack.push(Cleanup("sloppy", lambda exit: push(stack, "left")))
    assert "left an active cleanup" in error_of(stack.close_scope, scope)
    assert printed(stack) == "inner:END"


def test_states_are_restored_in_reverse(stack):
    entry = push(stack, "a")
    with stack.restoring() as save:
        save(entry, State.PERSISTENTLY_ACTIVE)
        stack.forward(entry)
        save(entry)
        stack.set_state(entry, State.ACTIVE)
        assert "nothing comes back" in error_of(save, entry, State.DEAD)
    assert entry.state is State.ACTIVE
    with pytest.raises(cl.Error, match="make it PersistentlyActive"), stack.restoring() as save:
        save(entry)
        stack.forward(entry)


def test_each_rule_is_an_error_that_explains_it(stack):
    with stack.scope():
        popped = push(stack, "popped")
        inside = stack.destination("inside")
    assert "would enter a cleanup's scope" in error_of(stack.branch, inside)
    dead, dormant = push(stack, "dead"), push(stack, "dormant", State.DORMANT)
    stack.forward(dead)
    outer, _ = stack.open_scope(), stack.open_scope()
    assert "has been popped" in error_of(stack.forward, popped)
    assert "that is final" in error_of(stack.set_state, dead, State.ACTIVE)
    assert "only an active cleanup" in error_of(stack.forward, dormant)
    assert "Dormant already" in error_of(stack.set_state, dormant, State.DORMANT)
    assert "cannot start out Dead" in error_of(push, stack, "x", State.DEAD)
    assert "only the innermost" in error_of(stack.close_scope, outer)
    stack.branch(out := stack.destination("out"))
    assert "no insertion point" in error_of(stack.set_state, dormant, State.ACTIVE)
    assert "needs an insertion point" in error_of(stack.branch, out)


def test_the_cloner_manages_a_new_value_like_the_old(stack):
    _, x, p, q = stack.emitter.function.parameters
    assert Managed(x).cloner(stack)(x) == Managed(x)
    assert Managed(p, is_lvalue=True).cloner(stack)(q) == Managed(q, is_lvalue=True)
    like_owned = Managed.owned(stack, x).cloner(stack)
    assert like_owned(p).entry.cleanup.description == "destroy %p"
    assert like_owned(q).entry is None
