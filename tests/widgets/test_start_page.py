import zipfile

import pytest
from playwright.sync_api import expect


def use_the_start_page(lab):
    player = lab.widget(0)
    player.get_by_role("button", name="Next").click()
    expect(player.locator(".cl-caption")).to_contain_text("The count of Node#1 starts at 1")
    with lab.page.expect_download() as download:
        lab.page.get_by_role("button", name="Download all my work").click()
    assert {"00-start-here.ipynb", "lab-04.ipynb"} <= set(zipfile.ZipFile(download.value.path()).namelist())


@pytest.mark.browser
def test_the_start_page_opens_first_and_gives_a_learner_their_work(lab):
    lab.open()
    use_the_start_page(lab)
    lab.screenshot(lab.page, "start")
