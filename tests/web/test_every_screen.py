"""What must hold on every screen: the narrowest phone, names, contrast, and text that stays text."""

import re

import pytest
from playwright.sync_api import expect

from tests.web import screens, stories
from tests.web.stories import HEBREW, MARKUP

NARROWEST = 320
CONTROLS = {"button", "link", "textbox", "searchbox", "combobox", "radio", "image", "heading"}
# A phone widens its viewport to fit what overflows, so the widths are compared with the screen's.
WIDTH = "Math.max(document.documentElement.scrollWidth, innerWidth)"
FOREIGN = "body :is(script, img, b, [onerror], a[href]:not([href^='#/'], [href^=http]))"
SMALL_CONTROLS = """[...document.querySelectorAll("a[href], button, input, select, textarea")]
    .filter((it) => it.checkVisibility() && it.getBoundingClientRect().height < 43.5)
    .map((it) => it.outerHTML)"""
FAINT_TEXT = """() => {
    const channels = (colour) =>
        colour.match(/[\\d.]+/g).map((it) => it / (colour.startsWith("rgb") ? 255 : 1));
    const linear = (it) => (it <= 0.04045 ? it / 12.92 : ((it + 0.055) / 1.055) ** 2.4);
    const light = (colour) =>
        [0.2126, 0.7152, 0.0722].reduce((sum, part, at) => sum + part * linear(channels(colour)[at]), 0.05);
    const behind = (it) => {
        const colour = getComputedStyle(it).backgroundColor;
        return channels(colour)[3] === 0 ? behind(it.parentElement) : colour;
    };
    return [...document.querySelectorAll("body *")]
        .filter((it) => it.checkVisibility() && [...it.childNodes].some((node) => node.data?.trim()))
        .filter((it) => {
            const ratio = light(getComputedStyle(it).color) / light(behind(it));
            return Math.max(ratio, 1 / ratio) < 4.5;
        })
        .map((it) => it.outerHTML);
}"""


def nameless(tools):
    """By the tree that Chromium gives a screen reader."""
    nodes = [it for it in tools.send("Accessibility.getFullAXTree")["nodes"] if not it["ignored"]]
    controls = [it for it in nodes if it["role"]["value"] in CONTROLS]
    assert controls
    return [it["role"]["value"] for it in controls if not it["name"]["value"].strip()]


def test_every_screen_fits_has_names_and_can_be_read_in_both_schemes(new_phone, engine, clock, tmp_path):
    stories.other_work(engine, clock, tmp_path)
    stories.interrupted_work(engine, clock, tmp_path)
    phone = new_phone(width=NARROWEST)
    page, tools = phone.page, phone.context.new_cdp_session(phone.page)
    for screen in screens.everyday(phone):
        assert page.evaluate(WIDTH) == NARROWEST, screen
        assert nameless(tools) == [], screen
        assert not re.search(r"\b(null|undefined|NaN)\b|\[object", page.inner_text("body")), screen
        assert page.evaluate(SMALL_CONTROLS) == [], screen
        for scheme, surface in (("dark", "rgb(32, 33, 37)"), ("light", "rgb(255, 255, 255)")):
            page.emulate_media(color_scheme=scheme)
            expect(page.locator(".panel").first).to_have_css("background-color", surface)
            assert page.evaluate(FAINT_TEXT) == [], (screen, scheme)


@pytest.mark.parametrize(
    ("text", "word"), [(f"{MARKUP} {'long' * 30}", "alert"), (HEBREW, "refresh")], ids=["markup", "hebrew"]
)
def test_awkward_text_stays_text_and_fits(new_phone, engine, tmp_path, text, word):
    stories.awkward_work(engine, tmp_path, text)
    phone, seen = new_phone(width=NARROWEST), set()
    for screen in screens.awkward(phone, word):
        seen.add(screen.split()[0])
        phone.sees(text[: len(MARKUP)])
        assert phone.page.locator(FOREIGN).count() == 0, screen
        assert phone.page.evaluate(WIDTH) == NARROWEST, screen
    assert seen >= {"card", "snapshot", "memory", "finding", "session"}


def test_markup_in_a_branch_s_name_a_device_s_name_and_a_jot_stays_text(phone, served):
    served.report(kb=MARKUP, hypothesis="plain")
    phone.page.goto(phone.new_link())
    phone.page.get_by_label("Name of this phone").fill("<b>mine</b>")
    phone.press("Pair")
    phone.open_card(MARKUP)
    phone.jot(MARKUP)
    phone.sees_heading(MARKUP)
    assert phone.page.locator(FOREIGN).count() == 0
    phone.press("Back")
    phone.tab("This phone")
    phone.sees("<b>mine</b>")
