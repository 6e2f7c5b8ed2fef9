import json
import random
from xml.etree import ElementTree

import pytest

import compilerlab as cl
from compilerlab.draw.recording import FOR_A_CELL, Budget, Recorder
from compilerlab.ir import Builder
from compilerlab.tracing import Sentence
from compilerlab.workbench import Playback
from tests.oracle import long_function
from tests.support import PLAYLIST, error_of, function
from tests.widgets.hands import exchange


def test_a_recording_is_plain_data_with_every_step_and_an_answer_for_every_row():
    for f in cl.load(PLAYLIST):
        playback = Playback(cl.trace(f))
        playback.go_to(2)
        before = str(playback.trace.function)
        page = json.loads(json.dumps(Recorder(playback).recording(FOR_A_CELL)))["page"]
        assert len(page["frames"]) == len(playback.trace.steps)
        assert page["answers"].keys() == {name for piece in page["pieces"] for name in piece.get("questions", ())}
        assert (playback.index, str(playback.trace.function)) == (2, before)


CALLING = "func @g(%x: ptr) {\nretain %x\nretain %x [tail]\nrelease %x\nrelease %x\nret\n}\nfunc @f(%x: ptr) {\nretain %x\ncall @g(%x)\nrelease %x\nret\n}"
SUBJECTS = {
    "a pass": lambda: cl.trace(cl.parse(CALLING)["g"]),
    "a run": lambda: cl.run(cl.parse(CALLING)["f"]),
    "a counterexample": lambda: cl.check(
        cl.parse(CALLING)["f"], cl.parse(CALLING.replace("release %x\nret", "ret", 1))["f"]
    ),
}


@pytest.mark.parametrize("subject", SUBJECTS)
def test_the_call_shown_for_a_row_finds_that_row(subject):
    player = cl.step(SUBJECTS[subject]())
    page, calls = player.everything()["recording"]["page"], set()
    for index, frame in page["frames"].items():
        for pane in frame["panes"]:
            (picture,) = page["atlases"][pane["atlas"]]["pictures"]
            for piece in page["pictures"][picture]["pieces"]:
                for name, (_, listed) in page["pieces"][piece].get("questions", {}).items():
                    player.go_to(index)
                    eval(f"player.why({page['texts'][listed]})")
                    assert player.news()["place"]["selected"] == name
                    calls.add(page["texts"][listed])
    assert "'retain %x', 'entry', 2" in calls
    assert "so there is no number 9" in error_of(player.why, "retain %x", "entry", 9)


def test_what_a_pass_did_without_a_word_is_not_called_kept():
    def silent(function):
        function.entry.start.erase()
        Builder(function.entry.terminator).emit("print", 2)

    player = cl.step(function("print 1\nret"), silent)
    player.go_to(-1)
    assert [player.why(text)[-1].fate for text in ("print 1", "print 2", "ret")] == ["removed", "added", "kept"]


def test_a_cell_stops_recording_when_layouts_are_costly():
    rng, blocks = random.Random(1), []
    for n in range(0, 50, 2):
        cases = ", ".join(f"{case}: b{rng.randrange(50)}" for case in range(3))
        blocks.append(f"b{n}:\nbr b{n + 1}\nb{n + 1}:\nprint {n}\nswitch 0 -> b{(n + 2) % 50}, {cases}\n")
    f = function("br b0\n" + "".join(blocks))

    def lengthen(function, narrator):
        for block in list(function.blocks):
            for _ in range(6):
                Builder(block.terminator).emit("print", 1)
            narrator.say(Sentence("Longer."), block)

    recording = Recorder(Playback(cl.trace(f, lengthen))).recording(Budget(1_200_000, 1))
    assert len(recording["page"]["frames"]) < 5 < recording["count"]


def test_any_place_of_a_large_function_can_be_asked_for():
    player = cl.step(cl.parse_llvm(long_function.module(400))["long"], "dce")
    (name,) = exchange(player, find="b390", step=0)["found"][-1:]
    page = exchange(player, page=0, wanted=name, ends=False)["page"]
    assert any(name in piece["keys"] for piece in page["pieces"])
    assert len(json.dumps(page)) < 600_000


def test_python_and_the_page_move_each_other():
    player, sent = cl.step(function("retain %x\nrelease %x\nret")), []
    exchange(player, place={"step": 3, "followed": 0, "selected": None})
    assert (player.index, player.followed.name) == (3, "x")
    player.send = sent.append
    player.back()
    assert [(message["place"]["step"], message["call"]) for message in sent] == [(player.index, "back()")]


def test_a_step_can_be_saved_for_a_slide(tmp_path):
    player = cl.step(function("retain %x\nrelease %x\nret"))
    player.go_to(-1)
    player.save_svg(tmp_path / "step.svg")
    assert (tmp_path / "step.svg").read_text().count('class="cl-row cl-removed"') == 2
    player.save_svg(tmp_path / "step.svg", narration=True)
    words = " ".join(ElementTree.parse(tmp_path / "step.svg").getroot().itertext())
    assert player.step.text.replace("`", "") in words
    assert "must end in .svg" in error_of(player.save_svg, tmp_path / "step.PNG")
    assert not (tmp_path / "step.PNG").exists()


LADDER = (
    "\n".join(f"b{n}:\n%y{n} = retain %x\ncall @use(%x)\nrelease %x\nbr b{n + 1}" for n in range(50)) + "\nb50:\nret"
)


def test_an_edit_moves_no_box():
    page = cl.step(function(LADDER)).everything()["recording"]["page"]
    first, second = (
        page["pictures"][atlas["pictures"][0]]["pieces"] for atlas in page["atlases"][:1] + page["atlases"][3:4]
    )
    (changed,) = set(second) - set(first)
    assert "%y0 = retain %x [tail, nounwind]" in page["texts"][page["pieces"][changed]["markup"]]
