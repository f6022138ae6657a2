"""The web source. Every service is played by the test's own server, on loopback."""

import pytest

from tests.support.model_servers import Reply
from tests.support.sites import Site
from tests.support.teams import Team, outcome
from wherewasi.config.credentials.stores import FileStore
from wherewasi.store.web_cache import WebCache

NOTE = "the stale tokens in `load_user()` of auth/token.py survive cache eviction"
QUERY = "the stale tokens in of survive cache eviction"
KEYWORDS = "stale tokens survive cache eviction"
ANSWER = "Stale tokens stay in the cache until eviction runs."
FILLER = "".join(f"<p>Step {number} of the setup is much like the others.</p>" for number in range(30))
KEY = "k3y-of-the-user"
PATHS = {"tavily": "/search", "brave": "/res/v1/web/search", "searxng": "/search"}
QUESTIONS, ANSWERS, ISSUES = "/2.3/search/advanced", "/2.3/questions/1/answers", "/search/issues"


@pytest.fixture
def web():
    """The sites that a search finds."""
    routes = {
        "/good": f"<title>Caching</title><main>{FILLER}<p>{ANSWER}</p></main>".encode(),
        "/off": f"<title>Bread</title><main><p>Stale bread.</p>{FILLER}<p>Bus tokens.</p></main>".encode(),
        "/robots.txt": b"User-agent: *\nDisallow: /closed",
    }
    with Site(routes) as server:
        yield server


@pytest.fixture
def using(me, tmp_path, site, web, no_registry_settings):
    def using(engine=None, more=""):
        # As an endpoint, `web` may be fetched from though it is on loopback.
        endpoints = dict.fromkeys(("tavily", "brave", "stackexchange", "github"), site.url) | {"osv": web.url}
        endpoints |= {"searxng": site.url} if engine == "searxng" else {}
        team = Team.start(me, tmp_path).configure(
            "git", "web", more=f"web_consent = true\n{more}", **endpoints
        )
        if engine in ("tavily", "brave"):
            me.engine.credentials.set(engine, KEY)
        return team.leave(NOTE)

    return using


@pytest.fixture
def keyless(using, site):
    question = {
        "question_id": 1,
        "link": "https://so.example/q/1",
        "answer_count": 2,
        "creation_date": 16 * 10**8,
    }
    question |= {"title": "Why don&#39;t stale tokens leave the cache?", "body": "<p>They survive.</p>"}
    accepted = {"question_id": 1, "is_accepted": True, "score": 3, "body": f"<p>{ANSWER}</p>"}
    accepted |= {"owner": {"display_name": "Zo&#235;"}, "content_license": "CC BY-SA 4.0"}
    issue = {"html_url": "https://hub.example/o/r/issues/4", "title": "Cache eviction", "state": "closed"}
    issue |= {"body": "<!-- template -->\r\n**Stale** tokens survive.", "comments": 2}
    site.routes = {
        QUESTIONS: {
            "items": [question, {**question, "question_id": 2, "title": "Bread"}],
            "quota_remaining": 9,
        },
        ANSWERS: {
            "items": [
                {"question_id": 1, "score": 9, "body": "Reboot."},
                accepted | {"creation_date": 17 * 10**8},
            ]
        },
        ISSUES: {"items": [issue, {**issue, "html_url": "https://hub.example/o/r/issues/5", "body": None}]},
    }
    return using


def results(engine, *urls, snippet=f"In short: {ANSWER}"):
    field = "description" if engine == "brave" else "content"
    found = {"results": [{"url": url, "title": "The engine's title", field: snippet} for url in urls]}
    return {"web": found} if engine == "brave" else found


def found(team, status="ok"):
    explored = team.explore()
    assert outcome(explored, "web").status == status, explored.outcomes
    return explored.findings


def failure(team):
    ended = outcome(team.explore(), "web")
    assert ended.status == "failed"
    return ended.detail


