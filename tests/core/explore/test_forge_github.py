import time

import pytest

from tests.support.forges import HUB, SHA, Hosted, check_run, comment, hours, issue, pull, review
from tests.support.model_servers import Reply
from tests.support.sites import Site
from tests.support.teams import FILE, outcome

API = "/repos/acme/shop"
OPEN = "Pull request #7 is open: Refresh sooner"
NO_RUNS = {"total_count": 0, "check_runs": []}
NO_STATUSES = {"state": "pending", "statuses": []}


@pytest.fixture
def hub(team, site):
    """The branch is pushed, and nothing has happened."""
    for commit in (SHA, "fix"):
        site.routes |= {
            f"{API}/commits/{commit}/check-runs": NO_RUNS,
            f"{API}/commits/{commit}/status": NO_STATUSES,
        }
    for path in ("pulls", "issues", "pulls/7/reviews", "pulls/7/comments", "issues/7/comments"):
        site.routes[f"{API}/{path}"] = []
    hosted = Hosted.at(team, site, "git@github.com:Acme/Shop.git").push()
    team.leave()
    return hosted


def propose(hub, head="acme:fix", **more):
    owner, branch = head.split(":")
    listed = pull(owner=owner, branch=branch, **more)
    hub.site.routes[f"{API}/pulls"] = lambda call: [listed] * (call.query["head"] == head)
    hub.site.routes[f"{API}/pulls/7"] = listed


def runs(*listed):
    return {"total_count": len(listed), "check_runs": listed}


def test_a_quiet_branch_costs_four_requests_and_gives_nothing(hub):
    assert (hub.found(), len(hub.paths)) == ([], 4)


def test_an_open_pull_requests_target_is_the_base_unless_i_chose_another(hub, cli):
    hub.git("update-ref", "refs/remotes/origin/sprint", "HEAD")
    propose(hub, base={"ref": "sprint"})
    assert hub.team.explore().card.base == "sprint"
    assert cli.json(hub.team.mine, "base", "main")["base"] == hub.team.explore().card.base == "main"
    assert cli.json(hub.team.mine, "base", "--auto")["source"] == "pull_request"
    propose(hub, base={"ref": "sprint"}, state="closed", closed_at=hours(1))
    assert hub.team.explore().card.base == "main"


def test_a_pull_request_that_has_not_moved_is_not_asked_for_its_comments(hub):
    propose(
        hub, updated_at=hours(-5), body="<!-- Say why -->\n## Why\nTokens **expire**.\n![x](http://a/b.png)"
    )
    [finding] = hub.found()
    assert (finding.title, finding.text, finding.url) == (OPEN, "Tokens expire.", f"{HUB}/pull/7")
    assert (len(hub.paths), "comments" in hub.site.heard) == (5, False)


@pytest.mark.parametrize(
    ("fields", "state"),
    [
        ({"mergeable": None}, "is open"),
        ({"draft": True, "mergeable": False}, "is a draft and has conflicts with main"),
        ({"state": "closed", "merged_at": hours(9), "closed_at": hours(9)}, "was merged into main"),
        ({"state": "closed", "closed_at": hours(9)}, "was closed without merging"),
    ],
)
def test_its_state_is_said(hub, fields, state):
    propose(hub, **fields)
    assert hub.titles() == [f"Pull request #7 {state}: Refresh sooner"]


@pytest.mark.parametrize("same_commit", [True, False])
def test_a_reused_name_does_not_bring_up_an_old_pull_request(hub, same_commit):
    sha = hub.git("rev-parse", "HEAD") if same_commit else SHA
    propose(hub, state="closed", sha=sha, merged_at=hours(-9000), updated_at=hours(1))
    assert hub.found() == []


def test_an_old_branch_checked_out_again_still_has_its_merged_pull_request(hub):
    hub.git("update-ref", "refs/remotes/origin/old", "HEAD")
    hub.git("switch", "--quiet", "old")
    propose(hub, "acme:old", state="closed", sha=hub.git("rev-parse", "HEAD"), merged_at=hours(-9000))
    assert hub.titles() == ["Pull request #7 was merged into main: Refresh sooner"]


def test_a_forks_pull_request_is_found_upstream_under_the_pushed_name(hub):
    hub.git("remote", "set-url", "origin", "https://github.com/ada/shop")
    hub.git("remote", "add", "upstream", HUB)
    hub.git("update-ref", "-d", "refs/remotes/origin/fix")
    propose(hub.push("ada/tokens"), "ada:ada/tokens")
    hub.site.routes[f"{API}/issues/7/comments"] = [comment(1, "Ada", "Mine"), comment(2, "bo", "Theirs")]
    assert hub.titles() == ["bo commented on pull request #7", OPEN]


