import pytest

from tests.support.crews import refusal
from tests.support.forges import HUB, Hosted, hours, pull
from tests.support.model_servers import Reply
from wherewasi.explore import prepare
from wherewasi.teams.attachments import attachment


def attached(team, revision=None):
    return attachment(team.me.engine, ".", team.mine.path, revision).artifact


def test_a_commit_goes_through_its_stages_as_git_sees_them(team):
    mine, origin = team.mine, team.origin
    commit = mine.commit("Fix it")
    mine.git("tag", "v0.9")
    mine.git("branch", "--force", "main", "fix")
    assert (
        attached(team).items()
        >= {"stage": "committed", "commit": commit, "uncommitted_changes": False}.items()
    )
    mine.git("tag", "--delete", "v0.9")
    mine.git("push", "--quiet", "origin", "fix")
    mine.write({"new.txt": "more"})
    assert attached(team).items() >= {"stage": "pushed", "branch": "fix", "uncommitted_changes": True}.items()
    origin.git("merge", "--quiet", "--no-ff", "--no-edit", "fix")
    origin.git("tag", "backup-2")
    mine.git("fetch", "--quiet", "--tags")
    assert attached(team)["stage"] == "merged"
    origin.git("tag", "v1.0")
    mine.git("fetch", "--quiet", "--tags")
    mine.commit("Go on")
    assert attached(team)["stage"] == "committed"
    assert (
        attached(team, "HEAD~").items() >= {"stage": "released", "release": "v1.0", "commit": commit}.items()
    )


def test_a_squashed_branch_is_merged(team):
    team.mine.commit("One")
    team.mine.commit("Two", {"two.txt": "two\n"})
    team.mine.git("push", "--quiet", "origin", "fix")
    team.origin.git("merge", "--quiet", "--squash", "fix")
    team.they_commit("Fix it (#7)")
    assert attached(team)["stage"] == "merged"


def test_a_forks_own_default_branch_has_merged_nothing(team):
    team.mine.commit("Fix it")
    team.mine.git("remote", "add", "--fetch", "upstream", str(team.origin.path))
    team.mine.git("update-ref", "refs/remotes/origin/main", "HEAD")
    assert attached(team)["stage"] == "pushed"


@pytest.fixture
def hosted(team, site):
    team.mine.commit("Fix it")
    return Hosted.at(team, site, "https://ana:hunter2hunter2@github.com/acme/shop.git").push()


def test_only_a_pull_request_that_holds_the_commit_raises_its_stage(hosted):
    head, merged = hosted.git("rev-parse", "HEAD"), {"state": "closed", "merged_at": hours(0)}
    for proposal, stage in (
        (pull(sha=head), "pr_open"),
        (pull(sha=head, **merged), "merged"),
        (pull(sha=head, state="closed"), "pushed"),
        (pull(sha=head, base={"ref": "other-work"}, **merged), "pushed"),
        (pull(sha=hosted.git("rev-parse", "HEAD~"), **merged), "pushed"),
    ):
        hosted.site.routes["/repos/acme/shop/pulls"] = [proposal]
        hosted.team.me.engine.now.advance(3_600)
        found = attached(hosted.team)
        assert (found["stage"], found["repo"]) == (stage, "github.com/acme/shop")
        assert found["pr"] == (None if stage == "pushed" else {"number": 7, "url": f"{HUB}/pull/7"})


def test_a_forge_that_fails_or_may_not_be_asked_leaves_gits_word(hosted):
    team, engine = hosted.team, hosted.team.me.engine
    hosted.site.otherwise = Reply(403, {})
    found = attachment(engine, str(team.mine.path), None)
    assert (found.artifact["stage"], "could not be looked up" in found.warning) == ("pushed", True)
    hosted.site.calls.clear()
    prepare.offline(engine, team.card().place.checkout.project, True)
    assert (attached(team)["stage"], hosted.site.calls) == ("pushed", [])


def test_what_is_no_link_or_commit_is_refused(engine, repo, tmp_path):
    for link in ("file:///etc/passwd", "https://ana:pw@docs.example/", "https://a b", "https://"):
        assert refusal(attachment, engine, link, repo.path) == ("invalid", "INVALID_LINK")
    assert refusal(attachment, engine, "README.md", repo.path) == ("invalid", "FILES_STAY_WHERE_THEY_ARE")
    for given, folder, revision in (
        ("docs.example/a", repo.path, None),
        (".", None, None),
        (".", tmp_path, None),
        (".", repo.path, "--all"),
        (".", repo.path, "HEAD:README.md"),
    ):
        assert refusal(attachment, engine, given, folder, revision)[0] == "not_found"
