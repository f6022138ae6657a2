import json
import shutil
import sqlite3
import tempfile
from contextlib import closing
from datetime import timedelta

import pytest

from tests.support.brains import START, snapshot_text
from tests.support.commands import spawn
from tests.support.disk import stored_bytes, tree
from wherewasi.entries import read
from wherewasi.model import limits
from wherewasi.model.errors import InvalidError, UnavailableError
from wherewasi.transfer.br8n import stage
from wherewasi.transfer.import_file import import_path

FIELDS = """**Branch**: `main`
**Cursor**: `/gone/shop/tax.py:14`
**Open files**: `cart.py`, `tax.py` (+3 more)

**Git diff stat**:
```
cart.py | 3 ++-
 1 file changed, 2 insertions(+), 1 deletion(-)
```

**Terminal tail**:
```
```
**Cursor**: `wrong.py:1`
```
```"""
TOKEN = "ghp_" + "a1B2" * 9


def hypotheses(me):
    return [(each.body["note"] or {}).get("hypothesis") for each in me.by_time()]


def test_a_snapshot_arrives_whole(me, brain):
    brain.snapshot("a -> b rounds\n\ntwice", FIELDS, next_action="log it", thread_id="tax", trigger="blur")
    assert me.move_in(brain.path).count == 1
    (entry,) = me.entries()
    snapshot = read.show(me.engine, entry.entry_id).snapshot
    assert (snapshot.note.hypothesis, snapshot.note.next) == ("a -> b rounds\n\ntwice", "log it")
    assert (snapshot.at, snapshot.trigger, snapshot.branch) == (START.timestamp(), "focus", "main")
    files = [(each.path, each.line, each.added, each.removed) for each in snapshot.files]
    assert files == [("tax.py", 14, 0, 0), ("cart.py", None, 2, 1)]
    assert "3 more open files" in snapshot.cuts[0]
    assert entry.body["terminal_tail"] == "```\n**Cursor**: `wrong.py:1`\n```"
    assert entry.body["thread_id"] == "tax"
    assert me.caches_are_true()


def test_a_snapshot_pasted_into_a_hypothesis_stays_text(me, brain):
    brain.snapshot(pasted := snapshot_text("old", FIELDS), "**Cursor**: `new.py`")
    me.move_in(brain.path)
    assert hypotheses(me) == [pasted]
    assert [each["path"] for each in me.entries()[0].body["files"]] == ["new.py"]


def test_notes_the_journal_and_findings_arrive_and_can_be_found(me, brain, cli, tmp_path):
    brain.add("note", "Chose an outbox.", title="Refunds", tags=["agent"], next_action="Write it")
    journal = {"project": "__journal__", "branch": "__journal__", "origin": {"project": "shop"}}
    brain.add("journal", "Queues hide failures", title="Queues hide", tags=["insight", "ops"], **journal)
    found = {"url": "https://docs.example/retry", "query": "webhook retry"}
    brain.add("note", "It backs off.", title="Zephyr retries", origin=found)
    brain.add("api", "Elsewhere", origin={"url": "javascript:alert(1)"})
    brain.add("concept", "derived", project="__activity__")
    assert me.move_in(brain.path).count == 4
    note, entry, finding, unlinked = me.by_time()
    assert (note.kind, note.body["text"]) == ("memory", "Refunds\n\nChose an outbox.\n\nNext: Write it")
    assert (note.body["branch"], note.project_id) == ("main", finding.project_id)
    shown = [entry.project_id, *map(entry.body.get, ("text", "type", "tags", "entities"))]
    assert shown == [None, "Queues hide failures", "insight", ["journal", "ops"], ["shop"]]
    assert (finding.kind, finding.body["url"], unlinked.body["url"]) == ("finding", found["url"], None)
    assert me.rows("SELECT count(*) FROM projects") == [(1,)]
    for word, wanted in ("outbox", note), ("queues", entry), ("zephyr", finding):
        assert cli.json(tmp_path, "search", word, "--all")["results"][0]["id"] == wanted.entry_id
        assert word in cli.text(tmp_path, "show", wanted.entry_id).lower()


