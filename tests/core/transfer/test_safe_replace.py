"""An export or a backup replaces a file only if nothing in it is lost."""

import gzip
import os
import shutil
import sqlite3
import stat
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.commands import PROGRAM, spawn
from tests.support.disk import sql
from tests.support.repos import Repo
from wherewasi.history.thin import thin
from wherewasi.model.errors import InvalidError, UnavailableError
from wherewasi.model.text import DAY
from wherewasi.store.database import Store
from wherewasi.transfer.backups import back_up
from wherewasi.transfer.export import export_file
from wherewasi.transfer.safe_replace import draft_for

SAMPLES = Path(__file__).parents[2] / "released/samples/first"


@pytest.fixture(params=["export", "backup"])
def command(request):
    return request.param


@pytest.fixture
def file(tmp_path):
    return tmp_path / "nightly"


@pytest.fixture
def write(command, file):
    def write(user, path=file, **options):
        return (export_file if command == "export" else back_up)(user.engine, path, **options)

    return write


def refusal(write, user, path, **options):
    before = path.read_bytes()
    with pytest.raises(InvalidError) as refused:
        write(user, path, **options)
    assert path.read_bytes() == before
    assert not list(path.parent.glob(".wherewasi-*"))
    return refused.value.message


def silent_snapshots(user, repo, clock):
    left = []
    for number in range(4):
        repo.write({"cart.py": f"total = {number}\n"})
        left.append(user.leave(repo))
        clock.advance(1)
    clock.advance(10 * DAY)
    return left


def test_a_nightly_job_goes_on_as_entries_are_added_revised_and_forgotten(write, me, other, repo, file):
    file.touch(mode=0o644)
    regretted, left = me.remember(repo, "regretted"), me.leave(repo)
    write(me)
    me.answer(left, "typed later")
    me.remember(repo, "revised", regretted)
    write(me)
    me.forget(regretted)
    write(me)
    write(me)
    assert b"regretted" not in file.read_bytes()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    other.move_in(file)
    assert other.note(repo) == "typed later"


def test_it_goes_on_after_thinning_by_hand(write, me, repo, clock, other, file):
    silent_snapshots(me, repo, clock)
    write(me)
    thinned = thin(me.engine, days=1).count
    write(me)
    assert thinned > 0
    assert other.move_in(file).count == 4 - thinned


def test_another_homes_silent_snapshots_are_not_taken_for_thinned(write, me, other, repo, clock, file):
    silent_snapshots(other, repo, clock)
    write(other)
    silent_snapshots(me, repo, clock)
    assert thin(me.engine, days=1).count
    assert "holds 4 entries" in refusal(write, me, file)


def test_a_note_typed_elsewhere_on_a_thinned_snapshot_is_kept(write, me, other, repo, clock, file):
    left = silent_snapshots(other, repo, clock)
    me.take(other.export())
    assert thin(me.engine, days=1).count >= 2
    for each in left:
        other.answer(each, "typed on the laptop")
    write(other)
    assert "holds 4 entries" in refusal(write, me, file)


def test_a_newer_revision_is_kept_until_it_is_imported(write, me, other, repo, file):
    entry_id = me.remember(repo, "first")
    other.take(me.export())
    other.remember(repo, "second", entry_id)
    write(other)
    assert "holds 1 entry" in refusal(write, me, file)
    me.move_in(file)
    write(me)
    assert b"second" in file.read_bytes()


def test_what_was_written_after_a_tombstone_is_kept(write, me, other, repo, clock, file):
    entry_id = me.remember(repo, "first")
    me.forget(entry_id)
    other.take(me.export())
    clock.advance(60)
    other.remember(repo, "afresh", entry_id)
    write(other)
    assert "holds 1 entry" in refusal(write, me, file)


def test_the_last_copy_of_a_diff_is_kept_and_importing_it_gives_the_diff_back(write, me, repo, file):
    repo.write({"cart.py": "total = 1\n"})
    snapshot = me.capture(repo, "a note")
    write(me)
    me.rows("DELETE FROM revision_blobs")  # as a repair leaves it
    me.rows("DELETE FROM split_blobs")
    assert "holds 1 entry" in refusal(write, me, file)
    me.move_in(file)
    assert "total = 1" in me.diff(snapshot)
    write(me)


