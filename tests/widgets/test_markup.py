"""Names and strings that look like markup stay text in everything that a widget sends."""

import base64
from html.parser import HTMLParser

import pytest

import compilerlab as cl
from compilerlab.analysis.catalogue import ANALYSES
from compilerlab.draw.pages import module_html
from compilerlab.passes.pipeline import PASSES

NAME = r'"<script x=\22y\22>{0}&amp;\5CN\27"'
TEXT = f"""
declare @{NAME}(ptr)
func @"<script>"(%{NAME}: ptr, %c: i1) {{
{NAME}:
  retain %{NAME}
  print "<script>{{}}"
  cond_br %c -> "</text><script>", "</title><script>"
"</text><script>":
  call @{NAME}(%{NAME})
  call @{NAME}(%{NAME})
  br "</title><script>"
"</title><script>":
  release %{NAME} [imprecise]
  ret
}}"""
MINI = 'class C { }\nfunc main() { let c = C(); defer { print("</pre><script>{0}") } } // <script>'


class Page(HTMLParser):
    def __init__(self, *markup):
        super().__init__()
        self.tags, self.text = set(), ""
        for piece in markup:
            self.feed(piece)

    def handle_starttag(self, tag, attributes):
        self.tags |= {tag, *(name for name, _ in attributes)}
        if tag == "img":
            picture = Page(base64.b64decode(dict(attributes)["src"].partition(",")[2]).decode())
            self.tags, self.text = self.tags | picture.tags, self.text + picture.text

    def handle_data(self, data):
        self.text += data


def shown(widget):
    stage = widget.stage
    pieces = [*stage.patch.values(), *(piece for picture in stage.pictures for piece in picture["pieces"])]
    texts = [stage.frame[part] for part in ("caption", "side", "footer")] + [p["marks"] for p in stage.frame["panes"]]
    return Page(*texts, *(piece["markup"] for piece in pieces), widget.still_html())


def assert_is_text(page):
    assert "<script" in page.text
    assert "script" not in page.tags


def play(player):
    for index in range(len(player.trace.steps)):
        player.go_to(index)
        assert_is_text(shown(player))
    for instruction in player.trace.function.instructions():
        player.on_click(instruction)
        assert_is_text(shown(player))


@pytest.fixture
def f():
    return cl.parse(TEXT)["<script>"]


def test_the_test_sees_markup():
    assert "script" in Page("<p><script></script>").tags


@pytest.mark.parametrize("name", [*PASSES, *ANALYSES])
def test_a_pass(f, name):
    play(cl.step(f, name))


def test_runs_and_lowering(f):
    play(cl.step(cl.run(f)))
    module = cl.compile(MINI)
    for player in (cl.step(cl.run(module)), cl.step(cl.trace_lowering(module["main"], "shared"))):
        player.go_to(-2)
        assert_is_text(shown(player))


def test_a_module_and_a_pipeline(f):
    assert_is_text(Page(module_html(f.module)))
    assert_is_text(shown(cl.pipeline(f, "arc,simplify-cfg")))


def test_the_arc_workbench(f):
    bench = cl.arc_workbench(f)
    bench.delete(f.entry.name, 0)
    assert_is_text(shown(bench))
    play(bench.play())


def test_the_cfg_workbench(f):
    bench = cl.cfg_workbench(f)
    bench.add_block("<script>")
    for overlay in ANALYSES:
        bench.overlay.value = overlay
        assert_is_text(shown(bench))
    bench.guarded(lambda: bench.add_instruction("<script>", "<script>"))()
    assert_is_text(shown(bench))
    bench.set_text("<script>")
    assert_is_text(shown(bench))


def test_the_clone_workbench(f):
    bench = cl.clone_workbench(f)
    bench.duplicate()
    for index in range(len(bench.playback.trace.steps)):
        bench.go_to(index)
        assert_is_text(shown(bench))


@pytest.mark.parametrize("cleanups", ["inline", "shared"])
def test_the_cleanup_workbench(cleanups):
    bench = cl.cleanup_workbench(cleanups)
    for action, *arguments in [("push", '<script>{0}"\\'), ("return_",), ("finish",)]:
        getattr(bench, action)(*arguments)
        assert_is_text(shown(bench))
