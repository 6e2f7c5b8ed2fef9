import random

import pytest

import compilerlab as cl
from compilerlab.workbench import Playback
from compilerlab.workbench.history import History
from tests.support import error_of, function

BODY = """
  retain %x [tail, nounwind]
  retain %y [tail, nounwind]
  call @use(%y)
  release %y [imprecise, nounwind]
  call @use(%x)
  release %x [imprecise, nounwind]
  ret"""


@pytest.fixture
def playback():
    return Playback(cl.trace(function(BODY)))


def test_going_back_restores_every_picture(playback):
    forwards = []
    for _ in playback.trace.steps:
        forwards.append(str(playback.trace.function))
        playback.next()
    assert forwards[0] == str(function(BODY))
    assert forwards[-1] == str(cl.optimize(function(BODY)))
    for text in reversed(forwards):
        assert str(playback.trace.function) == text
        playback.back()
    assert playback.index == 0


def test_next_change_stops_only_at_edits(playback):
    playback.next_change()
    assert playback.step.phase == "Pairing"
    assert playback.step.position > playback.trace.steps[playback.index - 1].position == 0


def test_following_a_pointer_hides_the_others(playback):
    playback.follow("%y")
    playback.next()
    while playback.step.phase != "Result":
        assert playback.step.about.name == "y"
        assert {row.subject.name for row in (playback.table().rows if playback.table() else [])} <= {"y"}
        playback.next()
    assert "no step is about `%z`" in error_of(playback.follow, "%z")


def test_the_machine_takes_only_transitions_from_its_table(playback):
    moves = [step.move for step in playback.trace.steps if step.move and step.move.event]
    assert len(moves) > 8
    assert all(move.machine.transitions[move.source, move.event] == move.state for move in moves)


@pytest.mark.parametrize("seed", range(30))
def test_erased_instructions_keep_their_places_whatever_moves_around_them(seed):
    rng, f = random.Random(seed), function("".join(f"print {n}\n" for n in range(10)) + "ret")
    journal, shown = f.record(), list(f.instructions())
    expected = [list(shown)]
    for _ in range(9):
        row, place = rng.sample(list(f.instructions())[:-1], 2)
        if rng.random() < 0.6:
            row.erase()
        else:
            f.entry.insert(row, place)
            shown.remove(row)
            index = shown.index(place)
            while index and not shown[index - 1].placed:  # It goes above the struck-out rows that are there.
                index -= 1
            shown.insert(index, row)
        expected += [list(shown)] * (journal.position + 1 - len(expected))
    history = History(journal)
    for position, rows in enumerate(expected):
        journal.seek(position)
        assert list(history.rows(f.entry)) == rows


def test_why_points_at_the_instructions_that_decided(playback):
    assert playback.why("retain %y")[-1].fate == "removed"
    assert playback.why("retain %x")[-1].fate == "kept"
    assert "call @use(%x)" in [repr(mark.target) for mark in playback.marks() if mark.kind == "mentioned"]
