import random
import sys
from xml.etree import ElementTree

import pytest

import compilerlab as cl
from compilerlab.draw import layout, pages
from compilerlab.draw.cfg import WINDOW_BLOCKS, cfg, whole_cfg
from compilerlab.draw.scenes import Scene
from compilerlab.workbench import Playback
from tests.oracle import long_function
from tests.support import PLAYLIST, TOUR, error_of, function


def texts(diagram):
    return [node.text for node in ElementTree.fromstring(diagram.svg()).iter("{http://www.w3.org/2000/svg}text")]


def test_every_instruction_and_edge_label_is_drawn():
    f = cl.load(PLAYLIST)["fresh_or"]
    diagram = cfg(f)
    assert set(f.instructions()) <= set(diagram.areas)
    assert {"unwind", "%0 = retain %fallback [tail, nounwind]"} <= set(texts(diagram))


def test_boxes_do_not_overlap_and_stay_in_the_picture():
    for f in cl.load(PLAYLIST):
        diagram = cfg(f)
        areas = list(diagram.areas.values())
        for index, a in enumerate(areas):
            assert -1 <= a.x <= a.x + a.width <= diagram.width
            assert -1 <= a.y <= a.y + a.height <= diagram.height
            for b in areas[:index]:
                assert min(a.x + a.width - b.x, b.x + b.width - a.x, a.y + 18 - b.y, b.y + 18 - a.y) < 0.01


def test_names_stay_text():
    f = function('br "a:b\\01"\n"a:b\\01":\n%"<script>&\\5CN" = retain %x\nret')
    assert '%"<script>&\\5CN" = retain %x' in texts(cfg(f))
    assert pages.prose("`<b>` & <i>") == "<code>&lt;b&gt;</code> &amp; &lt;i&gt;"


def test_a_large_function_is_drawn_around_the_focus():
    f = cl.parse_llvm(long_function.module(1200))["long"]
    diagram = cfg(f, focus=f["b700"].terminator)
    assert f["b700"] in diagram.areas
    assert f"… and {1201 - WINDOW_BLOCKS:,} more blocks" in texts(diagram)
    assert "at most 1,000 can be drawn" in error_of(whole_cfg, f)


def test_without_any_graphviz_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    monkeypatch.setenv("PATH", "")
    assert "graphviz.org/download" in error_of(layout.lay_out, ((123, 45),), ())


def test_the_chart_counts_calls():
    f = function("retain %x\nretain %y\nrelease %y\nret")
    axes = cl.chart(before=f, after=cl.optimize(f)).axes[0]
    assert [label.get_text() for label in axes.get_yticklabels()] == ["retain", "release"]
    assert [bar.get_width() for bar in axes.patches] == [2, 1, 1, 0]


@pytest.mark.parametrize("passes", ["arc", "specialize,closures,inline,mem2reg,simplify-cfg,dce,arc-plus", "lowering"])
def test_a_step_looks_the_same_by_whatever_route_it_is_reached(passes):
    rng = random.Random(1)
    for f in sorted(cl.load(TOUR, "shared"), key=lambda f: len(f.blocks))[-4:]:
        playback = Playback(cl.trace_lowering(f, "shared") if passes == "lowering" else cl.trace(f, passes))
        scene, last = Scene(playback), len(playback.trace.steps) - 1
        for _ in range(40):
            playback.go_to(
                rng.choice([rng.randint(0, last), min(playback.index + 1, last), max(playback.index - 1, 0)])
            )
            drawn = scene.diagram().pieces
            scene._written.clear()
            scene._drawn = None
            assert drawn == scene.diagram().pieces
