import pytest

from wherewasi.explore.sources import forge_matches
from wherewasi.forges import body_text, mentions
from wherewasi.forges.hosts import Forge
from wherewasi.forges.items import Issue

HUB = Forge("github", "github.com", "https://api.github.com")
TRACKER = {
    1: ("Session cache is stale after logout", ""),
    2: ("Cache docs have a typo", "The page on sessions.\nAlso the logout button.\nStale link."),
    3: ("Crash on start", "Trace:\nin refresh_access_token, line 4"),
    4: ("Fix the test that sometimes fails", "It is probably a bug."),
    5: ("Users see old prices", "Hello.\nThe price cache goes stale when a coupon expires."),
    6: ("Deadlock in the importer", ""),
    7: ("Add a PostgreSQL badge", ""),
    8: ("登录后缓存失效", ""),
    **{number: (f"Checkout page: tweak {number}", "") for number in range(20, 50)},
}


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<!-- a\nb -->\r\n## Why\r\n\r\nIt **leaks** _a lot_.\n<!-- unclosed", "It leaks a lot."),
        ("[![CI](http://a/b.svg)](http://a) See [the log](http://a/x_(y)).<img src=x>", "See the log."),
        ("Done.\n<details><summary>Log</summary>\nlong\n</details>", "Done."),
        ("### Checklist\n- [x] Tests pass\n### Left\n- [ ] Retry\n- [x] I read the guide", "- [ ] Retry"),
        ("### Version\n\n_No response_\n\n---\n", ""),
        (
            "`<b>**x**</b>` and List<T>, a_b_c, __init__, 2 * 3 * 4",
            "`<b>**x**</b>` and List<T>, a_b_c, __init__, 2 * 3 * 4",
        ),
        ("``a`` or ``b``, 2*3*4, *.py and ![x][badge]", "``a`` or ``b``, 2*3*4, *.py and"),
        ("```html\n<!-- kept -->\n  # x\n```\nafter", "<!-- kept -->\n  # x\nafter"),
        ("```suggestion\n    ttl = 60\n```", "Suggests:\n    ttl = 60"),
        ("Yes.\n\nOn Mon, 3 Jun 2024, Bo <b@example.com> wrote:\nold", "Yes."),
        ("> only a quotation", "only a quotation"),
        ("a &lt; b, <http://a/?x=1&copy=2>", "a < b, http://a/?x=1&copy=2"),
        ("| a | b |\n|---|:-:|\n| 1 | 2 |", "a | b\n1 | 2"),
        ("\x000\x00 &#0;1&#0;", "0 \ufffd1\ufffd"),
    ],
)
def test_markdown_becomes_plain_text(body, text):
    assert body_text.plain(body) == text


def test_the_repositorys_own_template_is_dropped(repo):
    template = "Say what `changed`, as in #1.\n- [ ] Docs updated\n"
    repo.write({".github/PULL_REQUEST_TEMPLATE.md": template, ".gitlab/issue_templates/Bug.md": "Steps?"})
    lines = body_text.template_lines(repo.path)
    body = "Say what `changed`, as in #1.\r\nFixes #2\r\n- [x] Docs updated\r\nSteps?"
    assert (body_text.plain(body, lines), body_text.without_hidden(body, lines)) == ("Fixes #2", "Fixes #2")


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("#12, (GH-13) and issue 14.", ["o/r#12", "o/r#13", "o/r#14"]),
        ("Acme/Lib.js#3 https://github.com/a/b/pull/4#discussion_r1", ["acme/lib.js#3", "a/b#4"]),
        ("[#5](https://other.example/a/b/issues/5) https://other.example/page/#6", []),
        ("`#7` &#8; C#9 #1a2b3c #0 #1.2 src/auth/token.py#3", []),
        ("https://github.com.example/a/b/issues/1 https://github.com/../user/issues/1", []),
    ],
)
def test_what_a_text_names(text, named):
    assert [f"{it.project}#{it.number}" for it in mentions.in_text(text, HUB, "o/r", "")] == named


@pytest.mark.parametrize(
    "name", ["fix/12-tokens", "12-2fa", "ada/issue-12", "gh-12", "fix-12", "a/#12", "bug/12"]
)
def test_a_branch_that_names_an_issue(name):
    assert {each.number for each in mentions.in_branch(name, "o/r")} == {12}


@pytest.mark.parametrize(
    "name",
    ["python-3", "2024-05-01-notes", "release/12", "3.x", "3-x", "PROJ-12-x", "2fa", "high-5", "fix/1.2"],
)
def test_a_branch_whose_number_is_something_else(name):
    assert list(mentions.in_branch(name, "o/r")) == []


@pytest.mark.parametrize(
    ("hypothesis", "numbers"),
    [
        ("the session cache is stale after logging out", [1]),
        ("maybe refreshAccessToken races with the scheduler", [3]),
        ("stale price cache", [5, 1]),
        ("deadlock", [6]),
        ("缓存失效", [8]),
        ("fix the bug, it probably fails in a test", []),
        ("PostgreSQL drops idle connections", []),
        ("checkout", []),
        ("checkout page rounds the tax", []),
        ("cache key ignores the locale", []),
        ("see #6", []),
    ],
)
def test_which_issues_match_a_hypothesis(hypothesis, numbers):
    bodies = {
        Issue("o/r", number, title, "", "", "open", 0, 0, None, 0): body
        for number, (title, body) in TRACKER.items()
    }
    assert [each.issue.number for each in forge_matches.matches(hypothesis, bodies)] == numbers
