import pytest
from playwright.sync_api import expect

import compilerlab as cl
from compilerlab.draw.listing import listing_html
from compilerlab.widgets.listing import Listing


@pytest.mark.browser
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


@pytest.mark.llvm
def test_the_source_stays_text(tmp_path):
    (path := tmp_path / "<i>.m").write_text('id make(const char *);\nvoid f(void) { make("<i>`\x1b[2J"); }\n')
    report = cl.why(path)
    for html in (listing_html(report), Listing(report).still_html()):
        assert "&lt;i&gt;" in html and "<i>" not in html
    assert "\x1b" not in str(report)
