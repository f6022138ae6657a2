"""A mistake in config.toml never sends or shows more than the line may have meant."""

import pytest

from wherewasi.config import load_settings
from wherewasi.config.save import change_settings
from wherewasi.config.settings import SOURCES
from wherewasi.engine import Engine
from wherewasi.model.errors import InvalidError


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "config.toml").write_text(text)
        return load_settings(tmp_path / "config.toml")

    return load


@pytest.mark.parametrize(
    "text",
    [
        '[explore]\nsources = "git"',
        '[explore]\nsources = ["git"',
        '[explore]\nsources = [\n  "git",\n  docs,\n]',
        '[explore]\nsource = ["git"]',
        '[explor]\nsources = ["git"]',
        '[Explore]\nSources = ["git"]',
        '[explore\nsources = ["git"]',
        'sources = ["git"]',
        'explore = "off"',
        "[explore]\nenabled = false",
        '[attention]\nsources = ["git"]',
        '[explore.endpoints]\ngithub = "git.example"',
        '[explore.endpoint]\ngithub = "https://git.example"',
        '[explore]\ngithub = "https://git.example"',
        "#" * 2_000_000,
    ],
    ids=lambda text: text[:40],
)
def test_a_mistake_that_may_be_about_explore_leaves_it_to_git(load, text):
    settings = load(text)
    assert settings.explore.sources == ("git",)
    assert any("explore asks no service" in problem.hint for problem in settings.problems)


def test_so_does_a_file_that_cannot_be_read(tmp_path):
    assert load_settings(tmp_path).explore.sources == ("git",)


@pytest.mark.parametrize(
    "text",
    ["[attention]\naway_aftr = 5", "[attention]\ncooldown = 5 min", "[explore]\nweb_consent = 1", "zzz = 1"],
)
def test_a_mistake_elsewhere_does_not(load, text):
    settings = load(text)
    assert (len(settings.problems), settings.explore.sources) == (1, SOURCES)


@pytest.mark.parametrize("section", ["embeddings", "chat"])
@pytest.mark.parametrize(
    "line", ['url = "localhost:8080"', 'uri = "http://localhost"', "url = http://localhost"]
)
def test_a_mistyped_server_is_not_replaced_by_openais(load, section, line):
    assert getattr(load(f'[{section}]\nprovider = "openai"\n{line}'), section).provider == "off"


@pytest.mark.parametrize(
    "line",
    [
        'presenting = "true"',
        "presenting = True",
        "presentin = true",
        "presenting true",
        "“presenting” = true",
        "x = { presenting = True }",
    ],
)
def test_a_mistyped_wish_to_hide_notes_hides_them(load, line):
    assert load(f"[appearance]\n{line}").presenting


def test_breaking_the_file_uncovers_no_notes_and_mending_it_does(home):
    home.config_file.parent.mkdir(parents=True, exist_ok=True)
    home.config_file.write_text("[appearance]\npresenting = true")
    with Engine(home) as engine:
        assert engine.settings.presenting
        home.config_file.write_text("[appear")
        assert engine.reload_settings().presenting
        home.config_file.write_text("[attention]\naway_aftr = 5")
        assert not engine.reload_settings().presenting


@pytest.mark.parametrize("line", ["background = flase", 'background = "false"', "backgrond = false"])
def test_a_mistyped_choice_not_to_sync_does_not_sync(load, line):
    settings = load(f"[sync]\n{line}")
    assert not settings.sync.background
    assert settings.problems[0].hint.endswith("Meanwhile the tray does not sync by itself.")


@pytest.mark.parametrize("line", ["provider = off", 'provider = "of"', 'provder = "off"'])
def test_a_mistyped_provider_downloads_no_model(load, line):
    assert load(f"[embeddings]\n{line}").embeddings.provider == "off"


def test_a_mistake_elsewhere_leaves_sync_and_search_alone(load):
    settings = load("[attention]\naway_aftr = 5")
    assert (settings.embeddings.provider, settings.sync.background) == ("local", True)


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf"])
def test_a_file_in_another_encoding_sends_and_shows_nothing_and_is_not_rewritten(tmp_path, start):
    content = start + "[appearance]\r\n# é\r\npresenting = true\r\n".encode("cp1252")
    (file := tmp_path / "config.toml").write_bytes(content)
    settings = load_settings(file)
    assert (settings.explore.sources, settings.presenting) == (("git",), True)
    assert (settings.embeddings.provider, settings.sync.background) == ("off", False)
    (problem,) = settings.problems
    assert problem.message.endswith("line 2: this is not UTF-8 or UTF-16 text.")
    assert problem.hint.startswith("Save the file as UTF-8")
    with pytest.raises(InvalidError, match="not UTF-8 or UTF-16"):
        change_settings(file, {"appearance.theme": "dark"})
    assert file.read_bytes() == content
