import base64
import html
import random
import re
import sys
from xml.etree import ElementTree

import pytest

import compilerlab as cl
from compilerlab.draw import layout, pages
from compilerlab.draw.cfg import SHEET_BLOCKS, box_of, cfg, whole_cfg
from compilerlab.draw.diagram import Elsewhere
from compilerlab.draw.scenes import Scene
from compilerlab.ir import Block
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
    assert f"… and {1201 - SHEET_BLOCKS:,} more blocks" in texts(diagram)
    assert "at most 1,000 can be drawn" in error_of(whole_cfg, f)


def test_links_lead_to_every_row_of_a_large_function():
    cases = ", ".join(f"{n}: b{n}" for n in range(1, 150))
    blocks = "".join(f"b{n}:\n" + "print 1\n" * (450 if n == 70 else 1) + "br b0\n" for n in range(1, 150))
    f = function(f"switch 0 -> b0, {cases}\n{blocks}b0:\nret")
    seen, pending = set(), [None]
    while pending:
        if (place := pending.pop()) not in seen or place is None:
            diagram = cfg(f, focus=place)
            seen |= diagram.keys
            pending += [key.key for key in diagram.keys if isinstance(key, Elsewhere)]
    assert seen >= {*f.blocks, *f.instructions()}


@pytest.mark.parametrize("analysis", ["loops", "reaching-stores", "liveness", "frontiers", "back-edges"])
def test_a_label_covers_no_text_and_no_other_block(analysis):
    source = "func f(n: Int) { var i = 0; while i < n { var j = 0; while j < i { j = j + 1; if j == 3 { i = j } }; i = i + 1 } }"
    playback = Playback(cl.trace(cl.compile(source)["f"], analysis))
    playback.go_to(-1)
    diagram = Scene(playback).diagram(playback.trace.function, None)
    tags = re.findall(r'<text x="([-\d.]+)" y="([-\d.]+)" class="cl-tag">(.*?)<', diagram.marks(playback.marks()))
    assert tags
    for x, y, label in tags:
        left, right = float(x), float(x) + 6.6 * len(html.unescape(label))
        for key, area in diagram.areas.items():
            if area.y < float(y) < area.y + area.height and left < area.x + area.width and right > area.x:
                text = box_of(key, []).title.text if isinstance(key, Block) else repr(key)
                assert area.x + 26 + 7.25 * len(text) < left and right <= area.x + area.width


def test_a_chart_has_no_colour_of_paper_or_ink_fixed():
    svg = base64.b64decode(re.search('base64,([^"]*)', cl.chart_lines({"a": {1: 1, 2: 4}})._repr_html_())[1]).decode()
    assert "#000000" not in svg and "fill: #ffffff" not in svg and "prefers-color-scheme: dark" in svg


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
            ((shown, _, focus, _),) = scene.shots()
            drawn = scene.diagram(shown, focus).pieces
            scene._written.clear()
            scene._drawn.clear()
            assert drawn == scene.diagram(shown, focus).pieces
