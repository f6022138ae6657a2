"""A package's release notes: deps.dev names its repository, and that has releases or a changelog."""

import base64
import re
from contextlib import suppress
from urllib.parse import quote

from msgspec import Struct
from msgspec.structs import replace
from packaging.version import Version

from wherewasi.explore.packages import changelogs
from wherewasi.explore.packages.changelogs import ChangelogEntry
from wherewasi.forges.hosts import GITHUB
from wherewasi.lockfiles.compare import text_of
from wherewasi.model.errors import NotFoundError
from wherewasi.model.times import moment_or_none
from wherewasi.model.upstream_changes import DependencyChange
from wherewasi.net.fetcher import Endpoint, Fetcher, checked

_SYSTEMS = {
    "PyPI": "pypi",
    "npm": "npm",
    "crates.io": "cargo",
    "Go": "go",
    "RubyGems": "rubygems",
    "Maven": "maven",
    "NuGet": "nuget",
}
_REPOSITORY = re.compile(
    r"(github\.com)[/:]([\w.-]+/[\w.-]+)|(gitlab\.com)[/:]((?:[\w.][\w.-]*/?){2,8})", re.I
)
_CHANGELOG = re.compile(
    r"(?:change_?log|changes|history|news|release[-_]?notes|releases)(?:\.(?:md|rst|txt))?", re.I
)
# Fewer than this, and the releases probably just point at a changelog.
_ENOUGH_CHARS = 200
_TAG_CHARS = 255
# What follows the package's name in a tag, such as `@1.2`, `==1.2`, `/v1.2` or `-release-1.2`.
_TAG_VERSION = re.compile(r"[-_@/= ]*(?:\b(?:release|version|rel|r)[-_/ .]*)?v?(\d+[._]\d.*)")
_PACKAGE_FOLDERS = ("packages", "crates", "libs")


class SourceRepository(Struct, frozen=True):
    host: str
    path: str
    published: float | None


class Notes(Struct, frozen=True):
    items: list[ChangelogEntry]
    url: str


def version_path(change: DependencyChange) -> str:
    name, version = (quote(each, safe="") for each in (change.name, (change.new or "").split(", ")[-1]))
    return f"/v3/systems/{_SYSTEMS[change.ecosystem]}/packages/{name}/versions/{version}"


def find_home(fetcher: Fetcher, deps_dev: Endpoint, change: DependencyChange) -> SourceRepository | None:
    if change.ecosystem not in _SYSTEMS:  # deps.dev does not know Packagist
        return None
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
    """Read the releases, and the changelog if they say little or may be another package's."""
    base = f"/repos/{home.path}" if forge.name == GITHUB else f"/projects/{quote(home.path, safe='')}"
    site = f"https://{home.host}/{home.path}{'' if forge.name == GITHUB else '/-'}"
    repository = home.path.rpartition("/")[2]
    is_namesake = _spelling(_short_name(name)) == _spelling(repository)

    def items_in(notes: list[tuple[Version, str]], is_its_own: bool) -> list[ChangelogEntry]:
        # What a repository says of other version numbers is about another of its packages.
        is_about_it = is_its_own or is_namesake or any(version == max(old, new) for version, _ in notes)
        return changelogs.between(notes, old, new) if is_about_it else []

    found, is_tagged = None, False
    with suppress(NotFoundError):
        tagged, plain = _releases(fetcher, forge, base, name, repository, min(old, new))
        is_tagged = any(version >= max(old, new) for version, _ in tagged)
        items = items_in(tagged if is_tagged and not is_namesake else tagged + plain, is_tagged)
        found = Notes(items, f"{site}/releases") if items else None
    is_certain = is_tagged or is_namesake
    is_enough = found is not None and sum(len(each.text) for each in found.items) >= _ENOUGH_CHARS
    if is_certain and is_enough:
        return found
    with suppress(NotFoundError):
        path = _changelog_path(fetcher, forge, base, name) or ""
        is_its_own = "/" in path
        if is_its_own and not is_certain:
            found = None
        if is_its_own or (path and not is_enough and (is_namesake or not is_tagged)):
            items = items_in(list(changelogs.sections(_read_file(fetcher, forge, base, path))), is_its_own)
            if len(items) > len(found.items if found else ()):
                found = Notes(items, f"{site}/blob/HEAD/{quote(path)}")
    return found