@pytest.mark.parametrize("name", PATHS)
def test_an_engine_is_sent_what_the_plan_says_and_its_pages_are_read(using, site, web, name):
    team = using(name)
    site.routes[PATHS[name]] = results(name, f"{web.url}/off", f"{web.url}/good?utm_source=x#top", "mailto:a")
    step = team.plan("web").steps[0]
    assert (step.to, step.sends.startswith(f"“{QUERY}”"), site.calls) == (site.url, True, [])
    [finding] = found(team)
    assert (finding.title, finding.text, finding.url) == ("Caching", ANSWER, f"{web.url}/good")
    [call] = site.calls
    sent = {
        "tavily": ("POST", {"query": QUERY}, {"authorization": f"Bearer {KEY}"}),
        "brave": ("GET", {"q": QUERY}, {"x-subscription-token": KEY}),
        "searxng": ("GET", {"q": QUERY, "format": "json"}, {}),
    }[name]
    assert call.method == sent[0]
    assert sent[1].items() <= (call.body or call.query).items()
    assert sent[2].items() <= call.headers.items()
    assert (KEY in web.heard, "stale" in web.heard) == (False, False)
    assert (found(team), [each.id for each in team.card().findings]) == ([finding], [finding.id])


def test_the_plan_reads_no_key(using, monkeypatch):
    team = using("brave")
    monkeypatch.setattr(FileStore, "get", lambda *_: pytest.fail("a key was read"))
    assert "Brave key" in team.plan("web").steps[0].sends


def test_an_unread_page_gives_the_excerpt_unless_it_is_gone_or_private(using, site, web):
    with Site() as inner:
        site.routes["/search"] = results("tavily", f"{web.url}/closed", f"{web.url}/gone", f"{inner.url}/a")
        [finding] = found(using("tavily"))
    assert (finding.text, "Tavily's excerpt" in finding.why) == (f"In short: {ANSWER}", True)
    assert ("/closed" in web.heard, inner.calls) == (False, [])


def test_nothing_that_brave_wrote_is_stored(using, site, web, monkeypatch):
    reply = results("brave", f"{web.url}/closed", f"{web.url}/good")
    site.routes[PATHS["brave"]], saved, save = Reply(200, reply, {"ETag": '"1"'}), [], WebCache.save
    monkeypatch.setattr(WebCache, "save", lambda *given: (saved.append(given[2]), save(*given)))
    [finding] = found(using("brave"))
    assert (len(saved), "In short" in str([finding, saved]), "engine's" in str(finding)) == (1, False, False)


def test_two_links_to_one_page_are_one_finding_and_only_the_best_few_are_kept(using, site, web):
    web.routes |= {f"/{number}": web.routes["/good"] for number in range(6)}
    web.routes["/old"] = Reply(301, b"", {"Location": "/0"})
    site.routes["/search"] = results("searxng", *(f"{web.url}/{name}" for name in ("old", *range(6))))
    assert [each.url for each in found(using("searxng"))] == [f"{web.url}/{it}" for it in range(5)]


