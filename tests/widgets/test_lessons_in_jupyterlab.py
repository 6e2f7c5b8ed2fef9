"""A lesson's outputs: live, interrupted, reopened with another kernel, and not trusted.

They share a file so that JupyterLab's page is loaded once.
"""

import json
import zipfile

import nbformat
import pytest
from playwright.sync_api import expect

from tests.jupyterlab import use_the_start_page
from tests.support import TOUR

pytestmark = pytest.mark.browser

LONG = "func main() { var i = 0; while i < 2500 { i = i + 1 } }"
TYPE = "text => window.jupyterapp.shell.currentWidget.model.cells.get(1).sharedModel.setSource(text)"
KERNELS = "async () => (await (await fetch('/api/kernels')).json()).length"


def test_the_start_page_opens_first_and_gives_a_learner_their_work(lab):
    lab.open()
    use_the_start_page(lab)
    lab.screenshot(lab.page, "start")


def test_the_first_lesson_in_jupyterlab(lab):
    lab.open("01-why-is-this-retain-still-here.ipynb")
    player = lab.widget(0)
    caption = player.locator(".cl-caption")
    expect(player.locator(".cl-answer")).to_contain_text("retain %frame")  # A later cell has asked.
    player.get_by_role("button", name="Next").click()
    expect(caption).to_contain_text("Step 1 of")
    lab.page.keyboard.press("ArrowRight")
    expect(caption).to_contain_text("Step 2 of")
    player.get_by_role("button", name="Back").click()
    expect(caption).to_contain_text("Step 1 of")

    player.get_by_label("Phase").select_option("Top-down")
    expect(caption).to_contain_text("The second walk")
    for _ in range(3):
        player.get_by_role("button", name="Next").click()
    expect(caption).to_contain_text("may release %photo")
    expect(player.locator(".cl-table")).to_contain_text("at risk")
    expect(player.locator(".cl-side .cl-current path")).to_have_count(1)
    expect(player.locator(".cl-scroller .cl-point .cl-tag")).to_contain_text("retain %photo")
    lab.screenshot(player, "player")

    player.locator(".cl-stage").press("End")
    expect(caption).to_contain_text("Done.")
    player.locator(".cl-removed", has_text="retain %frame").click()
    expect(player.locator(".cl-answer")).to_contain_text("Nothing between the retain and the release")
    expect(player.locator(".cl-footer")).to_contain_text("player.why('retain %frame', 'entry')")
    lab.screenshot(player, "player-why")
    player.get_by_role("button", name="Before and after").click()
    expect(player.locator(".cl-pieces")).to_have_count(2)
    lab.screenshot(player, "player-before-and-after")
    player.locator(".cl-row", has_text="retain %frame").click()

    for part in (player.locator(".cl-above"), caption, player.locator(".cl-answer")):
        expect(part).to_be_in_viewport(ratio=1)
    lab.page.keyboard.press("Control+s")
    lab.page.wait_for_function("!window.jupyterapp.shell.currentWidget.context.model.dirty")
    assert 100_000 < (lab.folder / "01-why-is-this-retain-still-here.ipynb").stat().st_size < 3_000_000

    real = lab.widget(1)
    real.locator(".cl-row", has_text="%0 = retain %fallback").click()
    expect(real.locator(".cl-answer")).to_contain_text("entry → lpad")
    picture = real.locator(".cl-pieces")
    real.get_by_role("button", name="Fit").click()
    assert picture.bounding_box()["height"] <= 500
    fitted = picture.bounding_box()["width"]
    real.get_by_role("button", name="Zoom in").click()
    assert picture.bounding_box()["width"] > fitted

    lab.command("apputils:change-theme", theme="JupyterLab Dark")
    expect(real.locator(".cl-box").first).to_have_css("fill", "rgb(28, 31, 36)")
    lab.page.locator("#jupyterlab-splash").wait_for(state="detached")
    lab.screenshot(real, "player-dark")
    lab.screenshot(lab.page.locator(".jp-RenderedHTML img").first, "function-dark")
    lab.command("apputils:change-theme", theme="JupyterLab Light")
    expect(chart := lab.page.get_by_role("img", name="A chart")).to_be_visible()
    lab.screenshot(chart, "chart")
    expect(lab.page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)