def test_times_keep_their_offset_and_their_order(me, brain):
    exact = brain.snapshot("with its node", captured="2024-05-06 17:00:00")
    properties = json.dumps({"captured_at": "2024-05-06T17:00:00+09:00"})
    brain.run("INSERT INTO kg_nodes VALUES ('n', 'session', ?, ?)", exact, properties)
    brain.snapshot("without one", captured="2024-05-06 18:01:00")
    brain.snapshot("no time", captured="yesterday")
    for text in ("late", "later"):
        brain.snapshot(text, captured="2024-05-06 07:00:00")
    me.move_in(brain.path)
    assert hypotheses(me) == ["late", "later", "with its node", "without one", "no time"]
    assert [(each.at - START.timestamp()) / 60 for each in me.by_time()] == [-120, -120, -60, 1, 2]


def test_the_hooks_copies_are_not_notes(me, brain, repo):
    brain.snapshot("stale\ncache", path=repo.path, next_action="log the key")
    brain.snapshot("stale", path=repo.path, trigger="idle")
    brain.snapshot("stale", path="/other/shop", trigger="idle")
    me.move_in(brain.path)
    assert hypotheses(me) == ["stale\ncache", None, None]
    assert (me.note(repo), me.card(repo).next) == ("stale\ncache", "log the key")


def test_a_next_step_alone_keeps_the_hypothesis(me, brain, repo):
    brain.snapshot("stale cache", path=repo.path)
    brain.snapshot(path=repo.path, next_action="one")
    me.move_in(brain.path)
    assert (me.note(repo), me.card(repo).next) == ("stale cache", "one")
    brain.snapshot(path=repo.path, next_action="two")
    me.move_in(brain.path)
    assert (me.note(repo), me.card(repo).next) == ("stale cache", "two")


def test_only_new_rows_are_added_and_what_was_forgotten_stays_so(me, brain, home):
    brain.snapshot("kept")
    brain.snapshot("regretted")
    me.move_in(brain.path)
    before = me.export()
    again = me.move_in(brain.path)
    assert (again.count, again.skipped, me.export()) == (0, 2, before)
    me.forget(me.by_time()[1].entry_id)
    brain.snapshot("regretted", trigger="idle")
    brain.snapshot(next_action="go on")
    grown = me.move_in(brain.path)
    assert (grown.count, grown.skipped) == (2, 2)
    assert b"regretted" not in stored_bytes(home)


def test_forgetting_reaches_a_machine_that_imported_later(me, other, brain, clock):
    brain.snapshot("regretted")
    me.move_in(brain.path)
    me.forget(me.entries()[0].entry_id)
    clock.advance(3600)
    other.move_in(brain.path)
    other.take(me.export())
    assert other.entries() == []


def test_an_interrupted_import_is_finished_by_the_next(me, brain, monkeypatch):
    monkeypatch.setattr(stage, "_ITEMS_IN_A_BATCH", 2)
    for trigger in ("manual", "idle", "idle", "idle", "idle"):
        brain.snapshot("one", trigger=trigger)

    def interrupt(what, *_):
        if what == "Importing":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        import_path(me.engine, me.scratch, brain.path, interrupt)
    assert me.move_in(brain.path).count == 3
    assert (hypotheses(me), me.counts()) == (["one", *[None] * 4], [("shop", {"main": 5})])


def test_secrets_are_masked(me, brain, home):
    fields = f"**Cursor**: `{TOKEN}:1`\n\n**Terminal tail**:\n```\n\x1b[1m{TOKEN}\n```"
    brain.snapshot(
        f"{'long ' * 500}{TOKEN}", fields, next_action=TOKEN, thread_id=TOKEN, trigger=f"by {TOKEN}"
    )
    brain.add("note", TOKEN, title=f"on {TOKEN}", tags=[TOKEN], next_action=TOKEN)
    brain.add("api", TOKEN, title=TOKEN, origin={"url": f"https://x.example/?t={TOKEN}", "query": TOKEN})
    assert me.move_in(brain.path).count == 3
    assert TOKEN[:20].encode() not in stored_bytes(home)
    assert read.show(me.engine, me.by_time()[0].entry_id).long_note.startswith("long " * 500)


def test_an_older_database_is_read_from_its_text(me, brain):
    brain.snapshot("two\n\nparagraphs", FIELDS)
    for change in (
        "ALTER TABLE findings DROP metadata",
        "ALTER TABLE findings DROP tags",
        "DROP TABLE kg_nodes",
    ):
        brain.run(change)
    assert me.move_in(brain.path).count == 1
    assert hypotheses(me) == ["two\n\nparagraphs"]


def test_a_hypothesis_corrected_in_the_text_wins(me, brain):
    brain.add("snapshot", snapshot_text("corrected"), hypothesis="stale")
    me.move_in(brain.path)
    assert hypotheses(me) == ["corrected"]


