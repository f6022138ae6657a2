import pytest

from wherewasi.config import AttentionSettings, Settings, load_settings

SAMPLE = """\
# Café settings
credentials = "keyring"

[attention]
away_after = 300
quiet_hours = "22:00-08:00"

[hotkeys]
capture = "Ctrl+Alt+K"
resume = ""
"""


@pytest.fixture
def load(tmp_path):
    def load(content):
        (tmp_path / "config.toml").write_bytes(content.encode() if isinstance(content, str) else content)
        return load_settings(tmp_path / "config.toml")

    return load


def test_with_no_file_the_documented_defaults_apply(tmp_path):
    settings = load_settings(tmp_path / "config.toml")
    assert (settings.attention, settings.problems) == (AttentionSettings(600, 45, 180, 1800), ())
    assert (str(settings.hotkeys.capture), str(settings.hotkeys.resume)) == ("Ctrl+Alt+W", "Ctrl+Alt+R")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_it_is_read_however_an_editor_saved_it(load, encoding, newline):
    settings = load(SAMPLE.replace("\n", newline).encode(encoding))
    assert (settings.attention.away_after, settings.problems) == (300, ())
    assert (str(settings.hotkeys.capture), settings.hotkeys.resume) == ("Ctrl+Alt+K", None)


def test_a_default_hotkey_gives_way_to_the_users_own_use_of_its_keys(load):
    usual = Settings().hotkeys
    hotkeys = load(f'[hotkeys]\ncapture = "{usual.search}"\n').hotkeys
    assert (hotkeys.capture, hotkeys.resume, hotkeys.search) == (usual.search, usual.resume, None)


def test_quiet_hours_may_cross_midnight(load):
    quiet = load(SAMPLE).attention.quiet_hours
    assert [quiet.covers(hour * 60) for hour in (21, 22, 0, 8)] == [False, True, True, False]


@pytest.mark.parametrize(
    ("line", "key", "advice"),
    [
        ("away_aftr = 300", "away_aftr", "Did you mean `away_after` under [attention]?"),
        ('capture = "F9"', "capture", "Did you mean `capture` under [hotkeys]?"),
        ('away_after = "300"', "away_after", "without quotes"),
        ("away_after = -1", "away_after", "1 or more"),
        ("away_after = nan", "away_after", "a number of seconds"),
        ("away_after = true", "away_after", "a number of seconds"),
        pytest.param("away_after = " + "9" * 400, "away_after", "a number of seconds", id="400 digits"),
        ("away_after = 5 min", "away_after", "not valid TOML"),
        ("away_after: 300", "away_after", "key = 600"),
        ("away_after =", "away_after", "not valid TOML"),
        ("away_after\u00a0= 300", "away_after", "non-breaking space"),
        ("away_after = “300”", "away_after", "curly quotes"),
        ('away_after = "300', "away_after", "not valid TOML"),
    ],
)
def test_a_mistake_costs_one_setting_and_is_named_with_its_key_and_line(load, line, key, advice):
    settings = load(SAMPLE.replace("away_after = 300", line).replace("\n", "\r\n"))
    [problem] = settings.problems
    assert f"line 5: `attention.{key}`" in problem.message
    assert advice in f"{problem.message} {problem.hint}"
    assert (settings.attention.away_after, str(settings.hotkeys.capture)) == (600, "Ctrl+Alt+K")


def test_a_key_given_twice_is_named_at_its_second_line(load):
    settings = load("[attention]\nmin_work = 1\nmin_work = 2\n")
    assert "line 3: `attention.min_work`" in settings.problems[0].message
    assert settings.attention.min_work == 1


def test_a_misspelled_section_suggests_the_right_one(load):
    assert "under [attention]" in load("[atention]\nmin_work = 1\n").problems[0].hint


@pytest.mark.parametrize(
    "content",
    [bytes(range(256)) * 40, "a = " + "[" * 5000, "a = " + "9" * 5000, "#" * 2_000_000, "attention = 5"],
    ids=["binary", "deep", "endless number", "huge", "not a table"],
)
def test_a_file_that_is_not_settings_is_reported_and_the_defaults_apply(load, content):
    settings = load(content)
    assert settings.problems
    assert settings.attention == Settings().attention


def test_a_folder_in_its_place_is_reported(tmp_path):
    assert "Cannot read" in load_settings(tmp_path).problems[0].message
