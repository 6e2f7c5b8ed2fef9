"""Names and strings that look like markup stay text in everything that a widget sends."""

import base64
from html.parser import HTMLParser

import pytest

import compilerlab as cl
from compilerlab.analysis.catalogue import ANALYSES
from compilerlab.draw.pages import module_html
from compilerlab.passes.pipeline import PASSES
from tests.jupyterlab import offline_page
from tests.widgets.hands import Hands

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
    data = widget.everything()
    if "recording" in data:
        page = data["recording"]["page"]
        # The script escapes these texts, which are not markup.
        plain = {frame["phase"] for frame in page["frames"].values()} | {a["text"] for a in page["answers"].values()}
        plain |= {n for piece in page["pieces"] for pair in piece.get("questions", {}).values() for n in pair}
        return Page(*(text for n, text in enumerate(page["texts"]) if n not in plain), widget.still_html())
    frame = data["frame"]
    return Page(frame["caption"], frame["side"], *frame["album"]["texts"], widget.still_html())


def assert_is_text(page):
    assert "<script" in page.text
    assert "script" not in page.tags


def play(player):
    assert_is_text(shown(player))


@pytest.fixture
def f():
    return cl.parse(TEXT)["<script>"]


def test_the_test_sees_markup():
    assert "script" in Page("<p><script></script>").tags


@pytest.mark.parametrize("name", [*PASSES, *ANALYSES])
def test_a_pass(f, name):
    play(cl.step(f, name))


@pytest.mark.browser
def test_what_the_script_writes(f, tmp_path):
    with offline_page() as page:
        for player in (cl.step(f), cl.step(f, "frontiers"), cl.step(cl.run(f))):
            player.save_html(tmp_path / "player.html")
            page.goto((tmp_path / "player.html").as_uri())
            for _ in player.trace.steps:
                page.locator(".cl-row", has_text="retain").first.dispatch_event("click")
                assert page.locator(".cl-widget script").count() == 0
                assert "<script" in page.locator(".cl-answer h4").text_content()
                page.get_by_role("button", name="Next").dispatch_event("click")
                assert page.locator(".cl-widget script").count() == 0


def test_runs_and_lowering(f):
    play(cl.step(cl.run(f)))
    module = cl.compile(MINI)
    for player in (cl.step(cl.run(module)), cl.step(cl.trace_lowering(module["main"], "shared"))):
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
    Hands(bench).enter("an instruction", "<script>")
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
