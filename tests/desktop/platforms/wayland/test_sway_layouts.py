"""Hotkeys on real sway, while the keyboard types Russian."""

import pytest

from tests.support.compositors import Sway
from wherewasi.model.hotkeys import Hotkey
from wherewasi_desktop.platforms import Action
from wherewasi_desktop.platforms.wayland import sway as back_end

_PLACE_OF_W = 17


def press_at(sway, place, symbol):
    """wtype numbers its keys in the order in which they are named, so the earlier ones are only released."""
    earlier = [word for number in range(1, place) for word in ("-p", f"F{number}")]
    sway.run("wtype", *earlier, "-M", "ctrl", "-M", "alt", "-k", symbol, "-m", "alt", "-m", "ctrl")


@pytest.mark.parametrize("layouts", ["us,ru", "ru,us"])
def test_a_letter_works_by_its_place_and_is_given_back(qtbot, changes, monkeypatch, layouts):
    with Sway(f"input type:keyboard xkb_layout {layouts}") as sway:
        monkeypatch.setenv("SWAYSOCK", sway.environment["SWAYSOCK"])
        monkeypatch.setenv("XDG_RUNTIME_DIR", str(sway.folder))
        desktop, pressed = back_end.Sway(changes), []
        desktop.follow()
        try:
            assert desktop.bind({Hotkey.parse("Ctrl+Alt+W"): Action("Note", lambda: pressed.append(1))}) == {}
            press_at(sway, _PLACE_OF_W, "Cyrillic_tse")
            qtbot.waitUntil(lambda: pressed == [1], timeout=5_000)
        finally:
            desktop.close()
        assert not sway.command("unbindcode --no-repeat Ctrl+Mod1+25")[0]["success"]