@pytest.mark.parametrize("start", ["main", "develop", "release/2.1"])
def test_the_branch_that_it_started_from_is_not_taken_for_its_pushed_name(hub, start):
    hub.git("update-ref", "-d", "refs/remotes/origin/fix")
    propose(hub.push(start), f"acme:{start}")
    assert (hub.found(), hub.paths) == ([], [f"{API}/pulls", f"{API}/issues"])


def test_a_pull_request_checked_out_by_number_is_asked_for_by_number(hub):
    hub.git("config", "branch.fix.merge", "refs/pull/7/head")
    propose(hub, "bo:theirs")
    assert (hub.titles(), hub.paths[0]) == ([OPEN], f"{API}/pulls/7")


def test_a_branch_that_tracks_a_forks_address_has_that_forks_pull_request(hub):
    hub.git("update-ref", "-d", "refs/remotes/origin/fix")
    hub.git("config", "branch.fix.remote", "git@github.com:bo/shop.git")
    propose(hub, "bo:fix")
    assert hub.titles() == [OPEN]


def test_other_branches_in_the_list_are_left_out(hub):
    hub.site.routes[f"{API}/pulls"] = [pull(branch="other"), pull(owner="stranger")]
    assert hub.found() == []


def test_new_reviews_and_comments_come_in_order_of_urgency(hub, monkeypatch):
    monkeypatch.setenv("GH_TOKEN", "t0ken")
    propose(hub)
    hub.site.routes |= {
        "/user": {"login": "Ada"},
        f"{API}/pulls/7/reviews": [
            review(1, "old", "CHANGES_REQUESTED", "Seen", at=-5),
            review(2, "cy", "CHANGES_REQUESTED", at=1),
            review(3, "cy", "APPROVED", None, at=2),
            review(4, "bo", "CHANGES_REQUESTED", "Not yet", at=3),
            review(5, "di", "COMMENTED", at=4),
            review(6, "ed", "PENDING", "Unsent"),
        ],
        f"{API}/pulls/7/comments": [
            comment(1, "di", "Drafted early", at=-1, path="other.txt", line=2, pull_request_review_id=5),
            comment(2, "bo", "Off by one", path=FILE, line=3, pull_request_review_id=4),
            comment(3, "ed", "Unsent", path=FILE, line=4, pull_request_review_id=6),
            comment(4, "bo", "Outdated", path=FILE, line=None, original_line=9),
            comment(5, "old", "Edited", at=-5, path=FILE, line=5, pull_request_review_id=1),
        ],
        f"{API}/issues/7/comments": [
            comment(6, None, "> Why?\n\nBecause"),
            comment(7, "ada", "My own"),
            comment(8, "cover[bot]", "Coverage fell"),
            comment(9, "cover[bot]", "Edited", at=-5),
            comment(10, "bo", None),
        ],
    }
    *alone, group = hub.found()
    assert [line.partition(" (")[0] for line in group.text.split("\n")] == [
        f"bo commented on {FILE}:9",
        "cover[bot] commented on pull request #7",
    ]
    assert [(each.title, each.text) for each in alone] == [
        ("bo requested changes on pull request #7", "Not yet"),
        (f"bo commented on {FILE}:3", "Off by one"),
        ("di commented on other.txt:2", "Drafted early"),
        ("cy approved pull request #7", ""),
        ("A deleted user commented on pull request #7", "Because"),
        (OPEN, ""),
    ]


@pytest.mark.parametrize(
    "setting", [("user.email", "12+ada@users.noreply.github.com"), ("github.user", "ada")]
)
def test_without_a_token_gits_settings_tell_the_users_own_comments(hub, setting):
    hub.git("config", *setting)
    propose(hub, review_comments=0)
    hub.site.routes[f"{API}/issues/7/comments"] = [comment(1, "ada", "My own")]
    assert hub.titles() == [OPEN]
    assert not {"/user", f"{API}/pulls/7/comments"} & set(hub.paths)


def test_a_flood_of_comments_is_paged_and_leaves_room_for_the_rest(hub):
    propose(hub)
    link = {"Link": f'<{hub.site.url}{API}/issues/7/comments?page=2>; rel="next"'}
    hub.site.routes |= {
        f"{API}/issues/7/comments": lambda call: (
            [comment(100, "last", "Newest", at=9)]
            if "page" in call.query
            else Reply(200, [comment(number, "bo", "Hm") for number in range(100)], link)
        ),
        f"{API}/commits/{SHA}/check-runs": runs(*(check_run(f"py{it}", "failure", it) for it in range(9))),
    }
    *alone, group = hub.found()
    titles = [each.title for each in alone]
    assert titles[:3] == ["Check failed: py0", "Check failed: py1", "last commented on pull request #7"]
    assert (len(titles), group.title) == (7, "104 more comments, checks or issues")
    assert (len(group.text.split("\n")), "Check failed: py8" in group.text) == (104, True)