def test_a_database_in_use_is_read_with_its_log_and_left_untouched(me, brain, tmp_path, monkeypatch):
    brain.snapshot("checkpointed")
    with closing(sqlite3.connect(brain.path)) as running:
        running.execute("SELECT count(*) FROM findings").fetchall()
        brain.snapshot("in the log")
        folder = shutil.copytree(brain.path.parent, tmp_path / "crashed")
    assert b"in the log" not in (folder / "brain.db").read_bytes()
    (link := tmp_path / "any name.txt").symlink_to(folder / "brain.db")
    (scratch := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    folder.chmod(0o500)
    before = tree(folder), folder.stat().st_mtime_ns
    me.move_in(link)
    assert (tree(folder), folder.stat().st_mtime_ns) == before
    assert (hypotheses(me), tree(scratch)) == (["checkpointed", "in the log"], {})
    folder.chmod(0o700)


def test_a_database_that_never_rests_is_refused(me, brain, monkeypatch):
    copy = shutil.copyfile
    monkeypatch.setattr(shutil, "copyfile", lambda *paths: (brain.snapshot("x" * 9000), copy(*paths)))
    with pytest.raises(UnavailableError, match="keeps changing"):
        me.move_in(brain.path)


def test_a_database_may_be_piped(brain, tmp_path):
    brain.snapshot("piped")
    outcome = spawn(tmp_path, "import", "-", "--json", input=brain.path.read_bytes())
    assert (outcome.status, json.loads(outcome.out)["count"]) == (0, 1), outcome


DAMAGE = {
    "header only": lambda whole: whole[:50],
    "half": lambda whole: whole[: len(whole) // 8192 * 4096],
    "last bytes": lambda whole: whole[:-10],
    "last pages": lambda whole: whole[:-8192] + b"\xff" * 8192,
    "schema": lambda whole: whole.replace(b"CREATE TABLE kbs", b"CREATE \xff\xfeBLE kbs"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_database_imports_nothing(me, brain, damage):
    for number in range(5):
        brain.snapshot(f"{number} " * 2000)
    brain.path.write_bytes(DAMAGE[damage](brain.path.read_bytes()))
    with pytest.raises(InvalidError, match="is damaged or cut short"):
        me.move_in(brain.path)
    assert (me.entries(), me.rows("SELECT * FROM projects")) == ([], [])


def test_a_foreign_database_is_named(me, brain):
    brain.run("ALTER TABLE findings DROP content")
    with pytest.raises(InvalidError, match="not br8n's: its table `findings` has no `content`"):
        me.move_in(brain.path)


def test_bad_rows_are_named_and_the_rest_arrive(me, brain, cli, tmp_path):
    odd = brain.snapshot("odd")
    changes = "metadata = '{', provenance = '7', tags = NULL, created_at = 'soon', content = ?"
    brain.run(
        f"UPDATE findings SET {changes} WHERE id = ?", snapshot_text("café").encode()[:19] + b"\xff", odd
    )
    brain.snapshot(next_action="lone \ud800")
    orphan = brain.snapshot("orphan")
    brain.run("UPDATE findings SET kb_id = 'gone' WHERE id = ?", orphan)
    causes = {
        odd: "Its time “soon” is not a date.",
        orphan: "Its project or branch is not in the database.",
        brain.add("note", None): "It has no text.",
        brain.snapshot("nameless", project=""): "The project's name is empty.",
    }
    brain.add("snapshot", b"caf\xe9")
    outcome = cli.run(tmp_path, "import", brain.path)
    assert outcome.out.startswith("Imported 2 entries, could not read 4.\n")
    warnings = [line for line in outcome.err.splitlines() if line.startswith("Warning")]
    assert warnings == [f"Warning: Left out finding {row}: {cause}" for row, cause in causes.items()]
    assert hypotheses(me) == [None, "caf\\xe9"]


def test_only_the_first_bad_rows_are_named(me, brain, monkeypatch):
    monkeypatch.setattr(limits, "IMPORT_PROBLEMS", 2)
    for _ in range(3):
        brain.add("note", "")
    imported = me.move_in(brain.path)
    assert (imported.unreadable, len(imported.problems)) == (3, 2)


def test_a_row_from_the_future_is_filed_now(me, brain, clock):
    brain.at += timedelta(days=365 * 100)
    brain.snapshot("early")
    before = clock()
    me.move_in(brain.path)
    assert before <= me.entries()[0].at <= clock()
