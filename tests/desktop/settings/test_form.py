"""The fields, and config.toml behind them."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QLineEdit

from tests.desktop.cards import name_of
from wherewasi.config.settings import READERS
from wherewasi_desktop.widgets.text import Text
from wherewasi_desktop.widgets.theme import DARK, Tone

Key, Held = Qt.Key, Qt.KeyboardModifier
MINE = "# Mine\n[attention]\naway_after = 300  # short meetings\n"
SECRET = "https://me:pw@calendar.example.com/private-5120/basic.ics?token=5120"


def test_every_key_has_a_place(setter):
    setter.open()
    embeddings = {f"embeddings.{part}" for part in ("provider", *setter.window.models.lines)}
    assert {each.key for each in setter.window.fields} | embeddings == READERS.keys()


def test_tab_reaches_every_control_each_is_named_and_nothing_is_written(setter):
    setter.open()
    window = setter.window
    assert len(window.pages) <= 6
    for page in window.pages:
        setter.visit(page.title)
        window.navigation.setFocus()
        reached = []
        while setter.press(Key.Key_Tab) or window.focusWidget() is not window.navigation:
            reached.append(window.focusWidget())
        inputs = [*page.findChildren(QAbstractButton), *page.findChildren(QLineEdit)]
        # The arrows reach the other options of a choice.
        wanted = {it for it in inputs if it.isVisible() and it.focusPolicy() != Qt.FocusPolicy.ClickFocus}
        assert wanted
        assert wanted <= set(reached)
        assert all(name_of(each) for each in reached)
    setter.reopen()
    assert not setter.file.exists()


def test_no_text_is_cut_off_at_the_smallest_size(setter):
    setter.open()
    setter.window.resize(setter.window.minimumSize())
    assert setter.window.width() <= 1280
    for page in setter.window.pages:
        setter.visit(page.title)
        setter.until(lambda it=page: it.widget().width() <= it.viewport().width())
        wrapped = [it for it in page.findChildren(Text) if it.isVisible() and it.hasHeightForWidth()]
        setter.until(lambda all_=wrapped: all(it.height() >= it.heightForWidth(it.width()) for it in all_))


def test_an_edit_changes_its_value_and_nothing_else(setter):
    setter.open(MINE)
    setter.fill("attention.away_after", "90", enter=False)
    setter.press(Key.Key_Tab)
    setter.fill("attention.cooldown", "0")
    assert setter.file.read_text() == MINE.replace("300", "90") + "cooldown = 0\n"


@pytest.mark.parametrize(
    ("key", "typed", "message"),
    [
        ("attention.away_after", "0", "seconds, 1 or more."),
        ("attention.away_after", "nan", "a number of seconds"),
        ("attention.quiet_hours", "late", "22:00-08:00"),
        ("attention.end_of_day", "25:00", "24-hour time"),
        ("editor.command", 'vi "{path}', "paired quotes"),
        ("explore.endpoints.gitlab", "https://me:pw@example.com", "no password"),
    ],
)
def test_a_mistake_is_explained_beside_its_field_until_escape(setter, key, typed, message):
    setter.open(MINE)
    before = setter.field(key).input.text()
    field = setter.fill(key, typed)
    assert message in field.message.text()
    assert setter.file.read_text() == MINE
    setter.press(Key.Key_Escape)
    assert (field.input.text(), field.message.isVisible(), setter.window.isVisible()) == (before, False, True)


def test_it_follows_the_file_but_leaves_what_is_being_typed(setter, theme):
    setter.open(MINE)
    typing = setter.fill("attention.min_work", "12", enter=False)
    setter.file.write_text('[attention]\naway_after = 77\ncooldown = "x"\n[appearance]\ntheme = "dark"\n')
    setter.until(lambda: setter.field("attention.away_after").input.text() == "77")
    assert "line 3" in setter.field("attention.cooldown").message.text()
    assert theme.colour(Tone.SURFACE).name() == DARK[Tone.SURFACE]
    assert typing.input.text() == "12"


def test_closing_saves_what_is_valid_and_keeps_the_rest_for_next_time(setter):
    setter.open()
    setter.fill("attention.quiet_hours", "22:00-")
    setter.fill("apps.calls", "jit", enter=False)
    setter.fill("attention.end_of_day", "17:30", enter=False)
    setter.reopen()
    assert setter.file.read_text() == '[attention]\nend_of_day = "17:30"\n'
    assert setter.field("apps.calls").input.text() == "jit"
    assert setter.field("attention.quiet_hours").input.text() == "22:00-"
    assert "Not saved" in setter.shown


def test_only_enter_applies_the_thinning_that_cannot_be_undone(setter):
    setter.open()
    setter.fill("retention.thin_after_days", "9", enter=False)
    setter.press(Key.Key_Tab)
    setter.reopen()
    setter.visit("History")
    assert "Press Enter" in setter.shown
    assert setter.saved.thin_after_days == 0
    setter.fill("retention.thin_after_days", "90")
    assert setter.saved.thin_after_days == 90
    assert "Press Enter" not in setter.shown


def test_changes_wait_for_a_broken_file_even_across_a_close(setter):
    setter.open(MINE + "oops\n")
    setter.fill("attention.away_after", "90")
    setter.reopen()
    assert setter.file.read_text() == MINE + "oops\n"
    assert setter.field("attention.away_after").input.text() == "90"
    assert "1 change is kept" in setter.shown
    setter.file.write_text(MINE)
    setter.until(lambda: setter.file.read_text() == MINE.replace("300", "90"))


def test_changes_wait_for_a_read_only_file_or_are_discarded(setter):
    setter.open(MINE)
    setter.file.chmod(0o400)
    field = setter.fill("attention.away_after", "90")
    assert "read-only" in setter.shown
    setter.click("Discard the unsaved changes")
    assert field.input.text() == "300"
    setter.fill("attention.min_work", "5")
    setter.file.chmod(0o600)
    setter.until(lambda: setter.file.read_text() == MINE + "min_work = 5\n")


def test_closing_is_refused_once_if_changes_can_be_kept_nowhere(setter, home):
    (home.data_dir / "unsaved-settings.json").mkdir()
    setter.open("oops")
    setter.fill("attention.away_after", "90")
    assert not setter.window.close()
    assert "Close again" in setter.shown
    assert setter.window.close()


def test_a_calendars_address_shows_only_its_host(setter):
    setter.open()
    field = setter.fill("calendar.sources", SECRET, enter=False)
    assert "5120" not in field.input.displayText()
    setter.press(Key.Key_Return)
    setter.fill("calendar.sources", "other.example.com/private-5120.ics")
    assert setter.saved.calendar.sources[0] == SECRET
    assert "5120" not in setter.shown + field.input.text()
    setter.click("Remove other.example.com")
    setter.click("Remove calendar.example.com")
    assert setter.saved.calendar.sources == ()


def test_every_source_can_be_switched_off_and_the_arrows_choose_a_theme(setter):
    setter.open()
    setter.visit("Explore")
    for field in (each for each in setter.window.fields if each.key == "explore.sources"):
        field.switch.setFocus()
        setter.press(Key.Key_Space)
    setter.field("appearance.theme").choice.options["system"].setFocus()
    setter.press(Key.Key_Left)
    assert (setter.saved.explore.sources, setter.saved.theme) == ((), "dark")


@pytest.mark.parametrize(
    ("key", "held", "saved", "message"),
    [
        (Key.Key_PageUp, Held.ControlModifier | Held.MetaModifier, "Ctrl+Super+PageUp", ""),
        (Key.Key_W, Held.ControlModifier, "Ctrl+W", ""),
        (Key.Key_Backspace, Held.NoModifier, "None", ""),
        (Key.Key_Escape, Held.NoModifier, "Ctrl+Alt+W", ""),
        (Key.Key_W, Held.ShiftModifier, "Ctrl+Alt+W", "would swallow ordinary typing"),
        (Key.Key_R, Held.ControlModifier | Held.AltModifier, "Ctrl+Alt+W", "already the hotkey for"),
    ],
)
def test_a_hotkey_is_recorded_by_pressing_it(setter, key, held, saved, message):
    setter.open()
    (field := setter.field("hotkeys.capture")).recorder.setFocus()
    setter.press(Key.Key_Return)
    setter.press(key, held)
    assert str(setter.saved.hotkeys.capture) == saved
    assert message in field.message.text() if message else field.message.isHidden()
    assert setter.window.isVisible()


def test_the_keyboard_scrolls_a_long_page(setter):
    setter.open()
    setter.visit("Explore")
    bar = setter.window.page.verticalScrollBar()
    setter.until(bar.maximum)
    setter.press(Key.Key_Tab)
    setter.press(Key.Key_PageDown)
    assert bar.value() > 0