@pytest.mark.parametrize("commit", [SHA, "fix"])
def test_failed_checks_and_statuses_are_found_with_or_without_a_pull_request(hub, commit):
    if commit == SHA:
        propose(hub)
    first = runs(*(check_run(str(it), it) for it in ("success", "cancelled", "skipped", "neutral", None)))
    second = runs(
        check_run("tests", "failure", title="2 failed", summary="**Auth**"), check_run("e2e", "timed_out")
    )
    link = {"Link": f'<{hub.site.url}{API}/commits/{commit}/check-runs?page=2>; rel="next"'}
    statuses = [
        {"context": "jenkins", "state": "error", "description": None, "target_url": None},
        {"context": "deploy", "state": "pending"},
    ]
    hub.site.routes |= {
        f"{API}/commits/{commit}/check-runs": lambda it: (
            second if "page" in it.query else Reply(200, first, link)
        ),
        f"{API}/commits/{commit}/status": {"state": "failure", "statuses": statuses},
    }
    assert {each.title: each.text for each in hub.found() if each.title != OPEN} == {
        "Check failed: tests": "2 failed\nAuth",
        "Check timed out: e2e": "",
        "Check failed: jenkins": "",
    }


@pytest.mark.parametrize(("token", "text"), [("t0ken", "a.py:4: want <b> *x*"), ("", "")])
def test_annotations_are_read_only_with_a_token(hub, monkeypatch, token, text):
    monkeypatch.setenv("GH_TOKEN", token)
    hub.site.routes |= {
        f"{API}/commits/fix/check-runs": runs(check_run("tests", "failure", annotations_count=2)),
        f"{API}/check-runs/1/annotations": [
            {"annotation_level": "warning", "path": ".github", "message": "Old runner"},
            {"annotation_level": "failure", "path": "a.py", "start_line": 4, "message": "want <b> *x*"},
        ],
    }
    assert [each.text for each in hub.found()] == [text]


def test_a_token_that_may_not_read_checks_still_gets_the_statuses(hub, monkeypatch):
    monkeypatch.setenv("GH_TOKEN", "t0ken")
    hub.site.routes |= {
        f"{API}/commits/fix/check-runs": Reply(403, {"message": "Resource not accessible"}),
        f"{API}/commits/fix/status": {"sha": SHA, "statuses": [{"context": "ci", "state": "failure"}]},
    }
    detail, titles = hub.failure()
    assert ("the checks or the Actions of acme/shop to the token in GH_TOKEN" in detail, titles) == (
        True,
        ["Check failed: ci"],
    )


def test_a_fine_grained_token_gets_the_failed_jobs_from_actions(hub, monkeypatch):
    def run(number, workflow, conclusion):
        fields = {"name": f"flow {workflow}", "event": "push", "html_url": HUB, "updated_at": hours(1)}
        return {"id": number, "workflow_id": workflow, "conclusion": conclusion} | fields

    monkeypatch.setenv("GH_TOKEN", "t0ken")
    listed = [run(4, 1, "success"), run(3, 1, "failure"), run(2, 2, "failure"), run(1, 3, "startup_failure")]
    job = check_run("unit", "failure") | {"steps": [{"name": "Run pytest", "conclusion": "failure"}]}
    hub.site.routes |= {
        f"{API}/commits/fix/check-runs": Reply(403, {"message": "Resource not accessible"}),
        f"{API}/commits/fix/status": NO_STATUSES | {"sha": SHA},
        f"{API}/actions/runs": lambda call: {"workflow_runs": listed * (call.query["head_sha"] == SHA)},
        f"{API}/actions/runs/2/jobs": {"jobs": [job, check_run("lint", "success")]},
        f"{API}/actions/runs/1/jobs": {"jobs": []},
    }
    assert {(each.title, each.text) for each in hub.found()} == {
        ("Check failed: unit", "Step: Run pytest."),
        ("Check could not start: flow 3", ""),
    }


def test_a_remote_by_an_ssh_alias_is_on_its_forge(hub, ssh):
    ssh.configure("Host github-work\n  HostName github.com\n")
    hub.git("remote", "set-url", "origin", "git@github-work:acme/shop.git")
    propose(hub)
    assert hub.titles() == [OPEN]