def test_a_lowering_and_a_run_in_the_player(lab):
    lowering = "p = cl.step(cl.trace_lowering(m['half'], 'shared')); p.go_to(7); p"
    lab.run(
        f"m = cl.load({str(TOUR)!r})", lowering, "p = cl.step(cl.run(m)); p.go_to(28); p", "cl.chart_counts(cl.run(m))"
    )
    lowering, run = lab.widget(0), lab.widget(1)
    run.get_by_role("button", name="Next").click()
    expect(run.locator(".cl-caption")).to_contain_text("Step 29")
    expect(run.locator(".cl-side svg")).to_contain_text("parent: weak Node#1")
    expect(lowering.locator("mark")).to_contain_text("n")
    for picture, name in (
        (run, "run"),
        (lowering, "lowering"),
        (lab.page.get_by_role("img", name="A chart"), "counts"),
    ):
        lab.screenshot(picture, name)


def test_the_player_works_after_its_cell_is_interrupted(lab):
    loop = "print('Looping')\nfor _ in range(600):\n    player.go_to(-1)\n    player.go_to(0)\n    time.sleep(0.1)"
    lab.open(lab.write('import time\n(player := cl.step(cl.load("playlist.ll")["fresh_or"]))', loop), run=False)
    lab.page.evaluate("() => { window.jupyterapp.commands.execute('notebook:run-all-cells') }")  # Without waiting.
    player = lab.widget(0)
    lab.page.locator(".jp-OutputArea-output", has_text="Looping").wait_for()
    lab.command("notebook:interrupt-kernel")
    lab.page.locator(".jp-OutputArea-output", has_text="KeyboardInterrupt").wait_for()
    player.locator(".cl-stage").press("End")
    expect(player.locator(".cl-caption")).to_contain_text("Done.")
    player.get_by_label("Phase").select_option("Top-down")
    expect(player.locator(".cl-caption")).to_contain_text("The second walk")


def test_coming_back_the_next_day(lab):
    cells = [
        "cl.step(cl.load('playlist.ll')['fresh_or'])",
        "cl.cfg_workbench()",
        f"cl.step(cl.run(cl.compile({LONG!r})))",
    ]
    lab.open(name := lab.write(*cells))
    long, bench, player = (lab.widget(index) for index in (2, 1, 0))
    long.locator(".cl-stage").press("End")
    expect(long.locator(".cl-caption")).to_contain_text("The run is over")
    bench.get_by_placeholder("a name").fill("half.built")
    lab.page.keyboard.press("Enter")
    expect(bench.locator(".cl-title", has_text="half.built")).to_be_visible()

    lab.restart()
    expect(bench.get_by_role("button", name="Add block")).to_be_disabled()
    lab.come_back(name, new_page=True)
    player.get_by_role("button", name="Next").click()
    expect(player.locator(".cl-caption")).to_contain_text("Step 1 of")
    player.locator(".cl-row", has_text="%0 = retain %fallback").click()
    expect(player.locator(".cl-answer")).to_contain_text("lpad")
    expect(long.locator(".cl-notice")).to_contain_text("This saved copy holds steps 0 to")
    expect(bench.locator(".cl-notice")).to_contain_text("Run this cell")
    expect(bench.get_by_role("button", name="Add block")).to_be_disabled()

    lab.command("notebook:run-all-cells")
    expect(bench.locator(".cl-title", has_text="half.built")).to_be_visible()
    bench.get_by_role("button", name="Undo").click()
    expect(bench.locator(".cl-title", has_text="half.built")).to_have_count(0)

    # Any change from outside breaks the signature by which a notebook is trusted.
    notebook = nbformat.read(lab.folder / name, as_version=4)
    notebook.cells[0].source += "  # Someone else's."
    nbformat.write(notebook, lab.folder / f"untrusted-{name}")
    lab.open(f"untrusted-{name}", run=False)
    expect(lab.page.get_by_role("img", name="The control-flow graph of @fresh_or").first).to_be_visible()
    expect(lab.page.locator(".cl-widget")).to_have_count(0)
    expect(lab.page.locator(".jp-Notebook")).not_to_contain_text("customElements")


