import pytest

from wherewasi.model.hotkeys import Hotkey


@pytest.mark.parametrize(
    ("typed", "read"), [("alt + control + w", "Ctrl+Alt+W"), ("Win+enter", "Super+Return"), ("f9", "F9")]
)
def test_a_combination_is_read_however_it_is_spelled(typed, read):
    assert str(Hotkey.parse(typed)) == read


@pytest.mark.parametrize("typed", ["W", "Shift+W", "Ctrl+Alt", "Ctrl+", "Hyper+W", "Ctrl+F25"])
def test_one_that_is_incomplete_or_would_swallow_typing_is_refused(typed):
    with pytest.raises(ValueError, match=r"^must"):
        Hotkey.parse(typed)
