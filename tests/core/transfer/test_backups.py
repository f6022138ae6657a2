import json
import random
import stat
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.disk import sql, tree
from tests.support.journals import NO_MODEL
from wherewasi.store.database import Store

PAGE = 4096


@pytest.fixture
def filled(cli, repo, home, tmp_path):
    """A watched repository with a note and its diff, and 300 memories over many pages."""
    repo.write({"cart.py": "total = 1\n"})
    cli.json(repo, "capture", "stale cache")
    home.config_file.write_text(NO_MODEL)
    lines = tmp_path / "lines.jsonl"
    lines.write_text("".join(json.dumps({"text": f"memory {n} {'pad ' * 50}"}) + "\n" for n in range(300)))
    cli.json(repo, "import", lines)
    return repo


def exported(cli, repo):
    return [line for line in cli.text(repo, "export", "-").splitlines() if '"record":"revision"' in line]


def lose_the_journal(home):
    for each in home.data_dir.glob("journal.db*"):
        each.unlink()


def overwrite(file, offset, content):
    with file.open("r+b") as opened:
        opened.seek(offset)
        opened.write(content)


def test_a_backup_restores_the_notes_their_diffs_and_what_was_watched(cli, filled, home, tmp_path):
    before, made = exported(cli, filled), cli.json(filled, "backup", tmp_path)
    assert (made["count"], stat.S_IMODE(Path(made["file"]).stat().st_mode)) == (301, 0o600)
    lose_the_journal(home)
    assert cli.json(tmp_path, "import", made["file"])["count"] == 301
    card = cli.json(filled, "resume")
    assert (card["hypothesis"], exported(cli, filled)) == ("stale cache", before)
    assert "total = 1" in cli.json(filled, "show", card["snapshots"][0]["id"])["diff"]
    assert [each["watched"] for each in cli.json(filled, "projects")["projects"]] == [True]


def test_restoring_keeps_later_notes_and_brings_back_nothing_forgotten(cli, repo, tmp_path):
    regretted = cli.json(repo, "capture", "regretted")["id"]
    cli.json(repo, "backup", backup := tmp_path / "b.db")
    cli.json(repo, "forget", regretted, "--yes")
    cli.json(repo, "capture", "later")
    held = backup.read_bytes()
    assert cli.json(repo, "import", backup)["count"] == 0
    assert [each["hypothesis"] for each in cli.json(repo, "log")["snapshots"]] == ["later"]
    assert (backup.read_bytes(), [*tmp_path.glob("b.db*")]) == (held, [backup])


def test_a_backup_replaces_only_a_backup(cli, repo, home, tmp_path):
    (essay := tmp_path / "essay.txt").write_text("my essay")
    cli.json(repo, "backup", backup := tmp_path / "b.db")
    cli.json(repo, "capture", "idea")
    assert cli.json(repo, "backup", backup)["count"] == 1
    assert "is no backup" in cli.error(repo, "backup", essay)["message"]
    assert "the journal itself" in cli.error(repo, "backup", home.store_file)["message"]
    assert "folder" in cli.error(repo, "backup", tmp_path / "nowhere" / "b.db")["hint"]
    assert essay.read_text() == "my essay"


def test_a_damaged_journal_does_not_replace_a_good_backup(cli, filled, home, tmp_path):
    cli.json(filled, "backup", backup := tmp_path / "b.db")
    good = backup.read_bytes()
    overwrite(
        home.store_file, home.store_file.read_bytes().index(b"memory 150") // PAGE * PAGE, b"\xff" * PAGE
    )
    error = cli.error(filled, "backup", backup)
    assert (str(home.store_file) in error["message"], "repair" in error["hint"]) == (True, True)
    assert backup.read_bytes() == good


def test_a_backup_that_is_cut_short_is_named(cli, filled, tmp_path):
    cli.json(filled, "backup", backup := tmp_path / "b.db")
    backup.write_bytes(backup.read_bytes()[: backup.stat().st_size // 2])
    error = cli.error(filled, "import", backup)
    assert (error["message"].startswith(f"{backup} is damaged"), "earlier" in error["hint"]) == (True, True)


def test_repairing_a_sound_journal_changes_nothing(cli, filled, home):
    before = tree(home.data_dir)
    assert cli.json(filled, "repair") == {"kept": 301, "lost": 0, "damaged_copy": None}
    assert tree(home.data_dir) == before


def test_one_bad_page_costs_only_its_own_entries_and_a_backup_has_those(cli, filled, home, tmp_path):
    before = exported(cli, filled)
    cli.json(filled, "backup", backup := tmp_path / "b.db")
    raw = home.store_file.read_bytes()
    start = raw.index(b'"text":"memory 150') // PAGE * PAGE
    on_it = raw[start : start + PAGE].count(b'"text":"memory ')
    overwrite(home.store_file, start, b"\xff" * PAGE)
    damaged, done = home.store_file.read_bytes(), cli.json(filled, "repair")
    assert (done["kept"], done["lost"]) == (301 - on_it, on_it)
    assert (Path(done["damaged_copy"]).read_bytes(), cli.json(filled)["hypothesis"]) == (
        damaged,
        "stale cache",
    )
    assert (cli.json(filled, "import", backup)["count"], exported(cli, filled)) == (on_it, before)


@pytest.mark.parametrize("seed", range(12))
def test_whatever_is_hit_the_repaired_journal_works_and_a_backup_makes_it_whole(
    cli, filled, home, tmp_path, seed
):
    cli.json(filled, "backup", backup := tmp_path / "b.db")
    chance, raw = random.Random(seed), home.store_file.read_bytes()
    for page in chance.sample(range(seed > 0, len(raw) // PAGE), len(raw) // PAGE // 6):
        overwrite(home.store_file, page * PAGE, chance.choice([bytes(PAGE), chance.randbytes(PAGE)]))
    if seed % 4 == 3:
        home.store_file.write_bytes(raw[: chance.randrange(PAGE, len(raw))])
    assert cli.json(filled, "repair")["damaged_copy"]
    cli.json(filled, "import", backup)
    assert (len(exported(cli, filled)), cli.json(filled)["hypothesis"]) == (301, "stale cache")
    assert cli.json(filled, "search", "memory 7")["results"]


@pytest.mark.parametrize("change", ["UPDATE pieces SET data = x'00'", "DELETE FROM alembic_version"])
def test_damage_that_sqlite_cannot_see_is_repaired(cli, filled, home, change):
    sql(home.store_file, change)
    assert (cli.json(filled, "repair")["kept"], cli.json(filled)["hypothesis"]) == (301, "stale cache")


def test_a_name_that_ends_in_a_slash_is_a_folder_even_the_first_time(cli, filled, tmp_path):
    made = Path(cli.json(filled, "backup", f"{tmp_path}/backups/")["file"])
    assert list((tmp_path / "backups").iterdir()) == [made]
    copy = made.read_bytes()
    for name in f"{made}/", f"{made}/.":
        assert "is a file" in cli.error(filled, "backup", name)["message"]
        assert "names a folder" in cli.error(filled, "export", name)["message"]
    assert made.read_bytes() == copy


def test_repair_waits_for_those_who_have_the_journal_open(cli, filled, home):
    with closing(Store(home.store_file)):
        assert "has the journal open" in cli.error(filled, "repair")["message"]


def test_a_newer_journal_is_not_taken_for_a_damaged_one(cli, filled, home):
    sql(home.store_file, "UPDATE alembic_version SET version_num = '9999'")
    assert "newer release" in cli.error(filled, "repair")["message"]
