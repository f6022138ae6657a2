import shutil
import time
from datetime import datetime, timedelta

from tests.support.repos import Repo
from wherewasi.history.standup import standup
from wherewasi.model.snapshots import COMMIT
from wherewasi.model.text import DAY

TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


def body(engine, **options):
    return standup(engine, **options).text.split("\n")[2:]


def test_it_tells_what_was_done_what_is_in_hand_and_what_is_next(me, engine, repo):
    repo.git("switch", "--create", "fix")
    me.capture(repo, "the cache is stale")
    repo.commit("Add a failing test", {"a.py": "1"})
    repo.commit("fixup! Add a failing test", {"a.py": "2"})
    repo.commit("Key the cache by user", {"b.py": "1"})
    me.done(repo)
    me.capture(repo, "refresh races with logout -> add a lock")
    assert body(engine) == [
        "shop · fix",
        "- Done: the cache is stale",
        "- Committed:",
        "  - Add a failing test",
        "  - Key the cache by user",
        "- In hand: refresh races with logout",
        "- Next: add a lock",
    ]


def test_after_days_off_it_covers_the_last_day_with_work(me, engine, repo, clock):
    repo.git("switch", "--create", "old")
    me.capture(repo, "from the week before")
    clock.advance(7 * DAY)
    repo.git("switch", "main")
    worked = me.capture(repo, "from the last day").at
    clock.advance(2 * DAY)
    repo.write({"agent.py": "1"})
    me.leave(repo, attended=False)
    clock.advance(DAY)
    notes = standup(engine)
    assert datetime.fromtimestamp(notes.since).date() == datetime.fromtimestamp(worked).date()  # noqa: DTZ006
    assert [news.in_hand for news in notes.branches] == ["from the last day"]
    assert len(standup(engine, since=0).branches) == 2


def test_a_draft_is_marked_and_an_old_note_is_dated(me, engine, repo, clock):
    repo.git("switch", "--create", "fix")
    repo.write({"cart.py": "x = 1\n"})
    me.leave(repo)
    assert body(engine) == ["shop · fix", "- In hand: Writing cart.py (draft)"]
    me.capture(repo, "an old idea")
    clock.advance(5 * DAY)
    me.capture(repo)
    assert body(engine, since=clock() - DAY)[1].startswith("- In hand: an old idea (noted ")


def test_commits_are_told_as_they_now_stand_and_masked(me, engine, repo, monkeypatch):
    repo.git("branch", "fix")
    repo.commit("On main", {"m.py": "1"})
    repo.git("switch", "fix")
    for number, subject in enumerate(("Typo", f"Drop {TOKEN}", "A mistake"), 1):
        monkeypatch.setenv("GIT_AUTHOR_DATE", f"{int(time.time()) + 10 * number} +0000")
        repo.commit(subject, {f"{number}.py": "1"})
        if number == 1:
            repo.git("commit", "--amend", "--message", "Reworded")
    repo.git("reset", "--hard", "HEAD^")
    repo.git("rebase", "main")
    me.capture(repo)
    (news,) = standup(engine).branches
    assert [subject.split()[0] for subject in news.commits] == ["Reworded", "Drop"]
    assert TOKEN not in str(news)


def test_a_merged_branch_is_done_and_a_carried_note_is_told_once(me, engine, repo):
    me.capture(repo, "totals are off")
    repo.git("switch", "--create", "fix")
    repo.commit("Round once", {"a.py": "1"})
    me.leave(repo, COMMIT)
    assert standup(engine).text.count("totals are off") == 1
    repo.git("switch", "main")
    repo.git("merge", "--no-ff", "fix")
    assert body(engine)[:4] == ["shop · fix", "- Done: totals are off", "- Committed: Round once", "- Merged"]
    assert standup(engine).text.count("totals are off") == 1


def test_snapshots_serve_when_the_folder_is_gone(me, engine, repo):
    me.capture(repo)
    for number in range(9):
        repo.commit(f"Step {number}", {"a.py": str(number)})
        me.leave(repo, COMMIT)
    shutil.rmtree(repo.path)
    assert body(engine)[2:4] == ["  - (4 earlier commits)", "  - Step 4"]


def test_the_command_covers_this_project_or_every_one(cli, repo, tmp_path):
    assert "Nothing was recorded since" in cli.text(tmp_path, "standup")
    cli.text(repo, "capture", "in the shop")
    cli.text(Repo.new(tmp_path / "docs"), "capture", "in the \x1b[31mdocs -> proofread")
    assert [it["in_hand"] for it in cli.json(repo, "standup")["branches"]] == ["in the shop"]
    everywhere = cli.json(tmp_path, "standup", "--since", "yesterday")
    assert [(it["project"]["name"], it["next"]) for it in everywhere["branches"]] == [
        ("docs", "proofread"),
        ("shop", None),
    ]
    assert timedelta(1) <= datetime.now().astimezone() - datetime.fromisoformat(everywhere["since"])
    assert "- In hand: in the docs\n" in cli.text(repo, "standup", "--all")
    assert cli.error(repo, "standup", "--since", "whenever")["code"] == "invalid"


def test_a_rebase_brings_in_no_commit_of_the_base_from_the_same_second(engine, me, repo, monkeypatch):
    monkeypatch.setenv("GIT_AUTHOR_DATE", f"@{int(engine.now())} +0000")
    repo.commit("On the base", {"a.py": "1\n"})
    repo.git("switch", "--quiet", "-c", "vat")
    repo.commit("Add the rates", {"b.py": "1\n"})
    repo.git("-c", "committer.name=Another", "rebase", "--quiet", "--force-rebase", "main")
    me.capture(repo, "rates are stale")
    assert [each.commits for each in standup(engine).branches] == [("Add the rates",)]
