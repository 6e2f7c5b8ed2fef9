"""A saved player, in a browser that has no kernel and no network."""

import random
import re

import pytest
from playwright.sync_api import expect

import compilerlab as cl
from compilerlab.draw import recording
from compilerlab.draw.scenes import Scene
from compilerlab.widgets import player as players
from tests.jupyterlab import offline_page
from tests.support import PLAYLIST, function
from tests.widgets.test_player import LADDER

pytestmark = pytest.mark.browser

TWINS = "retain %x\nretain %y\ncall @use(%y)\nrelease %y [imprecise]\ncall @use(%x)\ncall @use(%x)\nrelease %x [imprecise]\nret"
# Only the last of its 100 blocks has anything to optimize.
HUNDRED = "".join(f"b{n}:\ncall @use(%y)\nbr b{n + 1}\n" for n in range(99)) + "b99:\nretain %x\nrelease %x\nret"


@pytest.fixture(scope="module")
def page():
    with offline_page() as page:
        yield page


@pytest.fixture
def show(page, tmp_path):
    def show(player):
        player.save_html(tmp_path / "player.html")
        page.goto((tmp_path / "player.html").as_uri())
        page.locator(".cl-pieces").first.wait_for()
        return page.locator(".cl-caption")

    return show


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def shapes(markup):
    """Each mark's kind, words and rough place."""
    marks = re.findall(r'<g class="cl-mark cl-(\w+)">(.*?)</g>', markup)
    heights = [re.search(r'(?: y="|d="M[-\d.]+,)([-\d.]+)', body)[1] for _, body in marks]
    return [
        (kind, re.sub("<.*?>", "", body), pytest.approx(float(y), abs=0.2))
        for (kind, body), y in zip(marks, heights, strict=True)
    ]


@pytest.mark.parametrize("passes", ["arc", "back-edges"])
def test_the_page_and_python_take_the_same_steps_and_draw_the_same_marks(page, show, passes):
    player, rng = cl.step(cl.load(PLAYLIST)["fresh_or"], passes), random.Random(1)
    caption, scene = show(player), Scene(player.model)
    for _ in range(25):
        if player.subjects and rng.random() < 0.2:
            page.get_by_label("Follow").select_option(label=rng.choice(["everything", *player.subjects]))
            player.follow(
                next((n for n in player.subjects if n == page.locator("[name=follow] :checked").inner_text()), None)
            )
        moves = {"Next": "next", "Back": "back"} | ({"Skip to change": "next_change"} if passes == "arc" else {})
        name = rng.choice(["Next", "Next", *moves])
        page.get_by_role("button", name=name, exact=True).dispatch_event("click")
        player.call(moves[name])
        assert caption.text_content().startswith(f"Step {player.index} of")
        expected = scene.diagram(player.trace.function, player.model.focus()).marks(player.marks())
        assert shapes(page.locator(".cl-scroller .cl-marks").inner_html()) == shapes(expected)


