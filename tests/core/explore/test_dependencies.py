import base64

import pytest
from packaging.version import Version

from tests.support.model_servers import Reply
from tests.support.teams import Team, outcome
from wherewasi.explore.packages import changelogs

VERSION_PATH = "/v3/systems/pypi/packages/jwtlib/versions/2.10.0"
ADVISORY = {
    "summary": "Signatures are not checked",
    "details": "With `none`, any token passes.\n\n### Remediation",
    "aliases": ["PYSEC-1"],
    "published": "2024-05-20T20:15:00Z",
    "database_specific": {"severity": "HIGH"},
    "affected": [
        {
            "package": {"name": "jwtlib"},
            "ranges": [
                {"type": "GIT", "events": [{"fixed": "9fceb02"}]},
                {
                    "type": "ECOSYSTEM",
                    "events": [{"fixed": "1.9.9"}, {"introduced": "2"}, {"fixed": "2.10.1"}],
                },
            ],
        }
    ],
}


def release(tag, body, **more):
    return {"tag_name": tag, "body": body, "draft": False, **more}


@pytest.fixture
def bumped(me, tmp_path, site, no_registry_settings):
    team = Team.start(me, tmp_path, {"requirements.txt": "jwtlib==2.8.0\n"})
    team.configure("git", "dependencies", osv=site.url, deps_dev=site.url, github=site.url, gitlab=site.url)
    team.leave().they_commit("Bump", {"requirements.txt": "jwtlib==2.10.0\n"}, fetch=False)
    site.routes["/v1/querybatch"] = lambda call: {"results": [{} for _ in call.body["queries"]]}
    site.routes[VERSION_PATH] = {
        "relatedProjects": [{"projectKey": {"id": "github.com/o/jwt"}, "relationType": "SOURCE_REPO"}]
    }
    return team


def found(team):
    explored = team.explore()
    assert outcome(explored, "dependencies").status == "ok", explored.outcomes
    return [each for each in explored.findings if each.source == "dependencies"]


def test_among_many_advisories_the_gravest_are_listed_and_the_rest_counted(bumped, site):
    names = [f"GHSA-{number}" for number in range(36)]
    site.routes["/v1/querybatch"] = {"results": [{"vulns": [{"id": it} for it in names]}, {}]}
    for name in names:
        grade = "CRITICAL" if name == names[-1] else "LOW"
        site.routes[f"/v1/vulns/{name}"] = {"summary": "Bad", "database_specific": {"severity": grade}}
    findings = found(bumped)
    assert findings[0].title == "GHSA-35 in jwtlib (critical): Bad"
    assert "29 more advisories" in [each.title for each in findings]
    assert all(f"{name} in jwtlib" in str(findings) for name in names)


def test_the_notes_that_name_what_my_files_use_come_first(bumped, site):
    bumped.mine.write(
        {"auth/check.py": "import jwtlib\n\n# Check the leeway.\njwtlib.decode_claims(token)\n"}
    )
    notes = "- Remove `old_api`\n- `leeway` is in seconds\n- `jwtlib.decode_claims()` raises `ValueError`"
    site.routes["/repos/o/jwt/releases"] = [release("v2.10.0", notes)]
    [finding] = found(bumped)
    assert finding.text.split("\n")[0] == "2.10.0: `jwtlib.decode_claims()` raises `ValueError`"
    assert finding.why == "Its notes name decode_claims, which auth/check.py uses."


def test_tooling_is_one_group_and_its_notes_are_not_asked_for(me, tmp_path, site, no_registry_settings):
    def pins(version):
        return {"requirements-dev.txt": "".join(f"tool{number}=={version}\n" for number in range(6))}

    team = Team.start(me, tmp_path, pins("1.0"))
    team.configure("git", "dependencies", osv=site.url, deps_dev=site.url, github=site.url)
    team.leave().they_commit("Bump", pins("2.0"))
    assert team.card().moved.the_rest(4)[0] == "6 tooling updates"
    site.routes["/v1/querybatch"] = lambda call: {"results": [{} for _ in call.body["queries"]]}
    [group] = found(team)
    assert (group.title, group.text.count("1.0 → 2.0")) == ("6 tooling updates", 6)
    assert {call.path for call in site.calls} == {"/v1/querybatch"}


