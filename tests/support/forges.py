"""A user whose repository is on a forge, and replies in the shapes that GitHub and GitLab document."""

import os
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import pytest

from tests.support.sites import Site
from tests.support.teams import Team, outcome
from wherewasi.model.findings import Finding

SHA = "ab12" * 10
HUB = "https://github.com/acme/shop"
LAB = "https://gitlab.com/acme/web/shop"


def hours(number: float) -> str:
    """From now, which is when the user leaves."""
    return datetime.fromtimestamp(time.time() + number * 3600, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


@dataclass
class Hosted:
    """Only the forge source runs, so that nothing is fetched from the remotes' addresses."""

    team: Team
    site: Site

    @classmethod
    def at(cls, team: Team, site: Site, address: str) -> "Hosted":
        team.mine.git("remote", "set-url", "origin", address)
        return cls(team.configure("forge", github=site.url, gitlab=site.url), site)

    def git(self, *arguments: str) -> str:
        return self.team.mine.git(*arguments)

    def push(self, name: str = "fix", remote: str = "origin") -> "Hosted":
        """Leaves what `git push -u` would."""
        self.git("update-ref", f"refs/remotes/{remote}/{name}", "HEAD")
        self.git("branch", f"--set-upstream-to={remote}/{name}")
        return self

    def found(self, topic: str | None = None) -> list[Finding]:
        explored = self.team.explore(topic)
        assert outcome(explored, "forge").status == "ok", outcome(explored, "forge")
        return explored.findings

    def titles(self, topic: str | None = None) -> list[str]:
        return [each.title for each in self.found(topic)]

    def failure(self) -> tuple[str, list[str]]:
        """Its cause and remedy, and the titles of what was found all the same."""
        explored = self.team.explore()
        assert outcome(explored, "forge").status == "failed", outcome(explored, "forge")
        return outcome(explored, "forge").detail, [each.title for each in explored.findings]

    @property
    def paths(self) -> list[str]:
        return [each.path for each in self.site.calls]


def fake_gh(folder: Path, monkeypatch: pytest.MonkeyPatch, script: str) -> None:
    (program := folder / "bin/gh").parent.mkdir(exist_ok=True)
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")


def user(login):
    return login and {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}


def pull(number=7, owner="acme", branch="fix", sha=SHA, **more):
    return {
        "number": number,
        "title": "Refresh sooner",
        "body": None,
        "state": "open",
        "draft": False,
        "html_url": f"{HUB}/pull/{number}",
        "head": {"ref": branch, "sha": sha, "user": user(owner)},
        "base": {"ref": "main"},
        "updated_at": hours(1),
        "closed_at": None,
        "merged_at": None,
    } | more


def review(number, login, state, body="", at=1):
    dated = {} if state == "PENDING" else {"submitted_at": hours(at)}
    url = f"{HUB}/pull/7#pullrequestreview-{number}"
    return {"id": number, "user": user(login), "state": state, "body": body, "html_url": url} | dated


def comment(number, login, body, at=1, **more):
    url = f"{HUB}/pull/7#comment-{number}"
    dates = {"created_at": hours(at), "updated_at": hours(max(at, 1))}
    return {"id": number, "user": user(login), "body": body, "html_url": url} | dates | more


def check_run(name, conclusion, number=1, **output):
    return {
        "id": number,
        "name": name,
        "status": "completed" if conclusion else "in_progress",
        "conclusion": conclusion,
        "html_url": f"{HUB}/runs/{number}",
        "completed_at": conclusion and hours(1),
        "output": {"title": None, "summary": None, "text": None, "annotations_count": 0} | output,
    }


def issue(number, title, body=None, **more):
    return {
        "number": number,
        "title": title,
        "body": body,
        "state": "open",
        "user": None,
        "comments": 0,
        "html_url": f"{HUB}/issues/{number}",
        "created_at": hours(-100),
        "updated_at": hours(1),
        "closed_at": None,
    } | more


def merge_request(number=7, **more):
    return {
        "id": 9000 + number,
        "iid": number,
        "title": "Refresh sooner",
        "description": None,
        "state": "opened",
        "draft": False,
        "has_conflicts": False,
        "web_url": f"{LAB}/-/merge_requests/{number}",
        "source_branch": "fix",
        "target_branch": "main",
        "source_project_id": 1,
        "target_project_id": 1,
        "sha": SHA,
        "user_notes_count": 0,
        "updated_at": hours(1),
    } | more


def note(number, username, body, at=1, **more):
    author = {"username": username}
    return {"id": number, "author": author, "body": body, "system": False, "created_at": hours(at)} | more
