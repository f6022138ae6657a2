import json
from pathlib import Path

import pytest

from tests.support.disk import stored_bytes
from wherewasi.entries import read
from wherewasi.model.errors import InvalidError, UnavailableError, WherewasiError
from wherewasi.model.json_output import valid_json
from wherewasi.search.search_journal import SearchRequest, search
from wherewasi.store import journal
from wherewasi.store.blobs import hash_of
from wherewasi.transfer.export import export_markdown

RELEASED = sorted(Path(__file__).with_name("released").glob("format-*.jsonl"))
TOKEN = "ghp_" + "a1B2" * 9
MISSING = ...


@pytest.fixture
def lines(me, repo):
    """A header, a space, a project, a branch, a blob, a snapshot, a memory and the end."""
    repo.write({"README.md": "edited\n"})
    me.capture(repo, "stale cache -> log the key")
    me.remember(repo, "Redis", tags=("ops",))
    return [json.loads(line) for line in me.export().splitlines()]


def edited(lines, number, path, value):
    copy = json.loads(json.dumps(lines))
    *parents, last = path
    holder = copy[number - 1]
    for name in parents:
        holder = holder[name]
    if value is MISSING:
        del holder[last]
    else:
        holder[last] = value
    return copy


def paths(value, start=()):
    members = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for name, each in members:
        yield (*start, name)
        yield from paths(each, (*start, name))


@pytest.mark.parametrize("sample", RELEASED, ids=lambda path: path.stem)
def test_an_export_of_each_release_is_read(other, repo, sample):
    repo.git("remote", "add", "origin", "git@git.example:acme/shop.git")
    assert other.take(sample.read_bytes()).count == 4
    card = other.card(repo)
    assert (card.hypothesis, card.next) == ("Größe stimmt nicht", "log the key")
    assert "+caf\udce9" in read.show(other.engine, card.snapshots[0].id).diff
    assert {each.body.get("text") for each in other.entries()} == {None, "RabbitMQ", "Deploys freeze"}


def test_the_format_has_not_changed_without_a_new_sample(other):
    other.take(RELEASED[-1].read_bytes())
    assert other.export() == RELEASED[-1].read_bytes()


@pytest.mark.parametrize(
    ("number", "path", "value", "cause"),
    [
        (3, ["origins"], "x", "`origins` must be a list"),
        (3, ["merged_into"], "nowhere", "`merged_into` names something"),
        (4, ["project_id"], "nowhere", "`project_id` names something"),
        (5, ["text"], "tampered", "The text does not match its `hash`"),
        (6, ["record"], "revison", "`record` must be one of"),
        (6, ["at"], 1e18, "`at` must be a number in range"),
        (6, ["at"], float("nan"), "`at` must be a number in range"),
        (6, ["stamp"], MISSING, "`stamp` is missing"),
        (6, ["action"], "forget", "`body` must be empty in a tombstone"),
        (6, ["blobs", "diff"], "0" * 64, "`blobs` names something"),
        (6, ["body", "note", "at"], "today", "`body.note.at` must be a number"),
        (6, ["body", "files", 0, "added"], "3", r"`body.files\[\].added` must be a whole number"),
        (6, ["body", "commit"], "--all", "`body.commit` must be a commit's id"),
        (7, ["body", "importance"], 3, "`body.importance` must be from 0 to 1"),
        (7, ["body", "text"], "\ud83d", "`body.text` must be valid Unicode"),
    ],
)
def test_damage_is_refused_with_its_line(other, lines, number, path, value, cause):
    with pytest.raises(InvalidError, match=f"line {number}: {cause}"):
        other.take(edited(lines, number, path, value))
    assert other.rows("SELECT id FROM revisions UNION SELECT id FROM projects") == []


@pytest.mark.parametrize("value", [MISSING, None, "\udce9", -1, 2**70, [[]], {"x": 1}], ids=str)
def test_no_field_can_poison_the_journal(other, repo, lines, tmp_path, value):
    other.take(lines)
    for number, line in enumerate(lines, 1):
        for path in paths(line):
            with other.engine.store.writing() as connection:
                for entry in lines[5:7]:
                    journal.drop(connection, entry["entry_id"])
            try:
                other.take(edited(lines, number, path, value))
            except WherewasiError:
                continue
            if number == 6:
                valid_json(other.card(repo))
                valid_json(read.show(other.engine, line["entry_id"]).snapshot)
            assert search(other.engine, SearchRequest("stale redis", by_meaning=False)).hits
            export_markdown(other.engine, tmp_path / "vault")


def test_lost_lines_are_noticed(other, lines):
    for kept, cause in (
        (lines[:-1], "line 7: The export stops here"),
        (lines[:1], "line 1: The export stops here"),
        (lines[:6] + lines[7:], "line 7: The export was written with 6 records, and has 5"),
        (lines[4:], "line 1: This export does not start with"),
        (lines[:7] + lines[6:], "line 8: Line 7 has the same `id`"),
        (lines + lines, "line 9: This follows the export's closing line"),
    ):
        with pytest.raises(InvalidError, match=cause):
            other.take(kept)
    assert other.entries() == []


def test_an_id_that_is_taken_is_refused(me, lines):
    with pytest.raises(InvalidError, match="line 7: This `id` is another entry's"):
        me.take(edited(lines, 7, ["entry_id"], "another"))


def test_a_newer_format_is_refused(other):
    with pytest.raises(UnavailableError, match=r"newer release .*format 2"):
        other.take([{"wherewasi_export": 2}])


def test_secrets_are_masked(other, lines):
    lines[4] |= {"text": f"+key = {TOKEN}\n", "hash": hash_of(f"+key = {TOKEN}\n")}
    lines[5]["blobs"]["diff"] = lines[4]["hash"]
    lines[6]["body"] |= {"text": TOKEN, "unknown": {TOKEN: [TOKEN]}}
    other.take(lines)
    assert TOKEN.encode() not in stored_bytes(other.engine.home)
    assert read.show(other.engine, lines[5]["entry_id"]).diff == "+key = [masked]\n"


def test_a_text_that_nothing_uses_is_not_stored(other, lines):
    other.take(edited(lines, 6, ["blobs"], {}))
    assert other.rows("SELECT hash FROM blobs UNION SELECT hash FROM pieces") == []