def test_the_releases_between_two_versions_are_read_with_what_breaks_first(bumped, site):
    pages = {
        "1": [
            release("v3.0.0", "- Remove everything"),
            release("other-pkg@2.9.5", "- Not ours"),
            release("v2.10.0", "## Added\n* A faster [parser](https://x.example), which " + "goes on " * 30),
            release("v2.9.1", None),
        ],
        "2": [
            release("jwtlib-2.9.0", "### Breaking changes\n- `verify` is on by default"),
            release("v2.8.0", "- Drop it"),
        ],
    }
    link = {"Link": f'<{site.url}/repos/o/jwt/releases?page=2>; rel="next"'}
    site.routes["/repos/o/jwt/releases"] = lambda call: Reply(200, pages[call.query.get("page", "1")], link)
    [finding] = found(bumped)
    assert (finding.title, finding.url) == (
        "jwtlib 2.8.0 → 2.10.0: 1 breaking change",
        "https://github.com/o/jwt/releases",
    )
    first, second = finding.text.split("\n")
    assert (first, second[:31]) == (
        "2.9.0, breaking: `verify` is on by default",
        "2.10.0: A faster parser, which ",
    )


@pytest.mark.parametrize("host", ["github.com", "gitlab.com"])
def test_without_releases_the_changelog_is_read(bumped, site, host):
    text = "Version 2.10.0\n--------------\n\n-   Drop support for Python 3.8. :pr:`12`\n\n"
    text += "Version 2.8.0\n-----\n- Old\n"
    file, listing = (
        {"content": base64.b64encode(text.encode()).decode()},
        [{"name": "CHANGES.rst", "type": "file"}],
    )
    site.routes |= {
        VERSION_PATH: {"links": [{"label": "SOURCE_REPO", "url": f"git+https://{host}/o/jwt.git"}]},
        "/repos/o/jwt/contents": listing,
        "/repos/o/jwt/contents/CHANGES.rst": file,
        "/api/v4/projects/o%2Fjwt/repository/tree": listing,
        "/api/v4/projects/o%2Fjwt/repository/files/CHANGES.rst": file,
    }
    [finding] = found(bumped)
    assert finding.text == "2.10.0, breaking: Drop support for Python 3.8. #12"
    assert finding.url.startswith(f"https://{host}/o/jwt/")


def test_advisories_are_paged_merged_by_alias_and_told_from_those_that_the_update_fixes(bumped, site):
    def answer(query):
        if query["version"] == "2.8.0":
            return {"vulns": [{"id": "GHSA-old"}, {"id": "GHSA-a"}]}
        if "page_token" in query:
            return {"vulns": [{"id": "GHSA-a"}, {"id": "GHSA-gone"}]}
        return {"vulns": [{"id": "PYSEC-1"}], "next_page_token": "t"}

    site.routes |= {
        "/v1/querybatch": lambda call: {"results": list(map(answer, call.body["queries"]))},
        "/v1/vulns/GHSA-a": ADVISORY,
        "/v1/vulns/PYSEC-1": {"aliases": ["GHSA-a"], "details": "The same"},
        "/v1/vulns/GHSA-gone": {"withdrawn": "2024-06-01T00:00:00Z"},
        "/v1/vulns/GHSA-old": {"details": "An old hole"},
    }
    applies, _bump, fixed = found(bumped)
    assert applies.title == "GHSA-a in jwtlib (high): Signatures are not checked"
    assert (applies.text, applies.why.endswith("Fixed in 2.10.1.")) == (
        "With `none`, any token passes.",
        True,
    )
    assert (fixed.title, "The update to 2.10.0" in fixed.why) == ("GHSA-old in jwtlib: An old hole", True)


