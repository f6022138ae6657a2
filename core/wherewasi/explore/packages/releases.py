"""A package's release notes: deps.dev names its repository, and that has releases or a changelog."""

import base64
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote

from packaging.version import Version

from wherewasi.explore.packages import changelogs
from wherewasi.explore.packages.changelogs import ChangelogEntry
from wherewasi.forges.hosts import GITHUB
from wherewasi.lockfiles.compare import text_of
from wherewasi.model.errors import NotFoundError
from wherewasi.model.times import moment_or_none
from wherewasi.model.upstream_changes import DependencyChange
from wherewasi.net.fetcher import Endpoint, Fetcher

_SYSTEMS = {"PyPI": "pypi", "npm": "npm", "crates.io": "cargo", "Go": "go"}
_REPOSITORY = re.compile(
    r"(github\.com)[/:]([\w.-]+/[\w.-]+)|(gitlab\.com)[/:]((?:[\w.][\w.-]*/?){2,8})", re.I
)
_CHANGELOG = re.compile(
    r"(?:change_?log|changes|history|news|release[-_]?notes|releases)(?:\.(?:md|rst|txt))?", re.I
)
# Fewer than this, and the releases probably just point at a changelog.
_ENOUGH_CHARS = 200
_TAG_CHARS = 255


@dataclass(frozen=True)
class SourceRepository:
    host: str
    path: str
    published: float | None


@dataclass(frozen=True)
class Notes:
    items: list[ChangelogEntry]
    url: str


def version_path(change: DependencyChange) -> str:
    name, version = (quote(each, safe="") for each in (change.name, (change.new or "").split(", ")[-1]))
    return f"/v3/systems/{_SYSTEMS[change.ecosystem]}/packages/{name}/versions/{version}"


def find_home(fetcher: Fetcher, deps_dev: Endpoint, change: DependencyChange) -> SourceRepository | None:
    try:
        reply = fetcher.get(deps_dev, version_path(change))
    except NotFoundError:
        return None
    related = [
        (it.get("relationType"), it.get("projectKey", {}).get("id", ""))
        for it in reply.get("relatedProjects") or ()
    ]
    linked = [(it.get("label"), it.get("url", "")) for it in reply.get("links") or ()]
    for _, address in sorted([*related, *linked], key=lambda each: each[0] != "SOURCE_REPO"):
        if found := _REPOSITORY.search(address):
            path = (found[2] or found[4]).rstrip("/").removesuffix(".git")
            if ".." not in path.split("/"):
                return SourceRepository(
                    (found[1] or found[3]).lower(), path, moment_or_none(reply.get("publishedAt"))
                )
    return None


def read_notes(
    fetcher: Fetcher, forge: Endpoint, home: SourceRepository, name: str, old: Version, new: Version
) -> Notes | None:
    base = f"/repos/{home.path}" if forge.name == GITHUB else f"/projects/{quote(home.path, safe='')}"
    site = f"https://{home.host}/{home.path}{'' if forge.name == GITHUB else '/-'}"
    found = None
    with suppress(NotFoundError):
        items = changelogs.between(_releases(fetcher, forge, base, name, min(old, new)), old, new)
        found = Notes(items, f"{site}/releases") if items else None
    if not found or sum(len(each.text) for each in found.items) < _ENOUGH_CHARS:
        with suppress(NotFoundError):
            for file, text in _changelog(fetcher, forge, base):
                items = changelogs.between(changelogs.sections(text), old, new)
                if len(items) > len(found.items if found else ()):
                    found = Notes(items, f"{site}/blob/HEAD/{quote(file)}")
    return found


def _releases(
    fetcher: Fetcher, forge: Endpoint, base: str, name: str, lowest: Version
) -> Iterator[tuple[Version, str]]:
    short_name = name.lower().rpartition("/")[2]
    for page in fetcher.pages(forge, f"{base}/releases", {"per_page": 100}):
        versions = []
        for release in page:
            tag = release.get("tag_name") or ""
            # In a repository of many packages, a tag says whose it is.
            owner = re.sub(r"(?:release|version|rel)?[-_@/ ]*v?\d+[._]\d.*", "", tag[:_TAG_CHARS].lower())
            if (
                not release.get("draft")
                and (not owner or owner.endswith(short_name))
                and (version := changelogs.version_in(tag))
            ):
                versions.append(version)
                yield version, release.get("body") or release.get("description") or ""
        # They come by date, and a backport can be the newest, so only a page's end says to stop.
        if versions and versions[-1] <= lowest:
            return


def _changelog(fetcher: Fetcher, forge: Endpoint, base: str) -> Iterator[tuple[str, str]]:
    is_github = forge.name == GITHUB
    listed = (
        fetcher.get(forge, f"{base}/contents")
        if is_github
        else fetcher.get(forge, f"{base}/repository/tree", {"per_page": 100})
    )
    names = sorted(
        it["name"] for it in listed if it.get("type") in ("file", "blob") and _CHANGELOG.fullmatch(it["name"])
    )
    for name in names[:1]:
        path, query = (
            (f"{base}/contents/{name}", None)
            if is_github
            else (f"{base}/repository/files/{name}", {"ref": "HEAD"})
        )
        yield name, text_of(base64.b64decode(fetcher.get(forge, path, query).get("content") or ""))