def test_a_click_on_a_line_opens_the_player_at_the_deciding_step(lab):
    name = lab.write('cl.why("playlist-debug.ll")')
    lab.open(name)
    listing = lab.page.locator(".cl-listing")
    expect(listing.locator("summary").first).to_contain_text("in loops")
    line = listing.locator(".cl-marked", has_text="double play_all")
    lab.screenshot(listing, "listing")
    line.click()
    player = lab.page.locator(".cl-below .cl-widget")
    expect(player.locator(".cl-caption")).to_contain_text("pool_pop")
    expect(player.locator(".cl-answer h4")).to_contain_text("retain %first still here?")
    expect(player.locator(".cl-source mark")).to_contain_text("35")
    expect(player.locator(".cl-scroller")).to_contain_text("[%song owner]")
    lab.screenshot(player, "listing-player")

    lab.come_back(name)
    line.click()
    expect(lab.page.locator(".cl-notice").first).to_contain_text("needs a running kernel")
    lab.command("notebook:run-all-cells")
    expect(lab.page.locator(".cl-notice").first).to_be_hidden()
    listing.locator(".cl-note", has_text="autorelease_rv").first.press("Enter")
    expect(player.locator(".cl-answer h4")).to_contain_text("autorelease_rv")


def open_download_button(lab):
    """In a folder below the server's own, beside a workbench's clicks."""
    folder = lab.folder / (name := lab.write("answer = ...", "cl.download_button()")).removesuffix(".ipynb") / "wéek: 1"
    (folder / ".compilerlab-clicks").mkdir(parents=True)
    (folder / ".compilerlab-clicks" / "a.json").write_text("{}")
    path = (lab.folder / name).rename(folder / "lab.ipynb")
    lab.open(path.relative_to(lab.folder).as_posix())
    return path


def download(lab):
    """The answer in the zip."""
    with lab.page.expect_download() as downloaded:
        lab.page.get_by_role("button", name="Download all my work").click()
    with zipfile.ZipFile(downloaded.value.path()) as archive:
        assert archive.namelist() == [".compilerlab-clicks/a.json", "lab.ipynb"]
        return "".join(json.loads(archive.read("lab.ipynb"))["cells"][1]["source"])


def test_the_download_button_saves_first_and_outlives_its_kernel(lab):
    name = open_download_button(lab).relative_to(lab.folder).as_posix()
    for number, befall in enumerate([lambda: None, lab.restart, lambda: lab.come_back(name)]):
        befall()
        kernels = lab.page.evaluate(KERNELS)
        lab.page.evaluate(TYPE, f"answer = {number}")
        assert download(lab) == f"answer = {number}"
        expect(lab.page.locator(".cl-notice")).to_contain_text("was saved")
        assert lab.page.evaluate(KERNELS) <= kernels
    lab.screenshot(lab.page, "download")


def test_the_download_button_names_what_could_not_be_saved(lab):
    path = open_download_button(lab)
    expect(lab.page.get_by_role("button", name="Download all my work")).to_be_enabled()
    lab.page.evaluate(TYPE, "answer = 1")
    lab.page.wait_for_timeout(1000)  # JupyterLab overlooks a change within half a second of its own.
    path.write_text(path.read_text().replace("...", "'from another window'"))
    assert download(lab) == "answer = 'from another window'"
    expect(lab.page.locator(".cl-notice")).to_contain_text("lacks your latest changes to lab.ipynb")
    lab.screenshot(lab.page, "download-unsaved")
    lab.page.get_by_role("button", name="Overwrite").click()
    assert download(lab) == "answer = 1"
