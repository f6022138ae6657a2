"""The docs source. Every server here is the test's own, on loopback."""

import pytest

from tests.support.model_servers import Reply
from tests.support.sites import Site
from tests.support.teams import Team, outcome
from wherewasi.explore import prepare
from wherewasi.explore.documents import repository_docs, watched_pages
from wherewasi.model.text import DAY
from wherewasi.projects.from_folder import locate

GUIDE = "# Sessions\n\nA session starts at login. Stale tokens are kept for an hour.\n"
TOKEN = "ghp_" + "a1B2" * 9


@pytest.fixture
def team(me, tmp_path, site):
    files = {"docs/sessions.md": GUIDE, "docs/style.md": "Use tabs.\n"}
    # As an endpoint, the test's server may be fetched from though it is on loopback.
    return Team.start(me, tmp_path, files).configure("git", "docs", searxng=site.url).leave()


def found(team, status="ok", topic=None):
    explored = team.explore(topic)
    assert outcome(explored, "docs").status == status, explored.outcomes
    return [each for each in explored.findings if each.source == "docs"]


def project(team):
    return locate(team.me.engine, team.mine.path).place.checkout.project


def pin(team, url):
    prepare.pins(team.me.engine, project(team), url)


def page(minutes, theme="a"):
    filler = "".join(f"<p>Step {it} of the setup is <em>quite</em> like the others.</p>" for it in range(30))
    text = f"<h2>Expiry</h2><p class={theme}>Stale tokens last <{theme}>{minutes}</{theme}> minutes.</p>"
    return f"<title>Guide</title><nav>Theme {theme}</nav><main>{filler}{text}</main>".encode()


def test_a_changed_document_gives_its_changed_text_and_the_unrelated_are_left_out(team):
    edits = {"docs/sessions.md": GUIDE.replace("an hour", "a minute"), "docs/style.md": "Use spaces.\n"}
    commit = team.they_commit("Edit", edits, fetch=False)
    [changed] = found(team)
    assert (changed.title, changed.text) == (
        "docs/sessions.md was changed",
        "Sessions:\n- Stale tokens are kept for an hour.\n+ Stale tokens are kept for a minute.",
    )
    assert changed.why.endswith(f"Mate on origin/main ({commit[:7]}).")
    assert found(team) == [changed]


def test_rewrapping_moving_and_undoing_are_no_news(team):
    team.they_commit("Wrap", {"docs/sessions.md": GUIDE.replace(" Stale tokens", "\n**Stale tokens**")})
    team.they_commit("Try", {"docs/style.md": "Use spaces.\n"})
    team.they_commit("Undo", {"docs/style.md": "Use tabs.\n".encode("utf-16")})
    team.origin.git("mv", "docs/sessions.md", "docs/logins.md")
    team.they_commit("Move")
    assert found(team) == []


def test_a_rename_is_followed(team):
    team.origin.git("mv", "docs/sessions.md", "docs/logins.md")
    team.they_commit("Move")
    team.they_commit("Edit", {"docs/logins.md": GUIDE + "\nStale tokens are signed.\n"})
    [finding] = found(team)
    assert finding.title == "docs/logins.md (once docs/sessions.md) was changed"
    assert finding.text == "Sessions:\n+ Stale tokens are signed."


def test_a_document_is_listed_only_if_its_changed_passage_concerns_the_work(team):
    team.origin.git("rm", "--quiet", "docs/sessions.md")
    team.they_commit("Delete")
    team.they_commit("Rule", {"docs/layout.html": "<p>Nothing may import <code>auth.token</code>.</p>"})
    team.they_commit("Rules", {"CONTRIBUTING.md": "Sign your commits.\n", "auth/README": "Ask Bo first.\n"})
    assert [(each.title, each.why.split(" Edited")[0]) for each in found(team)] == [
        ("docs/sessions.md was deleted", "The change is about what you were working on."),
        ("docs/layout.html was added", "The change names auth/token.py, which you were working on."),
    ]


def test_of_a_long_document_only_the_sections_that_concern_the_work_are_quoted(team):
    team.they_commit(
        "Edit", {"docs/sessions.md": GUIDE.replace("an hour", "a day") + "\n# Logos\n\nRound.\n"}
    )
    [finding] = found(team)
    assert ("a day" in finding.text, "Round" in finding.text) == (True, False)


