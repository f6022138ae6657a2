import sqlite3
import zlib
from contextlib import closing

import pytest

from tests.support.commands import spawn
from tests.support.disk import sql, stored_bytes
from tests.support.repos import Repo
from wherewasi.entries import memories, read
from wherewasi.entries.forget import forget
from wherewasi.entries.forget_text import count_holders, forget_text
from wherewasi.model.erased_text import ErasedText
from wherewasi.model.errors import InvalidError
from wherewasi.search.reindex import reindex
from wherewasi.store import erasure, journal
from wherewasi.store.web_cache import WebCache

TRACE = b"brafinch"


def test_forget_names_the_snapshots_with_the_same_lines_or_note(me, cli, repo):
    def capture(source, note):
        repo.write({"a.py": source})
        return me.capture(repo, note).id

    doomed = capture('CLIENT = "heron"\n\n}\nelse:\n', "an idea")
    indented = capture('if x:\n    CLIENT = "heron"\n', "another")
    same_note = capture("\n}\nelse:\nother = 1\n", "an idea")
    second = capture('CLIENT = "heron"\n', "a third")
    gone = cli.json(repo, "forget", doomed, "--yes")
    assert (set(gone["same_lines"]), gone["same_note"], gone["same_diff"]) == (
        {indented, second},
        [same_note],
        [],
    )
    said = cli.text(repo, "forget", second, "--yes")
    assert indented in said
    assert "wherewasi forget --text -" in said


def test_the_text_leaves_every_kind_of_entry_and_the_rest_stays(me, notes, engine, home, repo, model_server):
    notes.serve_from(model_server)
    repo.commit("Meet zebrafinch", {"a.py": "x = 1\n"})
    repo.write({"a.py": "x = 1\nclient = 'zebrafinch'\n"})
    snapshot = me.capture(repo, "ask zebrafinch " + "x" * 2500 + " zebrafinch -> call")
    fact = notes.remember("zebrafinch is the client", about="shop", attribute="client", tags=("zebrafinch",))
    notes.remember("heron", about="shop", attribute="client")
    notes.remember("unrelated")
    with engine.store.writing() as connection:
        body = {"attributes": {"zebrafinch": {"status": "zebrafinch"}}, "text": "é zebrafinch"}
        journal.put(connection, "new", kind="later", project_id=None, at=1, body=body, now=engine.now())
    (cache := WebCache(engine.store, engine.now)).save("page", "zebrafinch")
    reindex(engine)
    assert count_holders(engine, "zebrafinch") == 3
    gone = forget_text(engine, "zebrafinch")
    assert (set(gone.entries), gone.worktrees) == ({snapshot.id, fact, "new"}, [str(repo.path)])
    assert TRACE not in stored_bytes(home)
    assert cache.load("page") is None
    assert "..0000000" in me.diff(snapshot)
    assert me.diff(snapshot).endswith(" x = 1\n+client = '[masked]'\n")
    assert read.show(engine, snapshot.id).long_note.endswith("x [masked] -> call")
    assert [each.text for each in memories.versions(engine, fact)[1]] == [
        "[masked] is the client",
        "heron",
    ]
    assert (notes.texts("heron")[0], me.card(repo).snapshot_count) == ("heron", 1)
    assert forget_text(engine, "zebrafinch").count == 0


def test_an_entrys_versions_keep_the_times_at_which_they_were_recorded(notes, engine, clock):
    fact = notes.remember("zebrafinch is the client", about="shop", attribute="client")
    clock.advance(600)
    notes.remember("heron", about="shop", attribute="client")
    before = [version.recorded_at for version in memories.versions(engine, fact)[1]]
    forget_text(engine, "zebrafinch")
    assert [version.recorded_at for version in memories.versions(engine, fact)[1]] == before


def test_a_text_of_several_lines_leaves_the_snippet_too(me, engine, home, repo):
    repo.write({"a.py": "a = 1\nzebrafinch one\nzebrafinch two\nzebrafinch three\nzebrafinch four\n"})
    snapshot = me.capture(repo, "idea")
    forget_text(engine, "zebrafinch one\nzebrafinch two\nzebrafinch three\nzebrafinch four\n")
    assert TRACE not in stored_bytes(home)
    assert me.diff(snapshot).endswith("+a = 1\n" + "+[masked]\n" * 4)


def test_a_text_that_is_also_a_keyword_harms_no_entry(me, engine, repo):
    snapshot = me.capture(repo, "read the manual")
    forget_text(engine, "manual")
    assert (me.note(repo), read.show(engine, snapshot.id).snapshot.trigger) == (
        "read the [masked]",
        "manual",
    )


@pytest.mark.parametrize("text", ["", " \n", "abc", "mask", "[masked]"])
def test_a_text_that_would_match_by_chance_is_refused(engine, text):
    with pytest.raises(InvalidError, match="at least 4"):
        forget_text(engine, text)


