import json
import re

import pytest

from tests.support.disk import stored_bytes
from tests.support.repos import Repo
from wherewasi.entries import read
from wherewasi.model import limits
from wherewasi.model.errors import InvalidError, WherewasiError
from wherewasi.model.memories import Memory
from wherewasi.store import bulk_import

LINE = {"text": "Deploys freeze", "at": "2025-03-14T09:30:00Z", "ref": "17", "author": "Zoë"}
TOKEN = "ghp_" + "a1B2" * 9


def snapshot(text, **fields):
    return {"text": text, "kind": "snapshot", **fields}


def test_a_line_is_a_memory_of_the_project(me, repo):
    labels = {"type": "Decision", "tags": "ops, deploy", "entities": ["CI"], "importance": 0.9}
    imported = me.take([LINE | labels | {"ref": 17, "room": {"floor": 3}}], repo)
    (entry,) = me.entries()
    assert Memory.from_revision(entry) == Memory(
        "Deploys freeze", "decision", ("ops", "deploy"), ("CI",), 0.9, source="import", ref="17", author="Zoë"
    )
    assert (entry.at, entry.project_id) == (1741944600, me.project(repo))
    assert (entry.body["attributes"], imported.unread_fields) == ({"room": {"floor": 3}}, ("room",))


def test_only_a_line_that_matches_in_every_field_is_skipped(me, repo):
    changes = {
        "text": "x",
        "at": "2020-01-01",
        "ref": "18",
        "author": "Bo",
        "kind": "snapshot",
        "branch": "b",
    }
    lines = [LINE, *(LINE | {name: value} for name, value in changes.items()), LINE | {"room": 1}]
    assert me.take([*lines, LINE], repo).count == len(lines)
    respelled = {"Text": "Deploys freeze", "ref": 17, "at": 1741944600000, "author": "Zoë", "branch": None}
    again = me.take([*lines, respelled], repo)
    assert (again.count, again.skipped) == (0, len(lines) + 1)


def test_a_line_is_known_again_in_every_release(me, repo):
    me.take([LINE, snapshot("stale cache", at=LINE["at"])], repo)
    assert [each.natural_key for each in me.entries()] == [
        "line-0bv8n97q08r4xjsbnvta7xk1bt",
        "line-7j74vp7y68h5x68j40gbxwa70a",
    ]


def test_lines_are_known_by_project_and_after_a_restore(me, other, repo, tmp_path):
    lines = [{"text": "undated"}]
    me.take(lines, repo)
    assert me.take(lines, Repo.new(tmp_path / "blog")).count == 1
    other.take(me.export())
    assert other.take(lines, repo).count == 0


def test_two_imports_at_once_add_a_line_once(me, repo, monkeypatch):
    pack = bulk_import.pack

    def overtaken(revision):
        monkeypatch.setattr(bulk_import, "pack", pack)
        me.take([snapshot("raced", branch="new")], repo)
        return pack(revision)

    monkeypatch.setattr(bulk_import, "pack", overtaken)
    assert me.take([snapshot("raced", branch="new"), snapshot("mine", branch="new")], repo).count == 1
    assert me.card(repo, "new").snapshot_count == 2


def test_the_order_of_the_file_is_kept(me, repo):
    me.take([{"text": f"line {number}"} for number in range(300)], repo)
    entries = me.entries()
    assert [each.body["text"] for each in entries] == [f"line {number}" for number in range(300)]
    assert sorted({each.at for each in entries}) == [each.at for each in entries]
    me.take([snapshot(f"note {number}", at="2025-01-01") for number in range(20)], repo)
    assert me.note(repo) == "note 19"


def test_a_snapshot_is_a_note_in_every_checkout_of_its_branch(me, repo, tmp_path):
    repo.git("remote", "add", "origin", repo.path.as_uri())
    me.take([snapshot("a -> b is wrong", next="log it", ref=4, author="Bo")], repo)
    card = me.card(repo.clone(tmp_path / "clone"))
    assert (card.hypothesis, card.next, card.snapshots[0].trigger) == ("a -> b is wrong", "log it", "import")
    assert me.entries()[0].body.items() >= {"ref": "4", "author": "Bo"}.items()


def test_an_old_snapshot_does_not_displace_a_newer_note(me, repo):
    repo.write({"README.md": "edited\n"})
    me.capture(repo, "today")
    me.take([snapshot("last year", at="2024-01-01")], repo)
    card = me.card(repo)
    assert (card.hypothesis, card.snapshot_count, len(card.files)) == ("today", 2, 1)


def test_a_branch_made_later_takes_up_its_imported_notes(me, repo):
    me.take([snapshot("waiting", branch="fix/tax"), {"text": "a memory", "branch": "fix/tax"}], repo)
    assert (me.note(repo), me.note(repo, "fix/tax")) == (None, "waiting")
    repo.git("switch", "-qc", "fix/tax")
    assert me.note(repo) == "waiting"
    assert {each.body["branch_id"] for each in me.entries()} == {me.card(repo).place.branch.id}


