"""The ownership verifier on small cases in our own text. tests/sil has Swift's verdicts on real ones."""

import pytest

import compilerlab as cl
from compilerlab.analysis import ownership_events as events
from compilerlab.analysis.ownership import ownership_faults
from tests.support import error_of, ownership_form


def faults(body):
    """Each fault's kind, value and path. The function is read as an ordinary one, and opts in afterwards."""
    f = cl.parse(ownership_form(body).replace("[ossa]", ""))["f"]
    f.attrs = {**f.attrs, "ossa": True}
    return [(type(fault), fault.value.name, " ".join(b.name for b in fault.path)) for fault in ownership_faults(f)]


@pytest.mark.parametrize(
    "body",
    [
        "destroy_value %x; ret",
        "call @take(%x); ret",
        "%y = copy_value %g; call @take(%y); destroy_value %x; ret",
        "cond_br %c -> a, b; a: destroy_value %x; ret; b: call @take(%x); ret",
        "cond_br %c -> a, b; a: destroy_value %x; ret; b: unreachable",
        "br spin; spin: call @look(%x); br spin",
        "%b = begin_borrow %x; call @look(%b); end_borrow %b; destroy_value %x; ret",
        "%y = move_value %x; destroy_value %y; ret",
        "br next(%x); next(%y: ptr): destroy_value %y; ret",
    ],
)
def test_a_balanced_function_has_no_fault(body):
    assert faults(body) == []
    assert "ossa" in cl.parse(ownership_form(body))["f"].attrs


@pytest.mark.parametrize(
    ("body", "kind", "value", "path"),
    [
        ("ret", events.Leaked, "x", "entry"),
        ("cond_br %c -> a, b; a: destroy_value %x; br c; b: br c; c: ret", events.Leaked, "x", "entry b c"),
        ("destroy_value %x; br a; a: %y = call @make(); cond_br %c -> b, c; b: br a; c: destroy_value %y; ret", events.Leaked, "y", "a b a"),
        ("%b = begin_borrow %g; destroy_value %x; ret", events.Leaked, "b", "entry"),
        ("call @take(%x); destroy_value %x; ret", events.EndedTwice, "x", "entry"),
        ("cond_br %c -> a, b; a: call @take(%x); br c; b: br c; c: destroy_value %x; ret", events.EndedTwice, "x", "entry a c"),
        ("br a; a: call @take(%x); cond_br %c -> b, c; b: br a; c: ret", events.EndedTwice, "x", "entry a b a"),
        ("destroy_value %x; call @look(%x); ret", events.UsedAfterEnd, "x", "entry"),
        ("destroy_value %x; br a; a: call @look(%x); unreachable", events.UsedAfterEnd, "x", "entry a"),
        ("%b = begin_borrow %x; destroy_value %x; end_borrow %b; ret", events.UsedAfterEnd, "x", "entry"),
        ("%b = begin_borrow %x; end_borrow %b; call @look(%b); destroy_value %x; ret", events.UsedAfterEnd, "b", "entry"),
        ("call @take(%g); destroy_value %x; ret", events.WrongKind, "g", ""),
        ("end_borrow %g; destroy_value %x; ret", events.WrongKind, "g", ""),
        ("retain %g; destroy_value %x; ret", events.CountedByHand, "g", ""),
    ],
)  # fmt: skip
def test_a_fault_has_its_value_and_its_path(body, kind, value, path):
    assert faults(body) == [(kind, value, path)]


LEAK = ownership_form("cond_br %c -> a, b; a: destroy_value %x; br c; b: br c; c: ret")


def test_a_fault_is_an_error_with_its_file_and_line(tmp_path):
    (path := tmp_path / "leak.ir").write_text(LEAK)
    message = error_of(cl.load, path)
    assert message.startswith(f"{path}:{LEAK.splitlines().index('c: ret') + 1}:")
    assert "`%x` leaks on the path entry -> b -> c" in message


def test_the_player_opens_on_the_fault_with_its_path_lit():
    with pytest.raises(cl.Error) as caught:
        cl.parse(LEAK)
    marks = [mark for row in cl.step(caught.value).trace.steps[-1].table().rows for mark in row.marks]
    lit = [" ".join(block.name for block in mark.target) for mark in marks if isinstance(mark.target, tuple)]
    assert lit == ["entry b", "b c"]


def test_a_function_that_has_not_opted_in_is_not_checked():
    f = cl.parse(LEAK.replace("[ossa]", ""))["f"]
    assert [type(event) for event in cl.trace(f, "ownership").events] == [events.NotInOwnershipForm]