def test_a_backup_keeps_the_rest_of_an_entry(me, notes, engine, home, repo):
    repo.write({"a.py": "zebrafinch = 1\n"})
    me.capture(repo, "the zebrafinch")
    thinned = notes.remember("zebrafinch")
    backup = home.store_file.with_name("journal.format-0004.db")
    with closing(sqlite3.connect(home.store_file)) as source, closing(sqlite3.connect(backup)) as target:
        source.backup(target)
    with engine.store.writing() as connection:
        journal.drop(connection, thinned)
    forget_text(engine, "zebrafinch")
    assert TRACE not in stored_bytes(home)
    assert sql(backup, "SELECT hypothesis FROM entries") == [("the [masked]",)]
    [(diff,)] = sql(backup, "SELECT compressed FROM blobs")
    assert b"+[masked] = 1" in zlib.decompress(diff)


def test_a_run_that_was_killed_is_finished_without_the_text(notes, engine, home, monkeypatch):
    notes.remember("the zebrafinch")
    notes.search("zebrafinch")
    with monkeypatch.context() as killed:
        killed.setattr(erasure, "finish", lambda _: None)
        forget_text(engine, "zebrafinch")
    assert erasure.is_due(engine.store)
    reindex(engine)
    assert TRACE not in stored_bytes(home)


def test_an_older_export_brings_nothing_back(notes, cli, engine, home, repo, tmp_path):
    notes.remember("the zebrafinch")
    thinned = notes.remember("another zebrafinch")
    cli.json(repo, "export", tmp_path / "old.jsonl")
    with engine.store.writing() as connection:
        journal.drop(connection, thinned)
    forget_text(engine, "zebrafinch")
    cli.json(repo, "import", tmp_path / "old.jsonl")
    assert TRACE not in stored_bytes(home)
    assert notes.texts("another") == ["another [masked]"]
    cli.json(repo, "export", tmp_path / "new.jsonl")
    assert cli.json(repo, "import", tmp_path / "new.jsonl")["count"] == 0


def test_another_projects_export_neither_erases_a_masked_entry_nor_replaces_its_copy(
    notes, cli, engine, repo, tmp_path, monkeypatch
):
    whole, part, other = tmp_path / "all.jsonl", tmp_path / "other.jsonl", Repo.new(tmp_path / "other")
    notes.remember("a plan with zebrafinch")
    cli.json(other, "remember", "something else")
    cli.json(repo, "export", whole)
    forget_text(engine, "zebrafinch")
    assert "would lose" in cli.error(other, "export", "--project", whole)["message"]
    cli.json(other, "export", "--project", part)
    monkeypatch.setenv("WHEREWASI_HOME", str(tmp_path / "second home"))
    cli.json(repo, "import", whole)
    assert cli.json(repo, "import", part)["erased"] == 0


def test_a_text_that_git_cut_short_in_a_hunks_heading_is_masked():
    diff = "diff --git a/a b/a\n@@ -9 +9 @@ seed = 'the zebrafinch and the her\n-1\n+2\n"
    assert "zebra" not in ErasedText("the zebrafinch and the heron").mask_diff(diff)


def test_the_command_counts_first_and_reads_standard_input(me, cli, home, repo):
    repo.write({"a.py": "zebrafinch = 1\n"})
    snapshot = me.capture(repo, "idea")
    assert "is in 1 entry" in cli.error(repo, "forget", "--text", "zebrafinch")["message"]
    cli.error(repo, "forget", status=2)
    cli.error(repo, "forget", snapshot.id, "--text", "zebrafinch", status=2)
    done = spawn(repo.path, "forget", "--text", "-", "--yes", input=b"zebrafinch\n")
    assert "the next snapshot will store it again" in done.out
    assert TRACE not in stored_bytes(home) + done.out.encode()


def test_the_code_index_loses_the_text(cli, engine, home, repo):
    repo.write({"a.py": "def pay():\n    return 'zebrafinch'\n"})
    cli.json(repo, "code", "index")
    assert TRACE in stored_bytes(home)
    forget_text(engine, "zebrafinch")
    assert TRACE not in stored_bytes(home)
    assert cli.json(repo, "code", "search", "pay")["results"]


@pytest.mark.parametrize("is_ignored", [False, True])
def test_the_code_index_loses_a_file_that_has_gone(cli, home, repo, is_ignored):
    repo.write({"a.py": "zebrafinch = 1\n", "b.py": "heron = 1\n"})
    cli.json(repo, "code", "index")
    if is_ignored:
        repo.write({".gitignore": "a.py\n"})
    else:
        (repo.path / "a.py").unlink()
    assert cli.json(repo, "code", "search", "heron")["results"]
    assert TRACE not in stored_bytes(home)


def test_forgetting_a_snapshot_takes_its_deleted_files_out_of_the_code_index(me, cli, engine, home, repo):
    repo.write({"a.py": "zebrafinch = 1\n"})
    doomed = me.capture(repo, "idea")
    cli.json(repo, "code", "index")
    (repo.path / "a.py").unlink()
    forget(engine, doomed.id)
    assert TRACE not in stored_bytes(home)