def test_a_reused_name_means_the_branch_that_has_it_now(me, repo):
    repo.git("switch", "-qc", "fix")
    me.capture(repo, "the old life")
    repo.git("switch", "-q", "main")
    repo.git("branch", "-D", "fix")
    repo.commit("Move on")
    repo.git("branch", "fix")
    me.take([snapshot("the new life", branch="fix")], repo)
    assert (me.note(repo, "fix"), me.card(repo, "fix").snapshot_count) == ("the new life", 1)


def test_a_snapshot_goes_onto_a_detached_head(me, repo):
    repo.git("switch", "-q", "--detach")
    me.take([snapshot("bisecting")], repo)
    assert len(read.log(me.engine, repo.path, None, False, False, 5)) == 1


def test_a_long_hypothesis_is_kept_whole(me, repo):
    me.take([snapshot("word " * 1000)], repo)
    assert read.show(me.engine, me.entries()[0].entry_id).long_note == ("word " * 1000).strip()


def test_secrets_are_masked_in_every_field(me, repo, home):
    fields = {"ref": TOKEN, "author": TOKEN, TOKEN: [TOKEN], "db": {"password": "hunter2hunter2"}}
    me.take([{"text": TOKEN, "tags": [TOKEN], **fields}, snapshot(TOKEN, next=TOKEN, **fields)], repo)
    assert not re.search(f"{TOKEN}|hunter2".encode(), stored_bytes(home))


def test_half_an_emoji_is_kept_as_its_escape(me, repo):
    me.take([{"text": "cut \ud83d", "branch": "\ud83d"}, snapshot("cut \ud83d")], repo)
    assert me.entries()[0].body["text"] == me.note(repo) == "cut \\ud83d"


def test_the_caches_are_as_a_rebuild_makes_them(me, repo):
    me.capture(repo, "first")
    me.take([LINE, snapshot("a"), snapshot("b", branch="other"), snapshot("c", branch="other")], repo)
    assert me.rows("SELECT entry_id FROM search_queue ORDER BY 1") == [(x.entry_id,) for x in me.entries()]
    assert me.caches_are_true()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ({"note": "x"}, "There is no `text`, only “note”"),
        ({"text": " "}, "`text` is blank"),
        ({"text": ["x"]}, "`text` is not text"),
        ({"text": "x" * (limits.MEMORY_CHARS + 1)}, "The text is over"),
        ({"text": "x", "kind": "finding"}, "`kind` is “finding”"),
        ({"text": "x", "at": "01/02/2024"}, "The time “01/02/2024” could be day first"),
        ({"text": "x", "at": True}, "`at` is not text"),
        ({"text": "x", "importance": 7}, "The importance cannot be 7"),
        ({"text": "x", "importance": "high"}, "`importance` is “high”"),
        ({"wherewasi_export": 1}, "An export starts here"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_imported(me, repo, line, cause):
    with pytest.raises(InvalidError, match=f"line 2: {cause}"):
        me.take([snapshot("fine", branch="new"), line], repo)
    assert me.entries() == me.rows("SELECT * FROM branches") == []


def test_plain_lines_need_a_repository(me):
    with pytest.raises(WherewasiError, match="repository"):
        me.take([LINE])


def test_the_command_warns_of_fields_that_it_did_not_read(cli, repo, tmp_path):
    (tmp_path / "lines").write_text('{"text": "x", "date": "2020-01-01"}')
    outcome = cli.run(repo, "import", tmp_path / "lines")
    assert outcome.out == "Imported 1 entry.\n"
    assert "date" in outcome.err


def test_other_fields_too_large_to_sync_are_refused(cli, repo, tmp_path):
    (file := tmp_path / "lines.jsonl").write_text(json.dumps({"text": "a", "more": ["page " * 1000] * 201}))
    assert "line 1: Its other fields are over 1,000,000" in cli.error(repo, "import", file)["message"]


def test_a_line_that_was_forgotten_is_not_imported_again(me, repo, tmp_path):
    lines = [{"text": "regretted"}, {"text": "regretted note", "kind": "snapshot"}]
    me.take([*lines, {"text": "kept"}], repo)
    for entry in me.by_time()[:2]:
        me.forget(entry.entry_id)
    again = me.take([{"text": "new"}, *lines], repo)
    assert (again.count, again.skipped) == (1, 2)
    assert b"regretted" not in me.export()
    assert me.take(lines, Repo.new(tmp_path / "blog")).count == 2


def test_a_line_that_became_a_fact_is_not_imported_again(me, cli, repo):
    me.take(lines := [{"text": "The port is 80"}], repo)
    (entry,) = me.entries()
    fact = ("--about", "server", "--attribute", "port", "--supersedes", entry.entry_id)
    cli.json(repo, "remember", "The port is 8080", *fact)
    assert me.take(lines, repo).count == 0
