import pytest

from tests.support.forges import LAB, Hosted, hours, merge_request, note
from tests.support.model_servers import Reply
from tests.support.teams import FILE

API = "/api/v4/projects/acme%2Fweb%2Fshop"
OPEN = "Merge request !7 is open: Refresh sooner"
UNAUTHORIZED = Reply(401, {"message": "401 Unauthorized"})
FORBIDDEN = Reply(403, {"message": "403 Forbidden"})


@pytest.fixture
def lab(team, site):
    site.routes |= {f"{API}/{path}": [] for path in ("merge_requests", "pipelines", "issues")}
    hosted = Hosted.at(team, site, f"{LAB}.git").push()
    team.leave()
    return hosted


def propose(lab, **more):
    listed = merge_request(**more)
    lab.site.routes |= {f"{API}/merge_requests": [listed], f"{API}/merge_requests/7": listed}


def job(name, **more):
    fields = {"status": "failed", "stage": "test", "failure_reason": "script_failure", "allow_failure": False}
    return {"name": name, "web_url": f"{LAB}/-/jobs/{name}"} | fields | more


@pytest.mark.parametrize(
    ("fields", "state"),
    [
        ({"draft": True, "has_conflicts": True}, "is a draft and has conflicts with main"),
        ({"state": "merged", "merged_at": hours(9)}, "was merged into main"),
        ({"state": "closed", "closed_at": hours(9)}, "was closed without merging"),
    ],
)
def test_its_state_is_said(lab, fields, state):
    propose(lab, **fields)
    assert lab.titles() == [f"Merge request !7 {state}: Refresh sooner"]
    assert lab.site.calls[0].query["source_branch"] == "fix"


def test_a_strangers_branch_of_the_same_name_is_left_out(lab):
    propose(lab, source_project_id=99)
    assert lab.found() == []


def test_a_forks_merge_request_and_its_pipeline_in_the_fork_are_found(lab):
    lab.git("remote", "set-url", "origin", "git@gitlab.com:ada/shop.git")
    lab.git("remote", "add", "upstream", LAB)
    propose(lab, source_project_id=5, head_pipeline={"id": 3, "project_id": 5, "status": "running"})
    lab.site.routes[f"{API}/merge_requests"].insert(0, merge_request(8))
    lab.site.routes |= {
        "/api/v4/projects/ada%2Fshop": {"id": 5},
        "/api/v4/projects/5/pipelines/3/jobs": [job("unit"), job("lint", allow_failure=True)],
    }
    assert [(each.title, each.text) for each in lab.found()] == [
        ("Check failed: unit", "Stage: test. Reason: script failure."),
        (OPEN, ""),
    ]


def test_notes_are_read_back_to_when_the_user_left(lab, monkeypatch):
    monkeypatch.setenv("GITLAB_TOKEN", "t0ken")
    propose(lab, user_notes_count=4)
    pages = {
        "1": [
            note(9, "bo", "added 1 commit", system=True),
            note(8, "bo", "requested changes", system=True),
            note(7, "ada", "My own"),
        ],
        "2": [
            note(6, "bo", "Off by one", position={"new_path": FILE, "new_line": 3}, resolved=False),
            note(
                5, "cy", "Gone", position={"old_path": "a.py", "old_line": 8, "new_line": None}, resolved=True
            ),
            note(4, "cy", "Seen", at=-5),
        ],
    }
    lab.site.routes |= {
        "/api/v4/user": {"username": "ada"},
        f"{API}/merge_requests/7/notes": lambda call: Reply(
            200, pages[page := call.query.get("page", "1")], {"x-next-page": str(int(page) + 1)}
        ),
    }
    assert [(each.title, each.url.partition("#")[2]) for each in lab.found()] == [
        ("bo requested changes on merge request !7", "note_8"),
        (f"bo commented on {FILE}:3", "note_6"),
        (OPEN, ""),
        ("cy commented on a.py:8", "note_5"),
    ]
    assert {each.headers["authorization"] for each in lab.site.calls} == {"Bearer t0ken"}


def test_comments_that_need_a_token_are_said_to_and_the_rest_is_kept(lab):
    propose(lab, user_notes_count=1, head_pipeline={"id": 3, "project_id": 1, "status": "failed"})
    lab.site.routes |= {
        f"{API}/merge_requests/7/notes": UNAUTHORIZED,
        "/api/v4/projects/1/pipelines/3/jobs": UNAUTHORIZED,
    }
    detail, titles = lab.failure()
    assert titles == ["Check failed: pipeline", OPEN]
    assert (
        "the comments of acme/web/shop without a token. To give a token, run `wherewasi keys set gitlab`"
        in detail
    )


@pytest.mark.parametrize(("status", "titles"), [("failed", ["Check failed: unit"]), ("success", [])])
def test_a_pushed_branch_has_its_last_pipeline(lab, status, titles):
    lab.site.routes |= {
        f"{API}/pipelines": lambda call: [{"id": 3, "status": status}] * (call.query["ref"] == "fix"),
        f"{API}/pipelines/3/jobs": [job("unit")],
    }
    assert lab.titles() == titles


def test_issues_are_named_by_address_and_matched_by_words(lab):
    def issue(number, title, **more):
        fields = {"description": None, "state": "opened", "created_at": hours(-99), "updated_at": hours(1)}
        return (
            {"id": 500, "iid": number, "title": title, "web_url": f"{LAB}/-/issues/{number}"} | fields | more
        )

    lab.team.leave(f"stale tokens -> read {LAB}/-/issues/12")
    lab.site.routes |= {
        f"{API}/issues": [issue(3, "Tokens go stale"), issue(4, "Dark mode")],
        f"{API}/issues/12": issue(12, "Logins drop", user_notes_count=1),
        f"{API}/issues/12/notes": [note(2, "bo", "closed", system=True), note(1, "bo", "Here too")],
    }
    assert set(lab.titles()) == {
        "Issue #12 is open, with 1 new comment: Logins drop",
        "Issue #3 is open: Tokens go stale",
    }


def test_issues_and_pipelines_switched_off_are_no_failures(lab):
    lab.team.leave("about #12")
    lab.site.routes |= {f"{API}/{path}": FORBIDDEN for path in ("issues", "issues/12", "pipelines")}
    assert lab.found() == []


def test_a_private_project_asks_for_a_token(lab):
    lab.site.routes = {}
    assert ("set GITLAB_TOKEN" in lab.failure()[0], len(lab.paths)) == (True, 1)


def test_a_self_hosted_one_may_be_below_its_hosts_root(lab):
    lab.git("remote", "set-url", "origin", f"{lab.site.url}/code/acme/web/shop.git")
    lab.team.configure("forge", gitlab=f"{lab.site.url}/code")
    propose(lab)
    lab.site.routes = {f"/code{path}": reply for path, reply in lab.site.routes.items()}
    assert lab.titles() == [OPEN]


def test_a_request_with_no_commits_has_no_conflicts(lab):
    propose(lab, has_conflicts=True, detailed_merge_status="commits_status")
    assert lab.titles() == [OPEN]


def test_an_approval_that_was_withdrawn_is_not_reported(lab):
    propose(lab, user_notes_count=1)
    lab.site.routes[f"{API}/merge_requests/7/notes"] = [
        note(3, "bo", "unapproved this merge request", system=True),
        note(2, "cy", "approved this merge request", system=True),
        note(1, "bo", "approved this merge request", system=True),
    ]
    assert set(lab.titles()) == {OPEN, "cy approved merge request !7"}
