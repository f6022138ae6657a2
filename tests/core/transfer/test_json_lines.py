import gzip
import json
import sqlite3
from contextlib import closing

import pytest

from tests.support.commands import spawn
from wherewasi.model import limits
from wherewasi.model.errors import InvalidError

TEXTS = ["Größe 🕘", "one\u2028line\x85still"]
OBJECTS = [{"text": text} for text in TEXTS]
LINES = "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in OBJECTS)
SAVED = {
    **{
        name: LINES.encode(name)
        for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
    },
    "CRLF": LINES.replace("\n", "\r\n").encode(),
    "CR": LINES.replace("\n", "\r").encode(),
    "blank lines": ("\n \n" + LINES.replace("\n", "\n\t\n")).encode(),
    "joined files": LINES.replace("{", "\ufeff{").encode(),
    "no line breaks": LINES.replace("\n", "").encode(),
    "commas": LINES.replace("\n", ",\n").encode(),
    "array": json.dumps(OBJECTS).encode(),
    "pretty array": json.dumps(OBJECTS, indent=2).encode(),
    "pretty objects": "\n".join(json.dumps(each, indent=2) for each in OBJECTS).encode(),
    "gzip": gzip.compress(LINES.encode("utf-16"), mtime=0),
}
GOOD = b'{"text": "fine"}\n\n'


@pytest.mark.parametrize("way", SAVED)
def test_a_file_is_read_however_it_was_saved(me, repo, way):
    assert me.take(SAVED[way], repo).count == 2
    assert [each.body["text"] for each in me.entries()] == TEXTS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (GOOD + b'{"text": "cut\n' + GOOD, "line 3: This is not valid JSON"),
        (b'{"text": "open"\n' + GOOD, "line 1: This is not valid JSON"),
        (GOOD + b'"just text"\n', "line 3: This is not a JSON object"),
        (GOOD + b'{"text": "caf\xe9"}\n', "line 3: This is not UTF-8"),
        (GOOD + b'{"text": "a", "score": NaN}\n', "line 3: It holds NaN"),
        (GOOD + b'{"text": "a", "score": 1e999}\n', "line 3: It holds NaN"),
        pytest.param(GOOD + b'{"text": "a", "n": ' + b"9" * 5000 + b"}", "line 3: This nests", id="digits"),
        pytest.param(GOOD + b'{"n": ' + b"[" * 200_000, "line 3: This nests too deeply", id="bottomless"),
        pytest.param(GOOD + b'{"n": ' + b"[" * 99 + b"]" * 99 + b"}", "line 3: It nests more", id="deep"),
        (b'[\n {"text": "a"},\n {"txt": "b"}\n]', "line 3: There is no `text`"),
        (b'[\n {"text": "a"},\n 7\n]', "line 3: This is not a JSON object"),
        (b'[\n {"text": "a"},\n {"text": "b"}', "line 3: The array has no closing"),
        (b"ref;text\n1;hello\n", "line 1: This looks like CSV"),
        (b"PK\x03\x04rest", "an archive or a spreadsheet"),
        (gzip.compress(GOOD, mtime=0)[:-6], "gzip data is damaged"),
        (LINES.encode("utf-16")[:-1], "it is not text"),
    ],
)
def test_a_fault_is_named_and_nothing_is_imported(me, repo, content, cause):
    with pytest.raises(InvalidError, match=cause):
        me.take(content, repo)
    assert me.entries() == []


def test_a_line_has_a_limit(me, repo, monkeypatch):
    monkeypatch.setattr(limits, "IMPORT_LINE_CHARS", 100)
    with pytest.raises(InvalidError, match="line 2: The line is over 100 characters"):
        me.take([{"text": "short"}, {"text": "long " * 30}], repo)


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf\r\n", b"[]"])
def test_an_empty_file_is_said_to_be(cli, repo, tmp_path, content):
    (tmp_path / "empty").write_bytes(content)
    assert cli.text(repo, "import", tmp_path / "empty") == "There was nothing in it to import.\n"


def test_what_is_not_a_file_of_lines_is_named(cli, repo, tmp_path):
    with closing(sqlite3.connect(tmp_path / "brain.db")) as database:
        database.execute("CREATE TABLE findings (id)")
    assert "SQLite database" in cli.error(repo, "import", tmp_path / "brain.db")["message"]
    assert "is a folder" in cli.error(repo, "import", repo.path)["message"]
    assert cli.error(repo, "import", "missing.jsonl")["code"] == "not_found"


def test_a_dash_is_standard_input(repo):
    outcome = spawn(repo.path, "import", "-", "--json", input=SAVED["gzip"])
    assert (outcome.status, json.loads(outcome.out)["count"]) == (0, 2), outcome
