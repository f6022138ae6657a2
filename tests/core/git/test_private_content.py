"""What a snapshot lists by name, or does not list at all."""

import pytest

from wherewasi.git.repository import Repository
from wherewasi.git.uncommitted_work import read_stashed_edits

ROWS = "".join(f"INSERT INTO people VALUES ({number}, 'wombat');\n" for number in range(30))
DATA = {
    "people.csv": "name\nwombat\n",
    "Out/PEOPLE.TSV": "wombat\n",
    "events.jsonl": '{"who": "wombat"}\n',
    "server.log": "wombat\n",
    "server.log.2027-01-01": "wombat\n",
    "logs/today.txt": "wombat\n",
    "nohup.out": "wombat\n",
    "run.txt": "2027-01-01 10:00:00 wombat came\n" * 5,
    "20270102_prod.sql": "-- PostgreSQL database dump\nwombat\n",
    "migrations/0001_all.sql": "-- PostgreSQL database dump\nCOPY people FROM stdin;\nwombat\n",
    "pre_migration_dump.sql": "wombat\n",
    "people.csv.orig": "wombat\n",
    "reply.json": '{"people": [' + ",".join(['{"email": "wombat"}'] * 30) + "]}",
    "backup_2027.sql": "wombat\n",
    "shop.sql": "--\n-- PostgreSQL database dump\n--\nwombat\n",
    "people.sql": ROWS,
    "people.json": "[" + ",\n".join(['{"name": "wombat"}'] * 30) + "]",
    "offer.eml": "wombat\n",
    "cur/1700000000.host": "From: a@example.com\nTo: b@example.com\nSubject: wombat\n\nHello\n",
    "jar": "# Netscape HTTP Cookie File\nwombat\n",
}
WORK = {
    "migrations/0002_people.sql": ROWS,
    "db/V3__backup.sql": "ALTER TABLE people ADD backup text;\n",
    "migrations/0000_schema.sql": "-- PostgreSQL database dump\nCREATE TABLE people ();\n",
    "res/xml/backup.xml": "<rules/>\n",
    "sql/export.sql": "SELECT 2;\n",
    "report.sql": "SELECT 1;\n",
    "log.py": "def log(): ...\n",
    "logs/rotate.sh": "true\n",
    "export/schema.json": '{"type": "object"}\n',
    "notes.txt": "Try the other key first.\n",
    "fix.patch": "From: a@example.com\nDate: today\nSubject: a fix\n\n",
    "settings.toml": "from = 2027-01-01T10:00:00\nto = 2027-01-02T10:00:00\n",
}


@pytest.mark.parametrize("staged", [False, True])
def test_new_data_is_listed_and_work_is_kept(me, repo, staged):
    repo.write(DATA | WORK)
    if staged:
        repo.git("add", "--all")
    saved = me.capture(repo)
    assert {file.path: file.left_out for file in saved.files} == dict.fromkeys(DATA, "data") | dict.fromkeys(
        WORK
    )
    assert me.diff(saved).count("wombat") == ROWS.count("wombat")


def test_an_edit_to_a_tracked_table_is_kept(me, repo):
    repo.commit("Add", {"rates.csv": "de,19\n"})
    repo.write({"rates.csv": "de,20\n"})
    assert "+de,20" in me.diff(me.capture(repo))


@pytest.mark.parametrize("scope", ["--local", "--global"])
def test_untracked_files_that_git_status_hides_are_not_seen(cli, repo, scope, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    repo.git("config", scope, "status.showUntrackedFiles", "no")
    repo.write({"README.md": "mine\n", "Documents/letter.md": "wombat\n", "tool.py": "def wombat(): ...\n"})
    shown = cli.json(repo, "show", cli.json(repo, "capture")["id"])
    assert [file["path"] for file in shown["files"]] == ["README.md"]
    assert "wombat" not in shown["diff"]
    assert cli.json(repo, "code", "index")["total"] == 1


def test_new_data_is_not_in_the_code_index(cli, repo):
    repo.write({name: DATA[name] for name in ("people.csv", "people.sql", "run.txt")})
    assert cli.json(repo, "code", "index")["diagnostics"]["left_out"] == {"data": 3}


def test_an_ignored_file_that_left_the_index_is_not_read(me, repo):
    repo.commit("Add", {"local.ini": "wombat\n"})
    repo.git("rm", "--quiet", "--cached", "local.ini")
    repo.write({".git/info/exclude": "local.ini\n"})
    saved = me.capture(repo)
    assert [(file.status, file.left_out) for file in saved.files] == [("untracked", "hidden")]


def test_ignored_files_in_a_stash_are_not_read(repo):
    repo.commit("Ignore", {".gitignore": "private/\n"})
    repo.write({"private/diary.txt": "wombat\n", "new.py": "x = 1\n"})
    repo.git("stash", "--quiet", "--all")
    stash, *parents = repo.git("log", "-1", "--format=%H %P", "stash").split()
    assert [edit.file.path for edit in read_stashed_edits(Repository.at(repo.path), stash, parents)] == [
        "new.py"
    ]


def test_a_secret_in_a_files_name_is_not_stored_in_its_patch(me, repo):
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    repo.write({f"{token}.md": "x\n"})
    assert token not in repr((saved := me.capture(repo), me.diff(saved)))


@pytest.mark.parametrize(
    ("first_line", "heading"),
    [
        (
            'DATABASE_ADDRESS = "postgresql+psycopg2://the_billing_service:Gravel9wombat77@db.example/shop"',
            "",
        ),
        (
            'def connect_to_the_database_of_the_shop(address, user="billing", pw="Gravel9wombat77"):',
            " def conn",
        ),
    ],
)
def test_a_line_that_git_cuts_for_a_hunks_heading_gives_no_secret_away(me, repo, first_line, heading):
    text = first_line + "\n" + "    pass\n" * 8
    repo.commit("Add", {"db.py": text})
    repo.write({"db.py": text + "    more\n"})
    diff = me.diff(me.capture(repo))
    assert ("Gravel" in diff, f"+7,4 @@{heading}" in diff) == (False, True)