@pytest.mark.parametrize("dead", ["/v1/querybatch", VERSION_PATH, "/repos/o/jwt/releases"])
def test_one_dead_service_fails_the_source_and_keeps_what_is_known(bumped, site, dead):
    site.routes[dead] = Reply(500)
    explored = bumped.explore()
    assert (outcome(explored, "dependencies").status, outcome(explored, "git").status) == ("failed", "ok")
    assert [each.title for each in explored.findings] == ["jwtlib 2.8.0 → 2.10.0"]
    assert explored.card.coverage.band == "sparse"


@pytest.mark.parametrize("committed", [True, False])
def test_a_private_name_is_reported_here_and_sent_nowhere(bumped, site, committed):
    lock = '{"lockfileVersion": 3, "packages": {"": {"dependencies": {"@acme/vault": "1", "leftpad": "1"}},'
    lock += '"node_modules/@acme/vault": {"version": "1.0.0"}, "node_modules/leftpad": {"version": "1.0.0"}}}'
    settings = {".npmrc": "@acme:registry=https://packages.acme.example\n"}
    bumped.they_commit("Add", {"package-lock.json": lock, **(settings if committed else {})})
    bumped.mine.write({} if committed else settings)
    sent = [step.sends for step in bumped.plan("dependencies").steps if step.to]
    assert (site.calls, "leftpad 1.0.0" in sent[0], "vault" in str(sent)) == ([], True, False)
    assert "@acme/vault 1.0.0 was added" in [each.title for each in found(bumped)]
    assert ("leftpad" in site.heard, "vault" in site.heard) == (True, False)


@pytest.mark.parametrize(
    "heading",
    [
        "## {} (6th December, 2024)",
        "## [{}] - 2024-01-01",
        "# v{}",
        "{} / 2025-03-26\n=====",
        "Version {}\n-----",
    ],
)
def test_a_changelog_is_split_at_its_versions(heading):
    text = "\n\n".join(
        f"{heading.format(it)}\n\n* In {it},\n  continued\n\n### Upgrading from 0.1"
        for it in ("1.10.0", "1.9.0", "1.2.0")
    )
    items = changelogs.between(changelogs.sections(text), Version("1.2.0"), Version("1.10.0"))
    assert [each.text for each in items] == ["In 1.10.0, continued", "In 1.9.0, continued"]


@pytest.mark.parametrize(
    ("line", "breaks"),
    [
        ("- feat(api)!: rename the client", True),
        ("- The `proxies` argument has now been removed.", True),
        ("- Removed Node.js 18 support.", True),
        ("### Removed\n- `old()`", True),
        ("- No breaking changes", False),
        ("- Fixed a crash when a listener is added twice", False),
    ],
)
def test_what_counts_as_breaking(line, breaks):
    [item] = changelogs.between([(Version("2.0"), line)], Version("1.0"), Version("2.0"))
    assert item.breaking == breaks


def test_a_package_known_only_from_a_manifest_is_found_and_sent_nowhere(
    me, tmp_path, site, no_registry_settings
):
    def manifests(version):
        return {
            "package.json": f'{{"dependencies": {{"vault": "{version}"}}}}',
            "pyproject.toml": f'project.dependencies = ["ledger=={version}"]',
            "constraints.txt": f"tariffs=={version}",
        }

    team = Team.start(me, tmp_path, manifests("1.0.0"))
    team.configure("git", "dependencies", osv=site.url, deps_dev=site.url, github=site.url, gitlab=site.url)
    team.leave().they_commit("Bump", manifests("2.0.0"))
    titles = {each.title for each in found(team)}
    assert titles == {f"{name} 1.0.0 → 2.0.0" for name in ("vault", "ledger", "tariffs")}
    assert site.calls == []