def test_only_force_replaces_any_other_file(command, cli, repo, file):
    cli.json(repo, "capture", "a note")
    cli.json(repo, command, file)
    own = file.read_bytes()
    cli.json(repo, "backup" if command == "export" else "export", other_kind := file.with_name("other"))
    sql(database := file.with_name("app.db"), "CREATE TABLE customers (name)")
    others = [b"x = 2\n", b'{"text": "a plain line"}\n', b"[" * 9_000, b"\xff\xfe\0", b"\n"]
    others += [gzip.compress(own), own[: len(own) // 2], other_kind.read_bytes(), database.read_bytes()]
    for content in others:
        file.write_bytes(content)
        assert "--force" in cli.error(repo, command, file)["hint"]
        assert file.read_bytes() == content
        assert cli.json(repo, command, file, "--force")["count"] == 1


def test_an_export_that_was_added_to_or_is_from_a_newer_release_is_kept(me, repo, file):
    me.capture(repo, "a note")
    header, *lines, end = me.export().splitlines(keepends=True)
    for edited in (
        [header, *lines],
        [header, *lines, end, b'{"text": "mine"}\n'],
        [header, b'{"record": "sketch"}\n', *lines[1:], end],
        [b'{"wherewasi_export":2}\n', *lines, end],
    ):
        file.write_bytes(b"".join(edited))
        refusal(lambda user, path: export_file(user.engine, path), me, file)
    file.write_bytes(b"\xef\xbb\xbf" + me.export().replace(b"\n", b"\r\n"))
    assert export_file(me.engine, file) == 1


def test_one_project_does_not_replace_a_whole_export(cli, repo, file, tmp_path):
    cli.json(repo, "forget", cli.json(repo, "capture", "regretted")["id"], "--yes")
    cli.json(repo, "capture", "shop")
    cli.json(Repo.new(tmp_path / "blog"), "capture", "blog")
    for flags in ["--project"], ["--project"], []:
        cli.json(repo, "export", file, *flags)
    assert "1 entry that an export of this project" in cli.error(repo, "export", file, "--project")["message"]
    assert b'"blog"' in file.read_bytes()


def test_the_first_releases_export_is_replaced(me, file):
    shutil.copyfile(SAMPLES / "export.jsonl", file)
    count = me.move_in(file).count
    assert export_file(me.engine, file) == count > 0


@pytest.mark.parametrize("name", ["nightly.db", "journal.db"])
def test_a_backup_in_wal_mode_as_the_first_release_left_it_is_replaced(me, repo, tmp_path, name):
    me.capture(repo, "first")
    (tmp_path / "backups").mkdir()
    me.engine.store.copy_to(file := tmp_path / "backups" / name)
    Store(file).close()
    me.capture(repo, "second")
    assert back_up(me.engine, file)[1] == back_up(me.engine, file)[1] == 2


def test_another_homes_journal_is_no_backup_though_all_its_entries_are_here(write, me, other, repo, tmp_path):
    me.capture(repo, "a note")
    other.take(me.export())
    journal = other.engine.store.path
    for path in journal, Path(f"{journal}-wal"), Path(f"{journal}-shm"):
        with pytest.raises(InvalidError, match="database"):
            write(me, path, force=True)
    other.engine.close()
    refusal(write, me, journal)
    refusal(write, me, Path(shutil.copy(journal, tmp_path / "linked to from a home")))
    with pytest.raises(InvalidError, match="part of the database"):
        write(me, Path(f"{journal}-wal"))
    assert other.note(repo) == "a note"


def test_a_backup_that_became_a_homes_journal_is_no_backup(me, other, repo):
    me.capture(repo, "a note")
    other.engine.home.data_dir.mkdir()
    journal, _ = back_up(me.engine, other.engine.home.store_file)
    assert other.note(repo) == "a note"
    other.engine.close()
    assert "a journal itself" in refusal(lambda user, path: back_up(user.engine, path), me, journal)


def test_force_never_reaches_this_homes_files(command, cli, repo, home, tmp_path):
    cli.json(repo, "capture", "precious")
    home.config_file.write_text("# mine\n")
    (link := tmp_path / "link").symlink_to(home.store_file)
    (hard := tmp_path / "hard").hardlink_to(home.store_file)
    for path in home.store_file, f"{home.store_file}-wal", f"{home.store_file}-journal", link, hard:
        assert "the journal itself" in cli.error(repo, command, path, "--force")["message"]
    assert "own files" in cli.error(repo, command, home.config_file, "--force")["message"]
    assert cli.json(repo, "resume")["hypothesis"] == "precious"


def test_a_link_is_judged_by_what_it_leads_to(write, me, file, tmp_path):
    (essay := tmp_path / "essay").write_text("mine")
    file.symlink_to(essay)
    refusal(write, me, file)
    write(me, force=True)
    assert file.is_symlink()
    assert essay.read_bytes() != b"mine"


@pytest.mark.parametrize("before", [None, b"", b"an earlier export"])
def test_a_file_that_appears_or_changes_meanwhile_is_kept(file, before):
    if before is not None:
        file.write_bytes(before)
    with pytest.raises(UnavailableError, match="meanwhile"), draft_for(file, lambda _: None, force=False):
        file.write_bytes(b"theirs")
    assert [each.read_bytes() for each in file.parent.iterdir()] == [b"theirs"]


def test_a_pipe_takes_an_export_and_no_backup(me, repo, file):
    me.capture(repo, "a note")
    os.mkfifo(file)
    with os.fdopen(os.open(file, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        export_file(me.engine, file)
        assert reader.read() == me.export()
    with pytest.raises(InvalidError, match="not an ordinary file"):
        back_up(me.engine, file, force=True)
    assert file.is_fifo()


def test_dev_stdout_gets_the_export_alone_and_may_be_appended_to(me, repo, file):
    me.capture(repo, "a note")
    assert spawn(repo.path, "export", "/dev/stdout").out.encode() == me.export()
    file.write_bytes(b"earlier\n")
    with file.open("ab") as log:
        subprocess.run([PROGRAM, "export", "/dev/stdout"], stdout=log, check=True)
    assert file.read_bytes() == b"earlier\n" + me.export()


def test_two_backups_into_a_folder_in_one_second_both_stay(me, other, repo, tmp_path):
    me.capture(repo, "a note")
    mine, _ = back_up(me.engine, tmp_path)
    theirs, _ = back_up(other.engine, tmp_path)
    with closing(sqlite3.connect(mine)) as backup:
        assert backup.execute("SELECT count(*) FROM entries").fetchone() == (1,)
    assert mine != theirs


def test_the_folders_of_markdown_pages_are_private(cli, repo, tmp_path):
    cli.json(repo, "remember", "a private thought")
    (vault := tmp_path / "vault").mkdir(mode=0o755)
    cli.json(repo, "export", "--markdown", vault)
    assert {each.stat().st_mode & 0o077 for each in vault.rglob("*")} == {0}