@pytest.mark.parametrize("passes", ["arc", "back-edges"])
def test_a_step_leaves_nothing_of_the_step_before(page, show, passes):
    player = cl.step(cl.load(PLAYLIST)["fresh_or"], passes)
    parts = page.locator(".cl-caption, .cl-side, .cl-legend, .cl-scroller .cl-marks")
    markup = "parts => parts.map((part) => part.innerHTML)"
    steps = int(re.match(r"Step 0 of (\d+)", show(player).text_content())[1])
    stepped = []
    for _ in range(steps):
        page.get_by_role("button", name="Next", exact=True).dispatch_event("click")
        stepped.append(parts.evaluate_all(markup))
    for index in range(0, steps, steps // 6 + 1):
        player.go_to(index + 1)
        show(player)
        assert parts.evaluate_all(markup) == stepped[index]


def test_the_legend_explains_a_removed_row_only_while_there_is_one(page, show):
    show(cl.step(function("retain %x\nrelease %x\nret")))
    expect(page.locator(".cl-legend")).to_be_empty()
    page.get_by_role("button", name="Before and after").click()
    expect(page.locator(".cl-legend")).to_have_text("− removed")


@pytest.mark.parametrize("zoom", ["Zoom in", "Zoom out", "Fit"])
def test_a_mark_lies_on_its_row_at_any_scale(page, show, zoom):
    show(cl.step(cl.load(PLAYLIST)["fresh_or"]))
    row = page.locator(".cl-row", has_text="%9 = retain").locator("rect")
    row.dispatch_event("click")
    page.get_by_role("button", name=zoom).click()
    mark = page.locator(".cl-scroller .cl-selected rect")
    assert mark.bounding_box() == pytest.approx(row.bounding_box(), abs=3)  # The mark has an outline.


def test_the_keys_outlive_every_kind_of_click(page, show):
    caption = show(cl.step(function(TWINS)))
    page.locator(".cl-side").get_by_role("button", name="Bottom-up").click()
    page.keyboard.press("Home")
    expect(caption).to_contain_text("Step 0 of")
    page.locator(".cl-row", has_text="retain %y").click()
    page.get_by_role("button", name="Go to step").last.click()
    expect(page.locator(".cl-answer")).to_contain_text("Why did retain %y go?")
    page.keyboard.press("End")
    expect(caption).to_contain_text("Done.")
    page.get_by_label("Phase").focus()
    page.keyboard.press("Home")
    page.keyboard.press("ArrowRight")
    expect(caption).to_contain_text("Step 1 of")


def test_playing(page, show):
    page.clock.install()
    player = cl.step(function(TWINS))
    player.go_to(-1)
    caption = show(player)
    press(page, "▶ Play")
    expect(caption).to_contain_text("Step 0 of")
    page.clock.run_for(4000)
    page.locator(".cl-row", has_text="retain %y").click()
    stopped_at = caption.text_content()
    assert not stopped_at.startswith("Step 0 of")
    page.clock.run_for(4000)
    assert caption.text_content() == stopped_at
    press(page, "▶ Play")
    page.clock.run_for(2000)
    expect(caption).not_to_have_text(stopped_at)
    expect(page.locator(".cl-answer")).to_be_visible()
    press(page, "Next")
    press(page, "■ Stop")
    expect(caption).to_contain_text("Step 0 of")


def test_every_block_of_a_hundred_can_be_reached(page, show):
    show(cl.step(function(HUNDRED)))
    page.locator(".cl-title", has_text="and 40 more blocks").click()
    expect(page.locator(".cl-title", has_text=re.compile("^b60$"))).to_be_in_viewport()
    page.locator(".cl-title", has_text="from b59").click()
    expect(page.locator(".cl-title", has_text=re.compile("^b59$"))).to_be_in_viewport()
    page.get_by_label("Find an instruction").fill("BR b83")
    page.keyboard.press("Enter")
    expect(page.locator(".cl-row", has_text="br b83")).to_be_in_viewport()
    expect(page.locator("output")).to_have_text("1 of 1")
    press(page, "■ Stop")
    page.get_by_label("Follow").select_option(label="%x")
    expect(page.locator(".cl-row", has_text="retain %x")).to_be_in_viewport()
    press(page, "■ Stop")
    press(page, "Before and after")
    expect(page.locator(".cl-removed", has_text="retain %x")).to_be_in_viewport()
    expect(page.locator(".cl-pane").last.locator(".cl-title", has_text=re.compile("^b99$"))).to_be_in_viewport()


def test_a_tall_picture_follows_the_edits_and_the_scroll_bar(page, show):
    show(cl.step(function(LADDER)))
    first, last = (page.locator(".cl-row", has_text=f"%y{n} = retain") for n in (0, 49))
    press(page, "Skip to change")
    expect(first).to_contain_text("[tail, nounwind]")
    expect(last).to_be_hidden()
    page.locator(".cl-scroller").evaluate("scroller => { scroller.scrollTop = scroller.scrollHeight }")
    last.click()
    expect(page.locator(".cl-answer")).to_contain_text("%y49")
    page.keyboard.press("Home")
    expect(first).not_to_contain_text("tail")


def test_a_copy_that_stops_short_says_where(page, show, monkeypatch):
    monkeypatch.setattr(players, "FOR_A_FILE", recording.Budget(30_000, 1))
    caption = show(cl.step(cl.run(cl.compile("func main() { var i = 0; while i < 500 { i = i + 1 } }"))))
    held = re.search(r"holds steps 0 to (\d+) of", page.get_by_role("status").first.inner_text())[1]
    page.locator(".cl-stage").press("End")
    expect(caption).to_contain_text(f"Step {held} of")


def test_the_page_follows_a_dark_system(page, show):
    page.emulate_media(color_scheme="dark")
    caption = show(cl.step(function(TWINS)))
    expect(page.locator(".cl-box").first).to_have_css("fill", "rgb(28, 31, 36)")
    expect(caption).to_have_css("color", "rgb(230, 233, 238)")
    page.emulate_media(color_scheme="light")