def test_a_second_run_revises_and_adds_no_copies(hub):
    propose(hub)
    hub.site.routes[f"{API}/issues/7/comments"] = [comment(1, "bo", "Hm")]
    hub.site.routes[f"{API}/commits/{SHA}/check-runs"] = runs(check_run("tests", "failure", 1))
    first = hub.found()
    propose(hub, draft=True)
    hub.site.routes[f"{API}/commits/{SHA}/check-runs"] = runs(check_run("tests", "failure", 2))
    second = hub.found()
    assert (len(first), [each.id for each in first]) == (3, [each.id for each in second])
    assert (second[0].url, "draft" in second[2].title) == (f"{HUB}/runs/2", True)


def test_named_issues_come_with_their_new_comments(hub):
    hub.git("branch", "--move", "bug/123-tokens")
    hub.team.leave(
        "see GH-12, #999 and https://github.com/acme/lib/issues/3 -> ask on https://x.example/a/b/issues/4"
    )
    propose(hub, "acme:bug/123-tokens", body="<!-- Fixes #1 -->\nCloses #40")
    hub.push("bug/123-tokens").site.routes |= {
        f"{API}/issues": [issue(123, "Logins drop", comments=2)],
        f"{API}/issues/123/comments": [
            comment(1, "bo", "Also on\nSafari"),
            comment(2, "stale[bot]", "Stale"),
        ],
        f"{API}/issues/12": issue(12, "Quiet", "Text", comments=5, updated_at=hours(-9)),
        f"{API}/issues/40": issue(40, "Done", state="closed", closed_at=hours(1), state_reason="not_planned"),
        "/repos/acme/lib/issues/3": issue(3, "Elsewhere"),
    }
    assert {(each.title, each.text, each.why) for each in hub.found() if each.title != OPEN} == {
        (
            "Issue #123 is open, with 1 new comment: Logins drop",
            "bo: Also on Safari",
            "The branch's name names it.",
        ),
        ("Issue #12 is open: Quiet", "Text", "Your note names it."),
        ("Issue #40 was closed as not planned: Done", "", "This branch's pull request names it."),
        ("Issue acme/lib#3 is open: Elsewhere", "", "Your note names it."),
    }
    assert not {f"{API}/issues/{each}" for each in (1, 4, 123, "12/comments")} & set(hub.paths)


def test_the_issue_that_the_branch_is_named_after_gives_its_draft(hub):
    hub.git("switch", "--quiet", "-c", "bug/123-tokens")
    hub.team.me.done(hub.team.leave().mine)
    hub.site.routes[f"{API}/issues/123"] = issue(123, "Logins drop after sleep")
    hub.found()
    assert hub.team.me.capture(hub.team.mine).draft == "Logins drop after sleep"


def test_a_number_in_the_branchs_name_is_no_issue_that_was_closed_long_ago(hub):
    hub.git("switch", "--quiet", "-c", "bug/404-page")
    hub.site.routes[f"{API}/issues/404"] = issue(404, "Typo", state="closed", closed_at=hours(-9000))
    assert (hub.found(), hub.paths[-1]) == ([], f"{API}/issues/404")


def test_the_hypothesis_is_matched_here_and_sent_nowhere(hub):
    hub.site.routes[f"{API}/issues"] = [
        issue(1, "Stale token after sleep", created_at=hours(1)),
        issue(2, "Token docs have a typo"),
        issue(3, "Tokens go stale", state="closed", updated_at=hours(-50)),
    ]
    [finding] = hub.found()
    assert finding.title == "Issue #1 is new: Stale token after sleep"
    assert finding.why == "It shares words with your hypothesis: stale, tokens."
    assert len(hub.titles("stale tokens")) == 2
    assert "stale" not in hub.site.heard


@pytest.mark.parametrize(("token", "pages"), [("", 1), ("t0ken", 3)])
def test_a_busy_tracker_is_read_further_only_with_a_token(hub, monkeypatch, token, pages):
    monkeypatch.setenv("GH_TOKEN", token)
    link = {"Link": f'<{hub.site.url}{API}/issues?page=3>; rel="next"'}
    hub.site.routes[f"{API}/issues"] = Reply(200, [issue(1, "Other")], link)
    assert (hub.found(), hub.paths.count(f"{API}/issues")) == ([], pages)


def test_the_plan_names_what_is_sent_and_sends_nothing(hub):
    steps = hub.team.leave("stale tokens, as in #12").plan("forge").steps
    sent = " ".join(each.sends for each in steps)
    assert ({each.to for each in steps}, hub.site.calls) == ({hub.site.url}, [])
    assert ("branch name fix of acme/shop" in sent, "acme/shop#12" in sent, "stale" in sent) == (
        True,
        True,
        False,
    )


