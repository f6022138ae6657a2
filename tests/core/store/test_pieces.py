"""Diffs are stored by file, as deltas where that pays, and come back as they were."""

import json
import random
import zlib
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from tests.support.disk import sql, stored_bytes
from tests.support.journals import NO_MODEL
from tests.support.old_journals import growing_diff, install_old_diffs, stored_diffs
from wherewasi.store import blobs, pieces
from wherewasi.store.deltas import apply_delta, make_delta

LINES = st.lists(st.sampled_from([b"a long enough line\n", b"another long line\r\n", b"}\n", b"\r", b"\xff"]))


@given(LINES.map(b"".join) | st.binary(), LINES.map(b"".join) | st.binary())
def test_a_delta_gives_the_text_back(base, text):
    assert apply_delta(base, make_delta(base, text)) == text


def test_a_delta_holds_only_what_is_new():
    base = growing_diff(0, lines=200).encode()
    assert len(make_delta(base, base.replace(b"total_4_9 =", b"changed ="))) < 100


def test_a_long_chain_costs_little_and_no_delta_rests_on_another(engine, home):
    diffs = [growing_diff(number, lines=300) for number in range(200)]
    with engine.store.writing() as connection:
        hashes = [blobs.save(connection, diff) for diff in diffs]
        assert [blobs.load(connection, each) for each in hashes] == diffs
    [(count, size)] = sql(home.store_file, "SELECT count(*), sum(length(data)) FROM pieces")
    assert count == 9 + len(diffs)
    assert size - len(zlib.compress(diffs[0].encode())) < 1_000 * len(diffs)
    chained = "SELECT count(*) FROM pieces own JOIN pieces base ON base.id = own.base_id WHERE base.base_id"
    assert sql(home.store_file, chained) == [(0,)]


def test_pieces_that_come_and_go_in_any_order_stay_whole(engine, home):
    chance, held = random.Random(5), []
    with engine.store.writing() as connection:
        for _ in range(400):
            if held and chance.random() < 0.45:
                going = [held.pop(chance.randrange(len(held))) for _ in range(min(len(held), 3))]
                pieces.release(connection, Counter(piece_id for piece_id, _ in going))
            for _ in range(chance.randrange(4)):
                content = growing_diff(chance.randrange(25), lines=2).encode()
                held.append((pieces.hold(connection, [content])[0], content))
            assert dict(pieces.every(connection)) == dict(held)


def test_a_base_that_goes_takes_its_own_lines_along(engine, home):
    kept = growing_diff(0, lines=50).encode()
    with engine.store.writing() as connection:
        [base], [delta] = (pieces.hold(connection, [each]) for each in (kept + b"+a private line\n", kept))
    assert sql(home.store_file, f"SELECT base_id FROM pieces WHERE id = {delta}") == [(base,)]
    with engine.store.writing() as connection:
        pieces.release(connection, Counter([base]))
        assert pieces.load(connection, [delta]) == {delta: kept}
    assert b"a private line" not in stored_bytes(home)


def test_the_first_command_converts_an_older_journal_and_gives_the_space_back(cli, home, repo):
    diffs = install_old_diffs(home, count=60, lines=300)
    home.config_file.write_text(NO_MODEL)
    before = home.store_file.stat().st_size
    cli.json(repo, "projects")
    assert sql(home.store_file, "SELECT count(*) FROM blobs") == [(0,)]
    assert stored_diffs(home) == diffs
    assert home.store_file.stat().st_size < before / 3
    [old] = [each for each in cli.json(repo, "doctor")["checks"] if each["name"] == "old journal"]
    assert "journal.format-0005.db" in old["detail"]


def test_a_long_list_of_files_is_stored_by_its_change_and_read_like_any_other(cli, me, home, repo, tmp_path):
    home.config_file.parent.mkdir(exist_ok=True)
    home.config_file.write_text(NO_MODEL)
    repo.write({f"module_{number}.py": "x = 1\n" for number in range(100)} | {"walrus.bin": b"\0"})
    first = me.capture(repo)
    before = sql(home.store_file, "SELECT sum(length(data)) FROM pieces")[0][0]
    repo.write({"module_7.py": "x = 2\n"})
    second = me.capture(repo)
    assert sql(home.store_file, "SELECT sum(length(data)) FROM pieces")[0][0] - before < 500
    assert sql(home.store_file, "SELECT max(length(body)) < 2000 FROM revisions") == [(1,)]
    cli.json(repo, "export", tmp_path / "all.jsonl")
    assert (tmp_path / "all.jsonl").read_text().count('"walrus.bin"') == 2
    assert cli.json(repo, "forget", "--text", "walrus", "--yes")["count"] == 2
    assert b"walrus" not in stored_bytes(home)
    assert len(cli.json(repo, "show", first.id)["files"]) == 101
    for snapshot in (first, second):
        cli.json(repo, "forget", snapshot.id, "--yes")
    assert b"[masked].bin" not in stored_bytes(home)


def test_erasing_a_text_leaves_an_older_journals_backup_readable(cli, home, repo):
    install_old_diffs(home, count=1, lines=2)
    files = [{"path": f"walrus{number}.py", "status": "modified"} for number in range(5)]
    of_snapshots = "WHERE kind = 'snapshot' AND action = 'put'"
    body = f"json_set(body, '$.files', json('{json.dumps(files)}'))"
    sql(home.store_file, f"UPDATE revisions SET body = {body} {of_snapshots}")
    cli.json(repo, "forget", "--text", "walrus", "--yes")
    query = f"SELECT body ->> '$.files[4].path' FROM revisions {of_snapshots}"
    assert set(sql(home.data_dir / "journal.format-0005.db", query)) == {("[masked]4.py",)}
