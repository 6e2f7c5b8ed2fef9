import pytest
from playwright.sync_api import expect

from tests.workbench.test_clone_bench import LOOP


@pytest.mark.browser
def test_the_clone_workbench(lab):
    bench = lab.run(f"cl.clone_workbench(cl.parse({LOOP!r}))")
    caption = bench.locator(".cl-caption")
    bench.locator(".cl-row", has_text="print %next").click()
    expect(bench.locator(".cl-marks")).to_contain_text("picked")
    bench.get_by_role("button", name="Choose the place").click()
    expect(caption).to_contain_text("Click where")
    bench.locator(".cl-row", has_text="cmp.lt").click()
    expect(bench.locator(".cl-marks")).to_contain_text("place")
    bench.get_by_role("button", name="Clone", exact=True).click()
    bench.get_by_role("button", name="To the end").click()
    expect(caption).to_contain_text("now gives “1 2 3 3” in place of “3”")

    bench.get_by_role("button", name="Peel a loop").click()
    for _ in range(2):
        bench.get_by_role("button", name="Next").click()
    expect(bench.locator(".cl-table")).to_contain_text("%next.1")
    expect(bench.locator(".cl-marks .cl-current")).to_have_count(2)
    lab.screenshot(bench, "clones")
    bench.get_by_label("remap_value").uncheck()
    expect(caption).to_contain_text("The verifier objects")