@pytest.mark.parametrize(
    ("name", "reply", "said"),
    [
        ("tavily", Reply(401, {"detail": {"error": f"Bad key {KEY}"}}), "wherewasi keys set tavily"),
        ("tavily", Reply(432, {"detail": {"error": "Over"}}), "plan's limit"),
        ("tavily", Reply(429, b"", {"Retry-After": 600}), "limiting requests"),
        ("tavily", Reply(500), "HTTP 500"),
        ("tavily", ["odd"], "no search results"),
        ("brave", Reply(422, {"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}), "wherewasi keys set brave"),
        ("searxng", Reply(429, b"Too Many Requests"), "`server.limiter`"),
        ("searxng", Reply(403), "Add `json` to `search.formats`"),
        ("searxng", {"results": [], "unresponsive_engines": [["bing", "timeout"]]}, "(bing: timeout)"),
        ("searxng", b"<html>A login page</html>", "not JSON"),
    ],
)
def test_an_engines_failure_has_its_cause_and_no_other_is_asked(using, site, name, reply, said):
    site.routes[PATHS[name]], team = reply, using(name)
    detail = failure(team)
    assert (said in detail, KEY in detail, len(site.calls)) == (True, False, 1)
    assert team.card().coverage.band == "sparse"


def test_a_pause_that_brave_asks_for_outlasts_the_run(using, site):
    limits = {"X-RateLimit-Remaining": "1, 0", "X-RateLimit-Reset": "1, 9000"}
    site.routes[PATHS["brave"]], team = Reply(200, {"type": "search"}, limits), using("brave")
    assert (found(team), "limiting requests" in failure(team), len(site.calls)) == ([], True, 1)


def test_one_silent_engine_of_several_is_no_failure(using, site, web):
    silent = {"unresponsive_engines": [["bing", "timeout"]]}
    site.routes["/search"] = results("searxng", f"{web.url}/good") | silent
    assert [each.text for each in found(using("searxng"))] == [ANSWER]


def test_it_fails_if_no_page_can_be_reached(using, site, web):
    site.routes[PATHS["brave"]], web.routes["/good"] = results("brave", f"{web.url}/good"), Reply(500)
    assert "None of the pages" in failure(using("brave"))


def test_without_a_key_answers_and_issues_are_found_and_credited(keyless, site, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", KEY)
    team = keyless()
    planned = [step.sends.split("”")[0][1:] for step in team.plan("web").steps[:2]]
    answer, issue = sorted(found(team), key=lambda each: each.url, reverse=True)
    assert (answer.title, answer.text, answer.at) == ("Why don't stale tokens leave the cache?", ANSWER, 17e8)
    assert answer.why.startswith("Accepted answer by Zoë on Stack Overflow, CC BY-SA 4.0.")
    assert issue.text == "Stale tokens survive."
    assert issue.why.startswith("A closed issue in o/r on GitHub, with 2 comments.")
    sent = {call.path: call.query.get("q") for call in site.calls}
    assert sent == {QUESTIONS: planned[0], ISSUES: planned[1], ANSWERS: None}
    assert (planned, KEY in site.heard) == ([KEYWORDS, f"{KEYWORDS} is:issue"], False)


@pytest.mark.parametrize(
    ("dead", "reply", "left"), [(QUESTIONS, Reply(500), 1), (ANSWERS, Reply(500), 2), (ISSUES, Reply(422), 1)]
)
def test_one_dead_service_keeps_what_the_other_found(keyless, site, dead, reply, left):
    site.routes[dead] = reply
    assert len(found(keyless(), "failed")) == left


@pytest.mark.parametrize("how", ["backoff", "quota", "throttle"])
def test_stack_exchange_is_left_alone_for_as_long_as_it_asks(keyless, site, clock, how):
    usual, team = site.routes[QUESTIONS], keyless()
    message = "too many requests from this IP, more requests available in 3000 seconds"
    site.routes[QUESTIONS] = {
        "backoff": usual | {"backoff": 3000},
        "quota": usual | {"quota_remaining": 0},
        "throttle": Reply(
            400, {"error_id": 502, "error_name": "throttle_violation", "error_message": message}
        ),
    }[how]
    assert outcome(team.explore(), "web").status == ("failed" if how == "throttle" else "ok")
    site.routes[QUESTIONS] = usual
    site.calls.clear()
    clock.advance(2000)
    assert ("limiting requests" in failure(team), QUESTIONS in site.heard) == (True, False)
    clock.advance(2000)
    assert len(found(team)) == 2


def test_a_chat_models_queries_are_cleaned_too(using, site, web, model_server):
    model_server.chat_reply = "1. expired jwt in auth/token.py `load_user` lingers\n2. getUser()"
    team = using("searxng", more=f'[chat]\nprovider = "openai"\nmodel = "m"\nurl = "{model_server.url}"')
    site.routes["/search"] = results("searxng", f"{web.url}/good")
    assert "rewordings" in team.plan("web").steps[-1].sends
    assert len(found(team)) == 1
    assert [call.query["q"] for call in site.calls] == [QUERY, "expired jwt in lingers"]
    assert model_server.requests[0].body["messages"][-1]["content"] == QUERY
    assert [call.path for call in web.calls].count("/good") == 1


def test_a_pause_after_the_users_own_query_is_no_failure(keyless, site, model_server):
    model_server.chat_reply = "expired jwt lingers"
    site.routes[QUESTIONS] |= {"backoff": 60}
    team = keyless(more=f'[chat]\nprovider = "openai"\nmodel = "m"\nurl = "{model_server.url}"')
    assert (len(found(team)), site.heard.count(QUESTIONS)) == (2, 1)
