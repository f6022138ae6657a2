"""The pages that stand for more than config.toml."""

import threading

import pytest

from tests.support.model_servers import ModelServer, Reply
from tests.support.repos import Repo
from tests.support.users import User
from wherewasi.config.credentials.lookup import Credentials
from wherewasi.git.runner import Git
from wherewasi.projects import watch
from wherewasi.search import worker_schedule
from wherewasi.store.database import Store
from wherewasi_desktop.platforms.autostart import connect_autostart

KEY = "sk-Test5120Test5120Test5120Test5120"


@pytest.fixture
def server():
    with ModelServer() as server:
        yield server


def pick(setter, path):
    setter.window.chooser.fileSelected.emit(str(path))
    setter.window.chooser.reject()


def test_repositories_are_added_and_removed(setter, engine, tmp_path):
    for name in ("<b>shop", "docs"):
        Repo.new(tmp_path / "code" / name)
    (empty := tmp_path / "empty").mkdir()
    setter.open()
    setter.visit("Repositories")
    for folder, outcome in (empty, "is not in a git repository"), (tmp_path / "code", "Watching 2"):
        setter.click("Add a folder…")
        pick(setter, folder)
        setter.sees(outcome)
    setter.click("Stop watching <b>shop")
    setter.sees("Watching 1")
    assert [each.path.name for each in watch.watched_checkouts(engine)] == ["docs"]


def test_a_key_is_stored_listed_and_removed_but_never_shown(setter, home):
    setter.open()
    page = setter.visit("Keys")
    setter.click("Keep keys in: A file")
    for secret, outcome in ("two words", "has a space"), (KEY, "in the file"):
        setter.type(page.name, "tavily")
        setter.type(page.secret, secret, enter=False)
        assert secret not in page.secret.displayText()
        setter.click("Store")
        setter.sees(outcome)
    assert Credentials(home, "file").get("tavily") == KEY
    assert KEY not in setter.shown + page.secret.text() + setter.file.read_text()
    setter.click("Remove the key tavily")
    setter.sees("No keys")


def test_a_key_given_for_its_name_is_written_nowhere(setter, home):
    setter.open('[chat]\nprovider = "openai"\n')
    assert "under Keys" in setter.fill("chat.key", KEY).message.text()
    setter.click("Embeddings: OpenAI")
    setter.type(setter.window.models.lines["key"], KEY)
    setter.reopen()
    assert not [each for each in home.data_dir.iterdir() if KEY.encode() in each.read_bytes()]


def test_embeddings_switch_only_once_the_model_has_answered(setter, server, engine, repo, monkeypatch):
    started = []
    monkeypatch.setattr(worker_schedule, "start", started.append)
    User(engine).capture(repo, "stale cache")
    setter.open(mine := '[embeddings]\nprovider = "off"  # for now\n')
    page = setter.visit("Models")
    setter.click("Embeddings: Ollama")
    server.always = Reply(404, {"error": "model not found"})
    setter.type(page.lines["url"], server.url)
    setter.until(lambda: server.requests and "⚠" in page.status.message.text())
    setter.reopen()
    assert setter.file.read_text() == mine

    server.always = None
    setter.visit("Models")
    setter.click("Try and use")
    setter.sees("In use: nomic-embed-text")
    assert "1 waiting" in setter.shown
    assert setter.file.read_text() == mine.replace("off", "ollama") + f'url = "{server.url}"\n'
    assert started


def test_health_puts_problems_first_and_says_so_in_words(setter):
    setter.open('[attention]\naway_after = "x"\n')
    page = setter.visit("Health")
    setter.sees("2 parts need attention")
    assert [each.name for each in page.checks[:2]] == ["settings", "tray"]
    assert setter.shown.count("Problem") == 2
    setter.file.write_text("")
    setter.click("Check again")
    setter.sees("1 part needs attention")


def test_start_at_login_follows_its_switch_and_a_failure_is_explained(setter, home):
    autostart = connect_autostart(home)
    autostart.file.parent.parent.mkdir()
    autostart.file.parent.write_text("in the way")
    setter.open()
    setter.click("Start at login")
    assert "Cannot change" in setter.shown
    assert not setter.window.login.switch.isChecked()
    autostart.file.parent.unlink()
    for wanted in (True, False):
        setter.click("Start at login")
        assert autostart.is_on() == wanted


def test_the_gui_thread_touches_no_store_git_or_key(setter, monkeypatch):
    threads = {}

    def note_threads(owner, name):
        real = getattr(owner, name)

        def noted(*arguments, **options):
            threads.setdefault(owner, set()).add(threading.current_thread())
            return real(*arguments, **options)

        monkeypatch.setattr(owner, name, noted)

    for owner in (Store, Credentials):
        note_threads(owner, "__init__")
    note_threads(Git, "_start")
    note_threads(Store, "reading")
    setter.open()
    for page in setter.window.pages:
        setter.visit(page.title)
    setter.sees("attention")
    assert len(threads) == 3
    assert all(threading.main_thread() not in each for each in threads.values())
