"""Whose release notes are whose, in a repository of many packages."""

import base64
import threading
from contextlib import closing

import pytest
from packaging.version import Version

from tests.support.model_servers import Reply
from wherewasi.explore.packages import advisories
from wherewasi.explore.packages.releases import SourceRepository, read_notes
from wherewasi.model import limits
from wherewasi.model.upstream_changes import DependencyChange
from wherewasi.net.fetcher import Endpoint, Fetcher
from wherewasi.store.web_cache import WebCache

API = "/repos/o/kit"
CHANGELOG = "## 1.1.0\n- From the changelog\n"


@pytest.fixture
def fetcher(engine):
    with closing(Fetcher(WebCache(engine.store, engine.now), [], threading.Event(), False)) as made:
        yield made


@pytest.fixture
def notes(fetcher, site):
    def notes(name, *tags, forge="github"):
        site.routes[f"{API}/releases"] = [{"tag_name": tag, "body": f"- {tag}"} for tag in tags]
        home = SourceRepository(f"{forge}.com", "o/kit", None)
        found = read_notes(fetcher, Endpoint(forge, site.url), home, name, Version("1.0"), Version("1.1"))
        return [each.text for each in found.items] if found else []

    return notes


@pytest.mark.parametrize(
    ("name", "own", "other"),
    [
        ("kit-core", "kit-core==1.1.0", "kit==1.1.0"),
        ("kit-core", "kit_core-v1.1.0", "v1.1.0"),
        ("kit", "v1.1.0", "create-kit@1.1.0"),
        ("kit", "kit@1.1.0", "@other/kit@1.1.0"),
        ("@kit/parser", "parser@1.1.0", "css-parser@1.1.0"),
        ("@kit/parser", "@kit/parser@1.1.0", "@kit/parse@1.1.0"),
        ("git.example/o/kit/sdk/core/v2", "sdk/core/v1.1.0", "sdk/score/v1.1.0"),
        ("org.kit:kit-api", "r1.1.0", "kit-web-1.1.0"),
        ("h2", "h2-1.1.0", "h3-1.1.0"),
        ("pykit", "release/1.1.0", "docs-1.1.0"),
    ],
)
def test_a_tag_must_name_the_whole_package(notes, name, own, other):
    assert notes(name, other, own) == [own]


def test_the_main_packages_numbers_are_not_a_smaller_ones(notes):
    assert notes("kit-glob", "v1.0.5") == []


def test_the_changelog_in_the_packages_folder_wins_over_the_repositorys_releases(notes, site):
    file = {"content": base64.b64encode(CHANGELOG.encode()).decode()}
    root = [{"name": "packages", "type": "dir"}, {"name": "CHANGELOG.md", "type": "file"}]
    site.routes |= {
        f"{API}/contents": root,
        f"{API}/contents/packages/parser": root[1:],
        f"{API}/contents/packages/parser/CHANGELOG.md": file,
        "/projects/o%2Fkit/repository/tree": lambda call: root[1:] if call.query.get("path") else root,
        "/projects/o%2Fkit/repository/files/packages%2Fparser%2FCHANGELOG.md": file,
    }
    assert notes("@kit/parser", "v1.1.0") == notes("@kit/parser", forge="gitlab") == ["From the changelog"]


def test_a_changelog_too_large_for_json_is_read_raw(notes, site):
    site.routes[f"{API}/contents"] = [{"name": "CHANGELOG.md", "type": "file"}]
    site.routes[f"{API}/contents/CHANGELOG.md"] = lambda call: (
        Reply(200, CHANGELOG.encode()) if "raw" in call.headers.get("accept", "") else {"encoding": "none"}
    )
    assert notes("kit") == ["From the changelog"]


def test_a_batch_of_advisories_may_take_longer_than_other_requests(fetcher, site, monkeypatch):
    monkeypatch.setattr(limits, "REQUEST_SECONDS", 0.01)
    site.delay, site.routes["/v1/querybatch"] = 0.1, {"results": [{}]}
    change = DependencyChange("npm", "kit", None, "1.0.0", True, "yarn.lock")
    assert (list(advisories.find(fetcher, Endpoint("osv", site.url), [change], "")), len(site.calls)) == (
        [],
        1,
    )
