"""The cost of saying what moved over many commits, and of an explore beside its slowest source."""

import os
import random
import subprocess
import time
from functools import partial
from unittest.mock import patch

from tests.benchmarks.figures import Figure, median_milliseconds
from tests.support import forges
from tests.support.disk import numbered_lines
from tests.support.sites import Site
from tests.support.teams import FILE, Team, edited
from tests.support.users import User
from wherewasi.card.evidence import gather_evidence
from wherewasi.card.inspect_branch import inspect_branch
from wherewasi.config.settings import SOURCES
from wherewasi.engine import Engine
from wherewasi.projects.from_folder import locate
from wherewasi.system.home import Home

COMMITS = 1_000
SERVICE_SECONDS = 0.2
NAMES = [f"pkg{n // 100}/mod{n // 10}/file{n}.py" for n in range(2_000)]


def measure(folder):
    with Engine(Home.at(folder / "home")) as engine:
        yield _away(User(engine), folder / "away")
        with Site(delay=SERVICE_SECONDS) as site:
            yield _side_by_side(User(engine), folder / "sources", site)


def _away(me, folder):
    """The user has a commit and uncommitted work. A conflict and a new dependency version are waiting."""
    files = {name: name + numbered_lines(100) for name in NAMES} | {"requirements.txt": "jwtlib==2.8.0\n"}
    team = Team.start(me, folder, files).configure("git")
    team.mine.commit("My work", dict.fromkeys(NAMES[::200], "mine\n"))
    team.mine.write({FILE: edited(4, "mine too")})
    time.sleep(1.1)  # git reads again every file that is no older than its index
    team.mine.git("status")
    before = team.leave().origin.git("rev-parse", "HEAD")
    subprocess.run(["git", "fast-import", "--quiet"], cwd=team.origin.path, input=_history(files), check=True)
    team.mine.git("fetch", "--quiet")
    found, store = locate(me.engine, team.mine.path), me.engine.store
    with store.reading() as connection:
        evidence = gather_evidence(connection, found.place, 0, me.engine.now())

    def ours():
        seen = inspect_branch(store, found, evidence, me.engine.now())
        kinds = {each.kind for each in (*seen.conflicts.conflicts, *seen.news.changes)}
        assert kinds == {"commit", "conflict", "dependency"}

    def plain_git():
        team.mine.git("log", "--name-status", f"{before}..origin/main")
        team.mine.git("merge-tree", "--write-tree", "HEAD", "origin/main", check=False)

    taken, gits = median_milliseconds(15, ours, plain_git)
    return Figure("While you were away, 1,000 commits", taken, "ms", gits, "git log and merge-tree", 3)


def _side_by_side(me, folder, site):
    """Every source has something to find. Each is also run alone, through the same pipeline."""
    team = Team.start(me, folder, {"requirements.txt": "jwtlib==2.8.0\n"})
    team.mine.git("remote", "add", "hub", forges.HUB)
    team.mine.git("config", "remote.pushDefault", "hub")
    team.leave(f"stale tokens survive cache eviction, see {site.url}/guide")
    team.they_commit("Bump", {"requirements.txt": "jwtlib==2.10.0\n", FILE: edited(30, "theirs")})
    site.routes = _services(site.url)
    endpoints = dict.fromkeys(("github", "osv", "deps_dev", "searxng"), site.url)

    def run(*sources):
        team.configure(*sources, more="web_consent = true", **endpoints)
        explored = team.explore()
        assert {each.source for each in explored.findings} == set(sources), explored.outcomes

    # Names count as private under a mirror, and then no service would be asked.
    with patch.dict(os.environ, {"HOME": str(folder), "GIT_ALLOW_PROTOCOL": "file"}):
        for name in [
            each for each in os.environ if each.startswith(("PIP_", "UV_", "XDG_", "GH_", "GITHUB_"))
        ]:
            del os.environ[name]
        together, *alone = median_milliseconds(
            7, partial(run, *SOURCES), *(partial(run, each) for each in SOURCES)
        )
    slowest = SOURCES[alone.index(max(alone))]
    return Figure("Explore with five sources", together, "ms", max(alone), f"{slowest} alone", 1.5)


def _services(url):
    page = b"<title>Caching</title><main><p>Stale tokens survive in the cache until eviction runs.</p></main>"
    home = {"projectKey": {"id": "github.com/o/jwt"}, "relationType": "SOURCE_REPO"}
    pulls = "/repos/acme/shop/pulls"
    return {
        "/v1/querybatch": lambda call: {
            "results": [{"vulns": [{"id": "A-1"}]} for _ in call.body["queries"]]
        },
        "/v1/vulns/A-1": {"summary": "Signatures are not checked"},
        "/v3/systems/pypi/packages/jwtlib/versions/2.10.0": {"relatedProjects": [home]},
        "/repos/o/jwt/releases": [{"tag_name": "v2.10.0", "body": "- Remove " + "the old cache " * 20}],
        pulls: [forges.pull(updated_at=forges.hours(-1))],
        f"{pulls}/7": forges.pull(updated_at=forges.hours(-1)),
        f"/repos/acme/shop/commits/{forges.SHA}/check-runs": {"total_count": 0, "check_runs": []},
        f"/repos/acme/shop/commits/{forges.SHA}/status": {"state": "pending", "statuses": []},
        "/repos/acme/shop/issues": [],
        "/search": {"results": [{"url": f"{url}/result/{n}", "title": "", "content": ""} for n in range(5)]},
        "/guide": page,
        **{f"/result/{n}": page for n in range(5)},
    }


def _history(files):
    chance, stream = random.Random(1), []
    for number in range(COMMITS):
        edits = {name: f"{files[name]}edit {number}\n" for name in chance.sample(NAMES, 3)}
        if number == COMMITS // 2:
            edits |= {FILE: edited(4, "theirs"), "requirements.txt": "jwtlib==2.10.0\n"}
        stream.append(f"commit refs/heads/main\ncommitter Mate <mate@example.com> {int(time.time())} +0000\n")
        stream.append(f"data <<END\nChange {number}\nEND\n" + "from refs/heads/main^0\n" * (number == 0))
        stream += [f"M 644 inline {name}\ndata <<END\n{text}END\n" for name, text in edits.items()]
    return "".join(stream).encode()