def test_one_commits_documents_are_one_finding_and_the_uncompared_are_named(team):
    files = {f"docs/part{number}.md": f"Stale tokens of kind {number}.\n" for number in range(65)}
    team.they_commit("Flood", files)
    compared, unread = found(team)
    assert unread.title == "5 changed documents could not be compared"
    assert all(path in f"{compared.title} {compared.text} {unread.text}" for path in files)


@pytest.mark.parametrize(
    ("content", "cause"), [("a " * 300_000, "over 512 KiB"), (b"abcd\0e", "not text")], ids="ab"
)
def test_a_document_that_cannot_be_compared_is_named(team, content, cause):
    team.they_commit("Edit", {"README.md": content})
    assert [each.text for each in found(team)] == [f"README.md (it is {cause})"]


def test_which_files_are_documents():
    yes = "README readme.txt a/CONTRIBUTING.md docs/a.txt doc/a.html adr/1.adoc b.rst docs/licensing.md"
    no = "LICENSE.md MIT-LICENSE.md docs/requirements.txt docs/secrets.txt docs/conf.py app/index.html a.txt "
    no += "vendor/x/README.md docs/_templates/a.html docs/CMakeLists.txt .github/ISSUE_TEMPLATE/bug.md"
    assert [each for each in f"{yes} {no}".split() if repository_docs.is_document(each)] == yes.split()


def test_no_secret_is_read_and_no_configured_program_is_run(team, tmp_path):
    for key in ("diff.x.textconv", "diff.x.command", "filter.x.smudge"):
        team.mine.git("config", key, f"touch {tmp_path / 'ran'}; cat")
    team.mine.write({".git/info/attributes": "*.md diff=x filter=x\n"})
    files = {"docs/secrets.txt": "stale tokens: swordfish\n", "docs/sessions.md": f"Stale tokens: {TOKEN}\n"}
    team.they_commit("Edit", files)
    [finding] = found(team)
    assert (finding.text.count("+ Stale tokens: [masked]"), (tmp_path / "ran").exists()) == (1, False)


def test_offline_the_repository_still_answers_and_no_page_is_fetched(team, site):
    pin(team, f"{site.url}/guide")
    team.they_commit("Edit", {"docs/sessions.md": "Tokens are never stale.\n"})
    prepare.offline(team.me.engine, project(team), True)
    assert [step.to for step in team.plan("docs").steps] == [None, None]
    assert ([each.title for each in found(team)], site.calls) == (["docs/sessions.md was changed"], [])


def test_a_pinned_page_reports_changed_text_once_for_each_absence(team, site, clock):
    pin(team, url := f"{site.url}/guide")
    site.routes["/guide"] = page(15)
    [first] = found(team)
    assert ("nothing to compare" in first.why, first.text) == (True, "Stale tokens last 15 minutes.")
    assert found(team) == [first]

    clock.advance(2 * DAY)
    site.routes["/guide"] = page(15, theme="b")
    assert found(team) == []

    clock.advance(2 * DAY)
    site.routes["/guide"] = page(5)
    [changed] = found(team)
    assert (changed.id, changed.title, changed.url) == (first.id, "Changed: Guide", url)
    assert changed.text == "Expiry:\n- Stale tokens last 15 minutes.\n+ Stale tokens last 5 minutes."
    assert found(team) == [changed]

    clock.advance(2 * DAY)
    assert found(team) == []


def test_one_branch_does_not_use_up_the_news_of_another(team, site, clock):
    pin(team, f"{site.url}/guide")
    site.routes["/guide"] = page(15)
    found(team)
    clock.advance(2 * DAY)
    site.routes["/guide"] = page(5)
    for switch in (("-c", "other"), ("fix",)):
        team.mine.git("switch", "--quiet", *switch)
        assert [each.title for each in found(team)] == ["Changed: Guide"]


