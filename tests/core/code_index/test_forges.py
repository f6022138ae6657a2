import pytest

from tests.support.forges import HUB, LAB, comment, hours, issue, merge_request, note, pull, review, user

TOKEN = "ghp_" + "a1B2" * 9
API = "/repos/acme/shop"
WHY = "Totals drifted because floats were summed."


@pytest.fixture
def hosted(shop, site, home, monkeypatch):
    shop.git("remote", "add", "origin", HUB)
    home.config_dir.mkdir(exist_ok=True)
    home.config_file.write_text(f'[explore.endpoints]\ngithub = "{site.url}"\ngitlab = "{site.url}"\n')
    monkeypatch.setenv("GITHUB_TOKEN", "hub-token")
    monkeypatch.setenv("GITLAB_TOKEN", "lab-token")
    return shop


def merged(site, number, **more):
    found = pull(number, state="closed", merged_at=hours(-number), user=user("cy"), **more)
    site.routes |= {
        f"{API}/pulls/{number}": found,
        f"{API}/pulls/{number}/files": [
            {"filename": "tests/test_totals.py"},
            {"filename": "src/cart/totals.py"},
        ],
        **{f"{API}/{it}": [] for it in (f"pulls/{number}/reviews", f"pulls/{number}/comments")},
        f"{API}/issues/{number}/comments": [],
    }
    return found


def test_an_issue_is_read_with_its_labels_and_its_folded_traceback(cli, hosted, site):
    body = f"<!-- Describe it -->\nWith {TOKEN}\n<details>\n\n```\nFile auth/tokens.py\n```\n</details>"
    site.routes[f"{API}/issues/3"] = issue(3, "Signed out", body, labels=[{"name": "bug"}])
    found = cli.json(hosted, "code", "investigate", "3")
    assert (found["issue_url"], found["issue_state"], found["triage"]["result"]) == (
        f"{HUB}/issues/3",
        "open",
        "bug",
    )
    assert found["likely_files"][0]["path"] == "src/auth/tokens.py"
    assert found["should_attempt_fix"]
    assert found["context"]["body"].startswith("With [masked]")
    assert [each.headers["authorization"] for each in site.calls] == ["Bearer hub-token"]
    hosted.commit("Renew sooner\n\nCloses #3", {"src/auth/tokens.py": "pass"})
    again = cli.json(hosted, "code", "investigate", "3")
    assert (again["should_attempt_fix"], again["context"]["closed_by"][0]["title"]) == (False, "Renew sooner")


def test_a_lesson_holds_the_reviews_and_is_found_by_its_issues_words(cli, hosted, site, home):
    merged(site, 7, title="Sum in cents", body=f"{WHY}\n\nFixes #3, tried with {TOKEN}")
    site.routes[f"{API}/issues/3"] = issue(3, "Invoice is a penny short")
    site.routes[f"{API}/pulls/7/reviews"] = [review(1, "di", "APPROVED", "LGTM", at=-900)]
    site.routes[f"{API}/pulls/7/comments"] = [
        comment(2, "di", f"Never round before the tax, {TOKEN}", at=-900, path="src/cart/totals.py"),
        comment(3, "cy", "Thanks, I have changed that now", at=-900),
        comment(4, "lint[bot]", "Coverage went down by one percent", at=-900),
    ]
    lesson = cli.json(hosted, "code", "learn", "7")["lesson"]
    assert (lesson["reason"], lesson["files"][0], lesson["closes"]) == (WHY, "src/cart/totals.py", [3])
    assert lesson["review_remarks"] == ["src/cart/totals.py: Never round before the tax, [masked]"]
    site.calls.clear()
    found = cli.json(hosted, "code", "investigate", "My invoice is short by a penny")
    assert (found["similar_fixes"][0]["pr_number"], found["likely_files"][0]["path"]) == (
        7,
        "src/cart/totals.py",
    )
    assert not cli.json(hosted, "code", "learn", "7")["learning_created"]
    assert site.calls == []
    assert not any(b"a1B2" in each.read_bytes() for each in home.data_dir.iterdir())


def test_seeding_falls_back_on_history_and_is_filled_in_later(cli, hosted, site):
    hosted.commit("Fix the rounding (#8)", {"src/cart/totals.py": "pass"})
    site.routes[f"{API}/pulls"] = [merged(site, 7), merged(site, 8, body=WHY), pull(9, state="closed")]
    assert cli.json(hosted, "code", "seed", "--dry-run")["pr_learnings_created"] == 2
    assert [each.path for each in site.calls] == [f"{API}/pulls"]
    site.routes[f"{API}/pulls/8/reviews"] = [{"unheard": "of"}]
    first = cli.json(hosted, "code", "seed")
    assert (first["pr_learnings_created"], first["errors_count"]) == (2, 1)
    assert cli.json(hosted, "code", "lessons", "rounding")["lessons"][0]["url"] is None
    site.routes[f"{API}/pulls/8/reviews"] = []
    second = cli.json(hosted, "code", "seed")
    assert (second["pr_learnings_created"], second["pr_learnings_skipped"], second["errors"]) == (1, 1, [])
    assert cli.json(hosted, "code", "lessons", "floats")["lessons"][0]["url"] == f"{HUB}/pull/8"


def test_gitlab(cli, hosted, site):
    hosted.git("remote", "set-url", "origin", LAB)
    api = "/api/v4/projects/acme%2Fweb%2Fshop"
    site.routes |= {
        f"{api}/merge_requests": [merge_request(state="merged", merged_at=hours(-1), description=WHY)],
        f"{api}/merge_requests/7/diffs": [{"new_path": "src/cart/totals.py"}],
        f"{api}/merge_requests/7/notes": [note(1, "di", "Keep the cents as whole numbers", at=-900)],
        f"{api}/issues/3": merge_request(3, title="Coupons", labels=["enhancement"]),
    }
    assert cli.json(hosted, "code", "seed")["errors"] == []
    (lesson,) = cli.json(hosted, "code", "lessons")["lessons"]
    assert (lesson["files"], lesson["review_remarks"]) == (
        ["src/cart/totals.py"],
        ["Keep the cents as whole numbers"],
    )
    assert cli.json(hosted, "code", "investigate", "3")["triage"]["result"] == "feature"
    assert {each.headers["authorization"] for each in site.calls} == {"Bearer lab-token"}


def test_only_a_remote_can_be_named(cli, hosted, site):
    for repo in ("other/shop", f"{site.url}/acme/shop", "acme/shop/../../x"):
        assert cli.error(hosted, "code", "learn", "7", "--repo", repo)["code"] == "forbidden"
    assert site.calls == []
    hosted.git("remote", "add", "upstream", "git@github.com:parent/shop.git")
    for arguments in ([], ["--repo", "Acme/Shop"], ["--repo", f"{HUB}.git"]):
        assert cli.error(hosted, "code", "investigate", "3", *arguments)["code"] == "not_found"
    assert [each.path for each in site.calls] == ["/repos/parent/shop/issues/3", *[f"{API}/issues/3"] * 2]


def test_an_offline_project_sends_nothing(cli, hosted, site):
    hosted.commit("Fix the rounding (#8)")
    cli.json(hosted, "offline", "on")
    assert "offline" in cli.error(hosted, "code", "investigate", "3")["message"]
    assert "history here" in cli.json(hosted, "code", "learn", "8")["message"]
    assert site.calls == []


def test_an_open_pull_request_teaches_nothing(cli, hosted, site):
    site.routes[f"{API}/pulls/7"] = pull()
    assert "not merged" in cli.error(hosted, "code", "learn", "7")["message"]