def test_the_default_branch_has_checks_but_no_pull_request(hub):
    hub.git("switch", "--quiet", "main")
    hub.site.routes[f"{API}/commits/main/check-runs"] = runs(check_run("tests", "failure"))
    hub.site.routes[f"{API}/commits/main/status"] = NO_STATUSES
    assert (hub.titles(), f"{API}/pulls" in hub.paths) == (["Check failed: tests"], False)


def test_a_detached_head_without_a_note_is_skipped(hub):
    hub.git("switch", "--quiet", "--detach")
    assert (outcome(hub.team.explore(), "forge").status, hub.paths) == ("skipped", [])


def test_an_unknown_host_is_skipped_with_how_to_name_it(hub):
    hub.git("remote", "set-url", "origin", "git@code.example:acme/shop.git")
    skipped = outcome(hub.team.explore(), "forge")
    assert (skipped.status, skipped.detail, hub.paths) == ("skipped", hub.team.plan("forge").skipped, [])
    assert 'gitlab = "https://code.example" under [explore.endpoints]' in skipped.detail


def test_issues_switched_off_and_an_unknown_commit_are_no_failures(hub):
    hub.team.leave("about #12")
    hub.site.routes |= {
        f"{API}/issues": Reply(410, {"message": "Issues are disabled for this repo"}),
        f"{API}/issues/12": Reply(410, {"message": "Issues are disabled for this repo"}),
        f"{API}/commits/fix/check-runs": Reply(422, {"message": "No commit found for SHA: fix"}),
    }
    assert hub.found() == []


@pytest.mark.parametrize(
    ("token", "status", "said"),
    [
        ("", 404, "may be private, without a token. To give a token, run `wherewasi keys set github`"),
        ("t0ken", 404, "does not show acme/shop to the token in GITHUB_TOKEN"),
        ("t0ken", 401, "refused the token in GITHUB_TOKEN"),
        ("", 500, "HTTP 500"),
    ],
)
def test_a_refusal_is_explained_and_costs_one_request(hub, monkeypatch, token, status, said):
    monkeypatch.setenv("GITHUB_TOKEN", token)
    hub.site.routes, hub.site.otherwise = {}, Reply(status, {"message": "No"})
    detail, _ = hub.failure()
    assert (said in detail, "t0ken" in detail, len(hub.paths)) == (True, False, 1), detail


def test_a_repository_handed_to_another_owner_is_followed(hub):
    propose(hub, "NewCo:fix")
    moved = {path.replace(API, "/repositories/42"): reply for path, reply in hub.site.routes.items()}
    location = {"Location": f"{hub.site.url}/repositories/42/pulls?head=acme:fix&state=all"}
    hub.site.routes = moved | {
        f"{API}/pulls": Reply(301, {"message": "Moved Permanently"}, location),
        "/repositories/42": {"owner": {"login": "NewCo"}},
    }
    assert (hub.titles(), [each for each in hub.paths if each.startswith(API)]) == ([OPEN], [f"{API}/pulls"])


def test_the_token_does_not_follow_a_redirect_to_another_server(hub, monkeypatch):
    monkeypatch.setenv("GH_TOKEN", "t0ken")
    with Site({"/pulls": []}) as other:
        hub.team.configure("forge", github=hub.site.url, osv=other.url)
        hub.site.routes[f"{API}/pulls"] = Reply(301, {}, {"Location": f"{other.url}/pulls"})
        assert (hub.found(), len(other.calls)) == ([], 1)
        assert ("t0ken" in hub.site.heard, "t0ken" in other.heard) == (True, False)


def test_a_rate_limit_keeps_what_was_found_and_ends_the_calls(hub):
    propose(hub)
    spent = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(int(time.time()) + 1800)}
    hub.site.routes |= {
        f"{API}/pulls/7/reviews": [review(1, "bo", "APPROVED")],
        f"{API}/pulls/7/comments": Reply(403, {"message": "API rate limit exceeded"}, spent),
    }
    detail, titles = hub.failure()
    assert ("limiting requests" in detail, titles) == (True, ["bo approved pull request #7", OPEN])
    assert hub.paths[-1] == f"{API}/pulls/7/comments"


def test_one_broken_call_does_not_stop_the_later_ones(hub):
    propose(hub)
    hub.site.routes |= {f"{API}/pulls/7": Reply(500), f"{API}/issues": [issue(1, "Stale tokens")]}
    assert set(hub.failure()[1]) == {OPEN, "Issue #1 is open: Stale tokens"}