def _releases(
    fetcher: Fetcher, forge: Endpoint, base: str, name: str, repository: str, lowest: Version
) -> tuple[list[tuple[Version, str]], list[tuple[Version, str]]]:
    """Return the releases whose tags name this package, and those whose tags name no package."""
    tagged, plain = list[tuple[Version, str]](), list[tuple[Version, str]]()
    for page in fetcher.pages(forge, f"{base}/releases", {"per_page": 100}):
        for release in page:
            tag = (release.get("tag_name") or "")[:_TAG_CHARS].lower()
            ending = _TAG_VERSION.search(tag)
            if release.get("draft") or not ending or not (version := changelogs.version_in(ending[1])):
                continue
            owner = tag[: ending.start()]
            notes = (version, release.get("body") or release.get("description") or "")
            if _names_package(owner, name):
                tagged.append(notes)
            elif _spelling(owner).removesuffix("-parent") in ("", "parent", _spelling(repository)):
                plain.append(notes)
        # They come by date, and a backport can be the newest, so only a page's end says to stop.
        if (seen := tagged or plain) and seen[-1][0] <= lowest:
            break
    return tagged, plain


def _names_package(owner: str, name: str) -> bool:
    """Say whether a tag's start is the whole of the package's name, of its last part, or of its folder."""
    last_part = owner if owner.startswith("@") else owner.rpartition("/")[2]
    return _spelling(owner) == _spelling(name) or _spelling(last_part) == _spelling(_short_name(name))


def _short_name(name: str) -> str:
    """Return the name without npm's scope, Maven's group, or a Go module's path and major version."""
    return re.split("[/:]", re.sub(r"/v\d+$", "", name))[-1]


def _spelling(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _changelog_path(fetcher: Fetcher, forge: Endpoint, base: str, name: str) -> str | None:
    """Return the changelog in the package's own folder, or else the one at the repository's root."""
    short_name = _short_name(name)
    files, folders = _listing(fetcher, forge, base, "")
    places = [f"{each}/{short_name}" for each in _PACKAGE_FOLDERS if each in folders]
    for folder in [*places, *folders.intersection([short_name])]:
        with suppress(NotFoundError):
            if own := _changelog_among(_listing(fetcher, forge, base, folder)[0]):
                return f"{folder}/{own}"
    return _changelog_among(files)


def _changelog_among(names: set[str]) -> str | None:
    return min(filter(_CHANGELOG.fullmatch, names), default=None)


def _listing(fetcher: Fetcher, forge: Endpoint, base: str, folder: str) -> tuple[set[str], set[str]]:
    """Return the names of a folder's files, and of its folders."""
    if forge.name == GITHUB:
        listed = fetcher.get(forge, f"{base}/contents/{quote(folder)}".rstrip("/"))
    else:
        listed = fetcher.get(forge, f"{base}/repository/tree", {"path": folder, "per_page": 100})
    entries = listed if isinstance(listed, list) else []  # for a file or a link, GitHub sends one object
    files = {each["name"] for each in entries if each.get("type") in ("file", "blob")}
    return files, {each["name"] for each in entries if each.get("type") in ("dir", "tree")}


def _read_file(fetcher: Fetcher, forge: Endpoint, base: str, path: str) -> str:
    if forge.name == GITHUB:
        route, query = f"{base}/contents/{quote(path)}", None
    else:
        route, query = f"{base}/repository/files/{quote(path, safe='')}", {"ref": "HEAD"}
    reply = fetcher.get(forge, route, query)
    if reply.get("encoding") == "none":  # GitHub sends a file of over 1 MB only raw
        raw = replace(forge, headers={**forge.headers, "Accept": "application/vnd.github.raw+json"})
        return text_of(checked(raw, fetcher.request(raw, "GET", route)).body)
    return text_of(base64.b64decode(reply.get("content") or ""))
