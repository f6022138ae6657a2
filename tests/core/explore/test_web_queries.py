"""What may leave the machine in a query. Only plans are made here, and they send nothing."""

import json

import pytest

from tests.support.teams import Team
from wherewasi.explore.web_search import queries
from wherewasi.explore.web_search.private_names import Names

LOCK = {
    "lockfileVersion": 3,
    "packages": {
        "": {"dependencies": {"@acme/vault": "1", "socket-io2": "1"}},
        "node_modules/@acme/vault": {"version": "1.0.0"},
        "node_modules/socket-io2": {"version": "1.0.0"},
    },
}
NPM = {"web/package-lock.json": json.dumps(LOCK), ".npmrc": "@acme:registry=https://packages.acme.example\n"}


@pytest.mark.parametrize(
    "private",
    [
        "`if user is admin`",
        "```py\nreturn salary\n```",
        "auth/token.py:42",
        "token.py",
        r"C:\Users\ann\notes",
        '"/home/ann/Big Merger Plan/a"',
        "~/work",
        "https://wiki.corp.example/page?id=1",
        "ann@corp.example",
        "@ann",
        "db.corp.internal",
        "db01",
        "db-prod-3",
        "buildbox:5432",
        "10.0.3.7",
        "fd00::1",
        "9fceb02",
        "deadbeef",
        "4111111111111111",
        "PAY-1234",
        "#482",
        "ghp_" + "a1B2" * 9,
        "[masked]",
        "password=hunter2",
        "getUserById",
        "InvoiceLedger",
        "MAX_SEATS",
        "self.ledger",
        "charge(user, the amount)",
        "rows[first row]",
        "salary = base * bonus",
        "{ seats: ten }",
        "from billing import ledger",
        "'customer'",
        "$HOME",
        "\n+    return salary\n-    return wage\n",
        "site:corp.example",
        "!bang",
    ],
)
def test_what_is_not_a_public_word_is_left_out(private):
    assert queries.clean(f"stale cache {private} after restart", Names()) == "stale cache after restart"


@pytest.mark.parametrize(
    "rest",
    ["`never closed", "SELECT name FROM staff", "diff --git a/a b/a -old +new words", "@@ -1 +1 @@ words"],
)
def test_code_with_no_end_takes_the_rest(rest):
    assert queries.clean(f"stale cache {rest}", Names()) == "stale cache"


@pytest.mark.parametrize(
    ("note", "query"),
    [
        ("`KeyError` after Python 3.12?", "KeyError after Python 3.12"),
        ("java.lang.NullPointerException: in OAuth2", "NullPointerException in OAuth2"),
        ('"connection reset by peer" (ECONNRESET), HTTP 502', "connection reset by peer ECONNRESET HTTP 502"),
        ("PostgreSQL doesn't re-use UTF-8 in C++, E0502", "PostgreSQL doesn't re-use UTF-8 in C++ E0502"),
        ("httpx.ReadTimeout with `httpx`, not vault.SealedError", "httpx ReadTimeout with httpx not"),
        ("缓存getUser失效，Redis超时", "缓存 失效 Redis 超时"),
        ("Größe кэша नहीं", "Größe кэша नहीं"),
    ],
)
def test_public_words_stay(note, query):
    assert queries.clean(note, Names(frozenset({"vault"}), frozenset({"httpx"}))) == query


def test_a_query_fits_every_engine():
    query = queries.clean("intermittent authentication " * 60, Names())
    assert (150 < len(query) <= 200, query.endswith(("intermittent", "authentication"))) == (True, True)


def test_keywords_are_few_and_hold_no_operator():
    note = "maybe the retry loop OR NOT swallows TimeoutError when a connection pool is exhausted by load"
    assert queries.keywords(note) == "retry loop swallows TimeoutError connection exhausted"


@pytest.fixture
def team(me, tmp_path, site, no_registry_settings):
    return Team.start(me, tmp_path).configure("git", "web", searxng=site.url)


def query(team, topic=None):
    return team.plan("web", topic).steps[0].sends.strip("“”")


@pytest.mark.parametrize("where", ["here", "upstream"])
def test_a_private_package_is_left_out_however_it_is_spelled(team, where):
    team.leave()
    team.they_commit("Add", NPM) if where == "upstream" else team.mine.write(NPM)
    topic = "socket-io2 hangs @acme/vault Vault's acme-vault `vault` AcmeVaultError acme vault often"
    assert query(team, topic) == "socket-io2 hangs often"


@pytest.mark.parametrize(
    "files",
    [
        {"requirements.txt": "--index-url https://packages.acme.example\nledger_core==1.0\n"},
        {"requirements.txt": "<<<<<<< ours\nledger-core==1.0\n=======\n>>>>>>> theirs\n"},
        {"pyproject.toml": '[project]\ndependencies = ["ledger-core"]\n'},
    ],
    ids=["a private index", "an unreadable lockfile", "no lockfile"],
)
def test_in_doubt_a_package_is_private(team, files):
    team.mine.write(files)
    assert query(team, "ledger-core and Ledger Core deadlock") == "and deadlock"


def test_a_package_that_is_on_its_way_in_a_manifest_is_private(team):
    team.leave().they_commit("Add", {"package.json": '{"dependencies": {"@acme/vault": "1"}}'})
    assert query(team, "vault hangs after restart") == "hangs after restart"


def test_the_projects_own_names_are_left_out(team):
    team.mine.git("remote", "add", "hub", "git@git.initech.example:payments/tps-reports.git")
    team.mine.write({"errors.py": "class SeatLimitError(ValueError): ...\nraise KeyError\n"})
    topic = "Initech payments tps-reports git SeatLimitError wraps KeyError"
    assert query(team, topic) == "git wraps KeyError"


@pytest.mark.parametrize(
    ("note", "cause"),
    [(None, "no hypothesis"), ("`charge()` in auth/token.py is still broken", "too little")],
)
def test_with_nothing_to_search_for_it_is_skipped_with_advice(team, note, cause):
    skipped = team.leave(note).plan("web").skipped
    assert (cause in skipped, "wherewasi explore TOPIC" in skipped) == (True, True)
