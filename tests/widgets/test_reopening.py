"""A notebook that is saved, and opened again with another kernel."""

import nbformat
import pytest
from playwright.sync_api import expect

LONG = "func main() { var i = 0; while i < 5000 { i = i + 1 } }"


@pytest.mark.browser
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
    lab.come_back(name)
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
