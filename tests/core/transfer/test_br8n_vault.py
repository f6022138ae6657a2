import pytest

from tests.support.brains import START, snapshot_text
from tests.support.disk import tree
from wherewasi.model.errors import InvalidError

FRONT = "---\nbr8n_id: 0123\nproject: café\nkb: 1.10\ncreated: 2024-05-06T09:00:00+00:00\n---\n\n"
PAGE = (
    FRONT + snapshot_text("Größe", "**Cursor**: `a.py:3`\n\n**Git diff stat**:\n```\nb.py | 1 +\n```") + "\n"
)


@pytest.fixture
def vault(brain):
    brain.snapshot("stale cache", "**Cursor**: `a.py:3`", branch="fix/tax", next_action="log it")
    brain.add("note", "# Refunds\n\nChose an outbox.", title="Refunds")
    brain.add("journal", "Queues hide failures", project="__journal__", tags=["decision"])
    brain.add("api", "It backs off.", title="Retries")
    return brain.write_vault()


def write(vault, path, content):
    (vault / path).parent.mkdir(parents=True, exist_ok=True)
    (vault / path).write_bytes(content.encode() if isinstance(content, str) else content)


def said(user):
    names = ("text", "title", "type", "tags", "branch", "note", "files", "trigger")
    return [(each.entry_id, each.kind, each.at, *map(each.body.get, names)) for each in user.by_time()]


def test_a_vault_gives_what_its_database_does(me, other, brain, vault):
    write(vault, "views/shop/timeline.md", PAGE)
    write(vault, "notes/.trash/old.md", PAGE)
    before = tree(vault)
    assert (me.move_in(vault).count, other.move_in(brain.path).count) == (4, 4)
    assert (said(me), tree(vault)) == (said(other), before)


@pytest.mark.parametrize("vault_first", [True, False])
def test_the_two_do_not_double_each_other(me, brain, repo, vault_first):
    brain.snapshot("once", path=repo.path)
    sources = [brain.path, brain.write_vault()][:: -1 if vault_first else 1]
    assert [me.move_in(each).count for each in sources] == [1, 0]
    assert (me.note(repo), me.counts()) == ("once", [("shop", {"main": 1})])


def test_br8ns_folder_brings_both(me, brain, vault):
    write(vault, "notes/shop/main/2024-05-06-1000-idea.md", "# Idea\n\nWritten in Obsidian.")
    write(vault.parent, "journal/2024-05-06-0902-queues.md", "# Queues hide failures")
    imported = me.move_in(vault.parent)
    assert (imported.count, imported.skipped, imported.unreadable) == (5, 0, 0)
    first, *_, idea = me.by_time()
    assert (idea.body["text"], idea.at) == ("# Idea\n\nWritten in Obsidian.", START.timestamp() + 3600)
    assert idea.project_id == first.project_id
    me.forget(idea.entry_id)
    assert me.move_in(vault).count == 0


SAVED = {
    "plain": PAGE.encode(),
    "Windows": PAGE.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": PAGE.encode("utf-16"),
    "padded": ("\n" + PAGE.replace("\n", "  \n")).encode(),
}


@pytest.mark.parametrize("saved", SAVED)
def test_a_page_reads_the_same_however_it_was_saved(me, tmp_path, saved):
    write(tmp_path, "v/snapshots/caf__/1.10/page.md", SAVED[saved])
    me.move_in(tmp_path / "v")
    body = me.entries()[0].body
    assert (me.counts(), body["note"]["hypothesis"]) == ([("café", {"1.10": 1})], "Größe")
    assert [(each["path"], each.get("line")) for each in body["files"]] == [("a.py", 3), ("b.py", None)]


def test_words_added_to_a_snapshot_are_kept(me, tmp_path):
    write(tmp_path, "v/snapshots/page.md", PAGE + "\nIt was the font.\n")
    me.move_in(tmp_path / "v")
    assert me.entries()[0].body["note"]["hypothesis"] == "Größe\n\nIt was the font."


BROKEN = {
    "not valid YAML at line 4": PAGE.replace("kb: 1.10", "kb: a: b"),
    "not valid YAML": PAGE.replace("1.10", "[" * 50_000),
    "control character at line 4": PAGE.replace("1.10", "\x1b[31m1.10"),
    "between two `---` lines": PAGE.replace("\n---\n", "\n"),
    "`kb` is not text": PAGE.replace("1.10", "[a]"),
    "day first or month first": FRONT.replace("2024-05-06T09:00:00+00:00", "01/02/2024") + "text",
    "not UTF-8": FRONT.encode("latin-1"),
    "names no project": "text",
}


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_page_is_named_and_the_rest_arrive(me, vault, cause):
    write(vault, "notes/broken.md", BROKEN[cause])
    imported = me.move_in(vault)
    (problem,) = imported.problems
    assert (imported.count, problem.startswith("notes/broken.md: "), cause in problem) == (4, True, True)


@pytest.mark.parametrize("cause", ["not valid YAML at line 4", "not UTF-8"])
def test_a_broken_page_has_a_remedy_that_works(me, vault, cause):
    write(vault, "notes/broken.md", BROKEN[cause])
    assert me.move_in(vault).problems[0].endswith("and import again.")
    write(vault, "notes/broken.md", PAGE)
    assert me.move_in(vault).count == 1


def test_a_copy_of_a_page_is_named(me, tmp_path):
    write(tmp_path, "v/snapshots/a.md", PAGE)
    write(tmp_path, "v/snapshots/a (conflict).md", PAGE.replace("Größe", "other"))
    problems = me.move_in(tmp_path / "v").problems
    assert problems == ("snapshots/a (conflict).md: It has the id of snapshots/a.md.",)


def test_another_folder_of_notes_is_refused(me, tmp_path):
    write(tmp_path, "v/notes/main/idea.md", "# Idea")
    with pytest.raises(InvalidError, match="holds neither"):
        me.move_in(tmp_path / "v")


def test_a_damaged_database_keeps_its_vault_out_too(me, brain, vault):
    brain.path.write_bytes(b"not a database " * 100)
    with pytest.raises(InvalidError, match="damaged"):
        me.move_in(vault.parent)
    assert me.entries() == []
