import pytest

import compilerlab as cl
from compilerlab.passes import copy_propagation_events as events
from tests.support import checked, function, lines, ownership_form


def decisions(body):
    f = cl.parse(ownership_form(body))["f"]
    return [type(event) for event in cl.trace(f, "copy-propagation").events], checked(f, "copy-propagation"), f


@pytest.mark.parametrize(
    ("body", "decision", "result"),
    [
        ("%y = copy_value %g; call @look(%y); destroy_value %y; destroy_value %x; ret", events.OriginalOutlives, "call @look(%g); destroy_value %x; ret"),
        ("%y = copy_value %x; call @look(%y); destroy_value %y; destroy_value %x; ret", events.OriginalOutlives, "call @look(%x); destroy_value %x; ret"),
        ("%y = copy_value %x; destroy_value %x; call @take(%y); ret", events.HandedOn, "call @take(%x); ret"),
        ("%y = copy_value %x; destroy_value %x; call @look(%y); destroy_value %y; ret", events.HandedOn, "call @look(%x); destroy_value %x; ret"),
        ("%y = copy_value %x; %v = move_value %y [lexical]; call @look(%v); destroy_value %v; destroy_value %x; ret", events.OriginalOutlives, "%v = begin_borrow %x [lexical]; call @look(%v); end_borrow %v; destroy_value %x; ret"),
    ],
)  # fmt: skip
def test_a_copy_goes_when_its_original_can_do_its_work(body, decision, result):
    found, after, _ = decisions(body)
    assert (found, "; ".join(lines(after)[1:])) == ([decision], result)


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("%y = copy_value %g; call @take(%y); destroy_value %x; ret", events.GivenAway),
        ("%y = copy_value %x; call @take(%y); call @look(%x); destroy_value %x; ret", events.BothNeeded),
        ("%y = copy_value %x; call @take(%y); call @take(%x); ret", events.BothNeeded),
        ("br a; a: %y = copy_value %x; call @take(%y); cond_br %c -> b, c; b: br a; c: destroy_value %x; ret", events.BothNeeded),
        ("%y = copy_value %x; call @take(%x); call @look(%y); destroy_value %y; ret", events.OutlivesOriginal),
        # `@take` might drop the object and then print. Today its deinit runs after that.
        ("%y = copy_value %x; call @take(%y); destroy_value %x; ret", events.WouldDieSooner),
    ],
)  # fmt: skip
def test_a_copy_that_is_needed_stays_with_its_reason(body, reason):
    found, after, before = decisions(body)
    assert (found, lines(after)) == ([reason], lines(before))


def test_to_remove_one_copy_frees_another():
    chain = "%y = copy_value %x; %z = copy_value %y; destroy_value %y; destroy_value %x; call @take(%z); ret"
    assert lines(decisions(chain)[1]) == ["entry:", "call @take(%x)", "ret"]


def test_it_declines_a_function_that_is_not_in_ownership_form():
    f = function("%v = copy_value %x\ndestroy_value %v\nret")
    with pytest.warns(match="it needs ownership form"):
        assert lines(cl.optimize(f, "copy-propagation")) == lines(f)
