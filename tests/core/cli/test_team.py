import json

from tests.support.crews import Mate

TRICKY = "[red]x[/] \x1b]0;title\x07\x1b[2Jplain"


def test_publishing_from_a_branch_and_reading_it_back(cli, crew, repo):
    repo.git("switch", "--quiet", "-c", "pay-7-cache")
    old = cli.json(repo, "team", "publish", "Use", "Redis", "--type", "decision", "--why", "It is there")
    assert (old["ticket"], old["commit"], old["context"]) == (
        "PAY-7",
        repo.git("rev-parse", "HEAD"),
        {"why": "It is there"},
    )
    said = cli.text(repo, "team", "publish", "--force is fine", "--supersedes", old["id"][-8:], "--no-git")
    assert (crew.hub.url in said, "pay-7" in said) == (True, False)
    cli.text(repo, "team", "instructions", "Name the ticket")
    shown = cli.text(repo, "team", "timeline", "--full")
    assert all(
        each in shown
        for each in ("Name the ticket", "--force is fine", "superseded", "It is there", old["commit"])
    )
    assert "and 1 more" in cli.text(repo, "team", "timeline", "--limit", "1")
    assert cli.json(repo, "team", "acknowledge", old["id"][:-1]) == {"id": old["id"], "team": "crew"}
    assert cli.json(repo, "team", "retract", old["id"])["was"] == "superseded"
    assert cli.json(repo, "team", "instructions")["instructions"] == "Name the ticket"
    assert cli.json(repo, "team", "instructions", "--clear")["instructions"] == ""
    assert "retract" in cli.text(repo, "team", "audit")
    assert cli.error(repo, "team", "publish")["code"] == "invalid"


def test_attaching_takes_no_word_for_the_stage(cli, repo):
    cli.json(repo, "team", "create", "crew")
    made = cli.json(repo, "team", "attach", ".")
    assert (made["type"], made["summary"], made["artifacts"][0]["stage"]) == (
        "artifact",
        "Start",
        "committed",
    )
    cli.error(repo, "team", "attach", ".", "--stage", "merged", status=2)
    cli.text(repo, "team", "attach", "https://docs.example/plan", "The plan")
    shown = cli.text(repo, "team", "timeline")
    assert all(each in shown for each in ("The plan", "https://docs.example/plan", ": committed"))


def test_members_from_invite_to_leaving(cli, crew, tmp_path):
    invite = cli.json(tmp_path, "team", "invite", "--role", "member", "--uses", "2", "--days", "1")
    ben, _ = (Mate(crew.hub.person(name, code=invite["code"])) for name in ("ben", "cy"))
    assert cli.json(tmp_path, "team", "whoami")["role"] == "owner"
    assert cli.text(tmp_path, "team", "members").split() == [
        "owner",
        "you",
        "ana",
        "editor",
        "ben",
        "editor",
        "cy",
    ]
    assert "0 checkpoints" in cli.text(tmp_path, "team")
    for days in ("0", "nan", "400"):
        cli.error(tmp_path, "team", "invite", "--days", days, status=2)
    assert cli.error(tmp_path, "team", "leave")["code"] == "forbidden"
    for command in (("remove", "cy"), ("role", "ben", "admin"), ("leave",)):
        cli.text(tmp_path, "team", *command)
    assert (ben.roles(), cli.json(tmp_path, "team", "list")) == ({"ben": "owner"}, {"teams": []})


def test_binding_chooses_among_teams(cli, repo):
    for name in ("one", "two"):
        cli.json(repo, "team", "create", name)
    assert "one, two" in cli.error(repo, "team", "timeline")["hint"]
    file = cli.json(repo, "team", "bind", "two")["file"]
    assert cli.json(repo, "team", "publish", "here")["team"] == "two"
    assert cli.json(repo, "team", "publish", "there", "--team", "one")["branch"] is None
    assert cli.json(repo, "team", "unbind") == {"file": file}
    assert cli.error(repo.path / "nowhere", "team", "bind", "two")["code"] == "not_found"


def test_sharing_sends_nothing_without_a_yes(cli, repo):
    cli.json(repo, "team", "create", "crew")
    cli.json(repo, "capture", "stale cache -> log the key")
    assert all(each in cli.text(repo, "team", "share") for each in ("log the key", "Nothing was sent"))
    shown = cli.json(repo, "team", "share")
    assert (shown["sent"], cli.json(repo, "team", "timeline")["total"]) == (False, 0)
    assert cli.json(repo, "team", "share", "--yes")["sent"]
    (sent,) = cli.json(repo, "team", "timeline")["checkpoints"]
    assert sent.items() >= shown["checkpoint"].items()


def test_a_teammates_text_stays_text_and_a_stale_read_says_so(cli, crew, repo):
    repo.git("switch", "--quiet", "-c", "PAY-7")
    crew.add("[b]ben").publish(TRICKY, details=f"one\n{TRICKY}", ticket="PAY-7")
    for command in (("team", "timeline"), ("resume",), ("briefing",)):
        shown = cli.text(repo, *command)
        assert ("[red]x[/] plain" in shown, "[b]ben" in shown, "\x1b" in shown) == (True, True, False)
    crew.hub.stop()
    stale = cli.run(repo, "team", "timeline", "--json")
    assert (stale.status, json.loads(stale.out)["stale"], "last sync" in stale.err) == (0, True, True)
