import tomllib

import pytest

from wherewasi.config import Settings, load_settings
from wherewasi.config.save import change_settings, save_settings
from wherewasi.config.settings import READERS
from wherewasi.config.toml_values import DEFAULTS, Amendment, as_written
from wherewasi.model.errors import InvalidError, UnavailableError

COMMENTED = """\
# Mine.

[attention]   # seconds
away_after   = 300   # short meetings
quiet_hours = "22:00-08:00"  # evenings

# Calls
[apps]
calls = [
  "Jitsi",  # the team's
  "mumble",
]

[explore]
web_consent = true  # for now
"""


@pytest.fixture
def file(tmp_path):
    return tmp_path / "config.toml"


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("key", "change", "before", "after"),
    [
        ("attention.away_after", 90, "300", "90"),
        ("attention.quiet_hours", "", '"22:00-08:00"', '""'),
        ("explore.web_consent", False, "true", "false"),
        ("apps.calls", Amendment(("jitsi", "wire"), ("mumble",)), "mumble", "wire"),
    ],
)
def test_only_the_value_changes(file, ending, key, change, before, after):
    file.write_bytes(COMMENTED.replace("\n", ending).encode())
    change_settings(file, {key: change})
    assert file.read_bytes().decode() == COMMENTED.replace(before, after).replace("\n", ending)


def test_an_empty_value_is_kept_where_the_default_is_not_empty(file):
    save_settings(file, "attention", {"cooldown": 0})
    save_settings(file, "hotkeys", {"capture": ""})
    save_settings(file, "explore", {"sources": []})
    settings = load_settings(file)
    assert (settings.attention.cooldown, settings.hotkeys.capture, settings.explore.sources) == (0, None, ())


def test_an_empty_value_that_is_the_default_removes_its_line(file):
    file.write_text('[embeddings]\nprovider = "ollama"\nmodel = "big"\n')
    save_settings(file, "embeddings", {"provider": "off", "model": "", "url": ""})
    assert file.read_text() == '[embeddings]\nprovider = "off"\n'


def test_saving_what_is_there_leaves_the_file_untouched(file):
    file.write_text("[appearance]\ntheme = 'dark'\n")
    before = file.stat().st_ino
    change_settings(file, {"appearance.theme": "dark", "editor.command": ""})
    assert file.stat().st_ino == before


@pytest.mark.parametrize(
    "text",
    [
        "",
        COMMENTED,
        "attention.cooldown = 5\nexplore.web_consent = true\n",
        "attention = { cooldown = 5 }\nexplore = { web_consent = true }\n",
        '[explore.endpoints]\nosv = "http://127.0.0.1"\n[attention]\n[explore]\nweb_consent = true',
        '[explore.endpoints]\nosv = "http://127.0.0.1"\n',
        '[explore]\nendpoints.osv = "http://127.0.0.1"\n',
    ],
)
def test_a_new_key_finds_its_place_in_any_layout(file, text):
    file.write_text(text)
    expected = as_written(load_settings(file))
    for key, value in {
        "explore.endpoints.github": "https://git.example.com",
        "credentials": "file",
        "attention.min_work": 0,
        "explore.background_fetch": True,
        "hotkeys.search": "Ctrl+Alt+F",
    }.items():
        change_settings(file, {key: value})
        expected[key] = value
        assert as_written(load_settings(file)) == expected
    assert not load_settings(file).problems


def test_a_list_that_is_not_in_the_file_is_amended_from_its_default(file):
    change_settings(file, {"explore.sources": Amendment(removed=("web", "forge"))})
    assert tomllib.loads(file.read_text()) == {"explore": {"sources": ["git", "dependencies", "docs"]}}


def test_every_default_reads_back_as_itself(file):
    assert DEFAULTS.keys() == READERS.keys()
    change_settings(file, {key: value for key, value in DEFAULTS.items() if "embeddings" not in key})
    assert load_settings(file) == Settings()


@pytest.mark.parametrize("text", ["[calendar\n", "calendar = 3\n", '[calendar]\nsources = "work.ics"\n'])
def test_a_file_with_a_mistake_in_the_way_is_left_alone(file, text):
    file.write_text(text)
    with pytest.raises(InvalidError, match="left as it is"):
        change_settings(file, {"calendar.sources": Amendment(("home.ics",))})
    assert file.read_text() == text


def test_a_read_only_file_is_not_replaced(file):
    file.write_text(COMMENTED)
    file.chmod(0o444)
    with pytest.raises(UnavailableError, match="read-only"):
        change_settings(file, {"appearance.theme": "dark"})
    assert file.read_text() == COMMENTED
