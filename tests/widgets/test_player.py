import pytest
from playwright.sync_api import expect

import compilerlab as cl
from tests.support import PLAYLIST, function


def test_every_step_can_be_drawn():
    for f in cl.load(PLAYLIST):
        player = cl.step(f)
        for index in range(len(player.trace.steps)):
            player.slider.value = index
            assert player.failure == ""
            assert f"Step {index} of" in player.stage.frame["caption"]


def test_a_step_that_edits_nothing_sends_no_picture():
    player = cl.step(cl.load(PLAYLIST)["fresh_or"])
    player.jump("Bottom-up")
    pictures = player.stage.pictures
    player.next()
    assert player.stage.pictures is pictures
    assert "cl-current" in player.stage.frame["panes"][0]["marks"]


def test_a_failure_in_a_callback_is_shown():
    player = cl.step(function("ret"))
    player.guarded(player.on_command)("99")
    assert "there is no step 99" in player.stage.frame["caption"]


def test_a_step_can_be_saved_for_a_slide(tmp_path):
    player = cl.step(function("retain %x\nrelease %x\nret"))
    player.go_to(-1)
    player.save_svg(tmp_path / "step.svg")
    assert (tmp_path / "step.svg").read_text().count('class="cl-row cl-removed"') == 2


@pytest.mark.browser
def test_the_first_lesson_in_jupyterlab(lab):
    lab.open("01-why-is-this-retain-still-here.ipynb")
    player = lab.widget(0)
    caption = player.locator(".cl-caption")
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
    expect(caption).to_contain_text("is opaque and could release %photo")
    expect(player.locator(".cl-table")).to_contain_text("at risk")
    expect(player.locator(".cl-side .cl-current path")).to_have_count(1)
    expect(player.locator(".cl-scroller .cl-point")).to_contain_text("retain %photo")
    lab.screenshot(player, "player")

    player.locator(".cl-stage").press("End")
    expect(caption).to_contain_text("Done.")
    player.locator(".cl-removed", has_text="retain %frame").click()
    expect(player.locator(".cl-answer")).to_contain_text("Nothing between the retain and the release")
    expect(player.locator(".cl-footer")).to_contain_text("player.why('retain %frame', 'entry')")
    lab.screenshot(player, "player-why")
    player.get_by_role("button", name="Before and after").click()
    expect(player.locator(".cl-scroller svg")).to_have_count(2)
    lab.screenshot(player, "player-before-and-after")

    player.locator(".cl-stage").press("Home")
    expect(caption).to_contain_text("Step 0 of")
    player.locator(".widget-play button").first.click()
    expect(caption).to_contain_text("Step 2 of")
    player.locator(".widget-play button").first.click()

    real = lab.widget(1)
    real.locator(".cl-row", has_text="%0 = retain %fallback").click()
    expect(real.locator(".cl-answer")).to_contain_text("but not on entry → lpad")
    picture = real.locator(".cl-scroller svg")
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
    lab.screenshot(lab.page.locator(".jp-RenderedImage img"), "chart")
    expect(lab.page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)


LADDER = (
    "\n".join(f"b{n}:\n%y{n} = retain %x\ncall @use(%x)\nrelease %x\nbr b{n + 1}" for n in range(50)) + "\nb50:\nret"
)


def test_an_edit_moves_no_box_and_sends_only_the_one_that_changed():
    player = cl.step(function(LADDER))
    pictures = player.stage.pictures
    player.next_change()
    assert player.stage.pictures is pictures
    (piece,) = player.stage.patch.values()
    assert "%y0 = retain %x [tail, nounwind]" in piece["markup"]
    player.go_to(0)
    assert player.stage.patch == {}


def test_playing_stops_at_the_end_and_the_stop_button_rewinds():
    player = cl.step(function("ret"))
    player.clock.playing = True
    for tick in range(1, len(player.trace.steps)):
        assert player.clock.playing
        player.clock.value = tick
    assert (player.clock.playing, player.index) == (False, len(player.trace.steps) - 1)
    player.clock.value = 0
    assert player.index == 0


@pytest.mark.browser
def test_a_tall_picture_follows_the_edits_and_the_scroll_bar(lab):
    player = lab.run(f"cl.step(cl.parse({str(function(LADDER).module)!r})['f'])")
    first, last = (player.locator(".cl-row", has_text=f"%y{n} = retain") for n in (0, 49))
    player.get_by_role("button", name="Skip to change").click()
    expect(first).to_contain_text("[tail, nounwind]")
    expect(last).to_be_hidden()
    player.locator(".cl-scroller").evaluate("scroller => { scroller.scrollTop = scroller.scrollHeight }")
    last.click()
    expect(player.locator(".cl-answer")).to_contain_text("%y49")
    player.locator(".cl-stage").press("Home")
    expect(first).not_to_contain_text("tail")


def test_the_follow_menu_always_says_what_is_followed():
    player = cl.step(cl.parse("func @f(%x: ptr) {\n retain %x\n release %x\n ret\n}"))
    player.follow("%x")
    assert player.subject.label == "%x"
    player.follow(None)
    assert player.subject.label == "everything"
    for label in ("%x", "everything"):
        player.subject.label = label
        assert (player.subject.label, player.model.followed is None) == (label, label == "everything")
