import signal

import pytest

import compilerlab as cl
from compilerlab.analysis import problems
from compilerlab.ir import Cloner, Instruction
from compilerlab.widgets import interrupts
from tests.support import PLAYLIST, function


def test_an_interrupt_in_the_middle_of_an_edit_waits_for_its_end(monkeypatch):
    monkeypatch.setattr(interrupts, "GRACE", 600)
    f = cl.load(PLAYLIST)["fresh_or"]
    player, place = cl.step(f), Instruction._place

    def interrupted(instruction, *where):
        monkeypatch.setattr(Instruction, "_place", place)
        place(instruction, *where)
        signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(Instruction, "_place", interrupted)
    with pytest.raises(KeyboardInterrupt):
        player.go_to(-1)
    assert str(player.trace.function) == str(cl.optimize(f))
    assert "Done." in player.step.text
    player.go_to(0)
    assert (str(player.trace.function), problems(player.trace.function)) == (str(f), [])


def test_one_interrupt_stops_a_learners_endless_loop(monkeypatch):
    monkeypatch.setattr(interrupts, "GRACE", 0.01)

    class Endless(Cloner):
        is_stuck = True

        def remap_value(self, value):
            if Endless.is_stuck:
                signal.raise_signal(signal.SIGINT)
            while Endless.is_stuck:
                pass
            return super().remap_value(value)

    bench = cl.clone_workbench(function("call @use(%x)\nret"), Endless)
    with pytest.raises(KeyboardInterrupt):
        bench.duplicate()
    Endless.is_stuck = False
    bench.duplicate()
    assert str(bench.result()).count("@use") == 2
