import pytest

from wherewasi.config import load_settings
from wherewasi.config.pending_changes import Editing
from wherewasi.config.toml_values import Amendment


@pytest.fixture
def file(home):
    home.config_dir.mkdir()
    return home.config_file


def test_a_change_waits_out_a_broken_file_even_one_that_hid_its_value(home, file):
    file.write_text("[attention\naway_after = 300\n")
    Editing(home).change("attention.away_after", 90)
    assert file.read_text() == "[attention\naway_after = 300\n"
    file.write_text("[attention]\naway_after = 300\n")
    assert Editing(home).unsaved == []
    assert file.read_text() == "[attention]\naway_after = 90\n"
    assert not (home.data_dir / "unsaved-settings.json").exists()


def test_a_later_edit_of_the_same_key_in_the_file_wins(home, file):
    file.write_text("[attention]\naway_after = 300\n")
    file.chmod(0o400)
    editing = Editing(home)
    editing.change("attention.away_after", 90)
    editing.change("attention.cooldown", 5)
    file.chmod(0o600)
    file.write_text("[attention]\naway_after = 120\n")
    editing.refresh()
    assert file.read_text() == "[attention]\naway_after = 120\ncooldown = 5\n"


def test_waiting_changes_to_a_list_join_what_the_file_holds_by_then(home, file):
    file.write_text('[apps]\ncalls = "jitsi"\n')
    editing = Editing(home)
    for amendment in Amendment(("wire",)), Amendment(("mumble",)), Amendment(removed=("wire",)):
        editing.change("apps.calls", amendment)
    assert "is not a list" in editing.failure.message
    file.write_text('[apps]\ncalls = ["jitsi"]\n')
    assert Editing(home).settings.apps.calls == ("jitsi", "mumble")


def test_a_mistyped_value_can_be_set_to_its_default(home, file):
    file.write_text('[attention]\naway_after = "ten"\n')
    Editing(home).change("attention.away_after", 600)
    assert load_settings(file).problems == ()


@pytest.mark.parametrize("kept", ["", "[]", '{"typed": {}, "waiting": {"gone": {"change": 1, "over": 2}}}'])
def test_a_damaged_record_of_waiting_changes_is_passed_over(home, file, kept):
    (home.data_dir / "unsaved-settings.json").write_text(kept)
    assert Editing(home).unsaved == []
    assert not file.exists()