@pytest.mark.parametrize("headers", [{}, {"ETag": '"1"'}])
def test_masking_makes_no_change_appear(team, site, clock, headers):
    body = f"<p>Use {TOKEN}.</p><pre><b>password</b>=<i>'s3cr3tValue'</i>\napi_key=ab12<b>Cd34Ef</b></pre>"
    reply = Reply(200, body.encode(), headers)
    site.routes["/a"] = lambda call: Reply(304) if "if-none-match" in call.headers else reply
    pin(team, f"{site.url}/a")
    assert TOKEN not in found(team)[0].text
    clock.advance(2 * DAY)
    assert found(team) == []


def test_the_plan_names_the_links_in_notes_and_only_those_are_fetched(team, site):
    site.otherwise = Reply(200, page(15))
    team.leave(
        f"see ({site.url}/a_(b)), [this]({site.url}/c#top) and {site.url}/c. Or {site.url}/d?t={TOKEN}"
    )
    assert [step.to for step in team.plan("docs").steps] == [None, f"{site.url}/a_(b)", f"{site.url}/c"]
    assert site.calls == []
    assert [each.why[:29] for each in found(team)] == ["Your note links to this page."] * 2
    assert sorted(call.path for call in site.calls) == ["/a_(b)", "/c", "/robots.txt"]


def test_the_projects_own_threads_are_left_to_the_forge(team):
    team.mine.git("remote", "add", "hub", "git@forge.example:Acme/shop.git")
    ours = "acme/shop/pull/7/files Acme/shop/issues/3 acme/shop/-/merge_requests/2"
    others = ["acme/shop/wiki/Home", "them/lib/issues/3"]
    team.leave(" ".join(f"https://forge.example/{each}" for each in (*ours.split(), *others)))
    assert [it.to for it in team.plan("docs").steps[1:]] == [f"https://forge.example/{it}" for it in others]


def test_so_are_other_projects_threads_on_a_forge_that_it_can_read(team):
    team.configure("docs", gitlab="https://forge.example")
    team.mine.git("remote", "add", "hub", "git@forge.example:acme/shop.git")
    note = "https://forge.example/them/lib/-/issues/3 https://far.example/them/lib/issues/3"
    assert [step.to for step in team.leave(note).plan("docs").steps[1:]] == note.split()[1:]


def test_a_link_in_a_topic_is_read_only_with_consent_to_the_web(team):
    link = "https://far.example/guide"
    assert team.configure("docs").plan("docs", link).steps[1:] == ()
    assert team.configure("docs", more="web_consent = true").plan("docs", link).steps[1].to == link


def test_pages_past_the_limit_are_counted_in_the_plan(team, site):
    for number in range(watched_pages.MOST_PAGES + 2):
        pin(team, f"{site.url}/{number}")
    assert team.plan("docs").steps[-1].sends == "2 pages left unread, since 20 is the most"


def test_a_dead_page_fails_the_source_after_the_rest_are_reported(team, site):
    site.routes = {"/dead": Reply(500), "/guide": page(15)}
    team.leave(f"stale tokens {site.url}/dead {site.url}/guide")
    team.they_commit("Edit", {"docs/sessions.md": "Tokens are never stale.\n"})
    explored = team.explore()
    assert {each.title for each in explored.findings} == {"Guide", "docs/sessions.md was changed"}
    assert f"{site.url}/dead was not read" in outcome(explored, "docs").detail
    assert explored.card.coverage.band == "sparse"


@pytest.mark.parametrize("cause", ["private network", "robots.txt", "no such page"])
def test_a_lasting_refusal_is_said_and_holds_the_band_down_only_for_a_pin(team, site, cause):
    site.routes["/robots.txt"] = b"User-agent: *\nDisallow: /closed"
    with Site() as inner:
        url = {"private network": f"{inner.url}/a", "robots.txt": f"{site.url}/closed"}.get(
            cause, f"{site.url}/a"
        )
        [notice] = found(team.leave(f"stale tokens, see {url}"))
        assert (notice.title, cause in notice.text) == (f"Not read: {url}", True)
        assert team.card().coverage.band == "rich"
        pin(team, url)
        detail = outcome(team.explore(), "docs").detail
    assert (cause in detail, "wherewasi unpin" in detail, inner.calls) == (True, True, [])
    assert team.card().coverage.band == "sparse"
