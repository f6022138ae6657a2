"""A whole home, its export and its hub, as a release wrote them. The keys in them guard nothing else."""

import gzip
import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.support.commands import Cli
from tests.support.http_api import bearing, serving
from tests.support.hubs import hub_in, quiet_home
from wherewasi.model.hub_protocol import Code

FIRST = Path(__file__).with_name("samples") / "first"


@pytest.fixture
def do(capsys, repo):
    """Runs a command in a new clone of the sample's project."""
    repo.git("remote", "add", "origin", "https://example.com/team/shop.git")
    repo.git("switch", "--create", "pay-7-totals")
    return lambda *words: Cli(capsys).json(repo, *words)


@pytest.fixture
def old_home(home):
    home.data_dir.mkdir(mode=0o700)
    for file in (FIRST / "home").iterdir():
        read = gzip.decompress if file.suffix == ".gz" else bytes
        (copy := home.data_dir / file.name.removesuffix(".gz")).write_bytes(read(file.read_bytes()))
        copy.chmod(0o600)


@pytest.fixture
def old_hub(do, tmp_path):
    do("hub", "restore", FIRST / "hub.backup", "--database", tmp_path / "hub.db")
    with hub_in(tmp_path) as running:
        yield running


def check_the_journal(do):
    card = do("resume")
    assert (card["hypothesis"], card["next"], card["snapshot_count"]) == ("stale cache", "log the key", 1)
    assert "+    return order.sum" in do("show", card["snapshots"][0]["id"])["diff"]
    [fact] = do("search", "queue", "--tag", "infra")["results"]
    assert (fact["text"], fact["earlier"][0]["text"]) == ("The queue is Kafka", "The queue is Redis")
    assert do("search", "hours")["results"][0]["text"] == "Café hours: 九時から"
    assert do("search", "idea forget")["results"] == []


def check_the_team(do):
    timeline = do("team", "timeline", "--team", "crew")["checkpoints"]
    said = [(each["summary"], each["actor"], each["status"]) for each in timeline]
    assert said == [("Use cents", "dev", "published"), ("Use floats", "dev", "superseded")]
    history = str(do("ticket", "history", "retries", "--team", "crew"))
    assert all(f"The gateway retries {times} times" in history for times in (3, 5))


def test_a_home_keeps_its_journal_settings_and_keys(old_home, do, engine):
    check_the_journal(do)
    assert engine.settings.attention.away_after == 300
    assert engine.credentials.get("tavily") == "sample-key-that-opens-nothing"


def test_a_token_still_reads_and_still_cannot_write(old_home, engine):
    headers = bearing((FIRST / "token.txt").read_text().strip())
    with serving(engine) as served:
        assert served.client.get("/v1/search?q=cache", headers=headers).json()["results"]
        assert served.client.post("/v1/memories", json={"text": "a"}, headers=headers).status_code == 403


def test_a_team_with_no_hub_goes_on(old_home, do):
    do("team", "publish", "And later", "--team", "solo")
    timeline = do("team", "timeline", "--team", "solo")["checkpoints"]
    assert [each["summary"] for each in timeline] == ["And later", "Kept on one machine"]


def test_a_machine_is_still_linked_and_has_nothing_to_send(old_home, old_hub, do, repo):
    do("hub", "move", old_hub.url)
    synced = do("sync")
    assert [synced[each] for each in ("sent", "added", "erased", "team_news", "unreadable")] == [0] * 5
    shutil.copy(FIRST / "binding.toml", repo.path / ".wherewasi-team.toml")
    assert do("team", "timeline")["checkpoints"][0]["summary"] == "Use cents"
    old_hub.stop()
    check_the_team(do)


def test_a_recovery_code_opens_the_hubs_copy(old_hub, do, home):
    quiet_home(home)
    code = Code.read((FIRST / "recovery-code.txt").read_text())
    do("hub", "join", replace(code, url=old_hub.url).text(), "--yes")
    assert do("sync")["unreadable"] == 0
    check_the_journal(do)
    check_the_team(do)


def test_an_export_imports_whole_and_once(do, home):
    quiet_home(home)
    assert [do("import", FIRST / "export.jsonl")["count"] for _ in range(2)] == [3, 0]
    check_the_journal(do)
