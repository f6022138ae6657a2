"""package-lock.json, pnpm-lock.yaml, bun.lock and both kinds of yarn.lock."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from wherewasi.lockfiles.packages import (
    ELSEWHERE,
    FROM_A_LINK,
    Package,
    Sibling,
    is_marked_optional,
    require_version,
)
from wherewasi.lockfiles.tooling import is_tooling_folder
from wherewasi.model import limits

SECTIONS = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
ALIAS = re.compile(r"npm:(@?[^@]+)@(.*)")
"""A range that installs another package under the name, as `npm:debug@^4` does."""
_MODULES = "node_modules/"
# `/name/1.2.3_peer` in version 5, `/name@1.2.3(peer)` in 6, and `name@1.2.3` since 9.
_PNPM_KEY = re.compile(r"/?((?:@[^/@]+/)?[^/@]+)[@/](\d[^_(]*)")
_YARN_ENTRY = re.compile(
    r'^([^\s#].*):\n(?: {2}.*\n)*? {2}version "?([^"\n]+)"?\n(?: {2}resolved "?([^"\n]+))?', re.MULTILINE
)
_STRING_OR_LAST_COMMA = re.compile(r'("(?:[^"\\]|\\.)*+")|,(?=\s*+[]}])')
_YARN_NEED = re.compile(r'^ {4}"?([^"\s]+)"? "?([^"\n]+)', re.MULTILINE)


def read_npm(text: str, sibling: Sibling) -> Iterator[Package]:
    lock = json.loads(text)
    require_version(lock.get("lockfileVersion", 1), range(1, 4))
    if "packages" not in lock:
        yield from _nested(lock.get("dependencies", {}), wanted_ranges(_manifest(sibling)))
        return
    packages = lock["packages"]
    own = {path: entry for path, entry in packages.items() if _MODULES not in path}
    direct, needed = set[str](), set[str]()
    for path, entry in own.items():
        needed_here = needed_names(entry, path)
        for name in wanted_ranges(entry):
            # A workspace uses its own copy if it has one, and otherwise the one at the top.
            copy = near if (near := f"{path}/{_MODULES}{name}") in packages else _MODULES + name
            direct.add(copy)
            if name in needed_here:
                needed.add(copy)
    for path, entry in packages.items():
        if path not in own and "version" in entry and not entry.get("link"):
            yield Package(
                entry.get("name") or path.rpartition(_MODULES)[2],
                entry["version"],
                path in direct,
                entry.get("resolved", ""),
                tooling=path not in needed if path in direct else _is_marked_as_tooling(entry),
            )


def read_pnpm(text: str, _: Sibling) -> Iterator[Package]:
    lock = _yaml(text)
    require_version(lock.get("lockfileVersion"), range(5, 10))
    direct, needed = set[tuple[str, str]](), set[tuple[str, str]]()
    for folder, importer in (lock.get("importers") or {"": lock}).items():
        needed_here = needed_names(importer or {}, folder)
        for name, wanted in wanted_ranges(importer or {}).items():
            version = wanted["version"] if isinstance(wanted, dict) else wanted
            copies = {(name, re.split(r"[_(]", version)[0])}
            # An alias has the real package's key for its version.
            if real := _PNPM_KEY.match(version):
                copies.add((real[1], real[2]))
            direct |= copies
            if name in needed_here:
                needed |= copies
    for key, entry in (lock.get("packages") or {}).items():
        if found := _PNPM_KEY.match(key):
            copy = (found[1], found[2])
            origin = "" if entry.get("resolution", {}).keys() <= {"integrity"} else ELSEWHERE
            yield Package(*copy, copy in direct, origin, tooling=copy in direct and copy not in needed)


def read_bun(text: str, _: Sibling) -> Iterator[Package]:
    lock = json.loads(_STRING_OR_LAST_COMMA.sub(r"\1", text))
    require_version(lock.get("lockfileVersion"), range(3))
    packages = lock.get("packages", {})
    direct, needed = set[str](), set[str]()
    for folder, workspace in lock["workspaces"].items():
        needed_here = needed_names(workspace, folder)
        for name in wanted_ranges(workspace):
            copy = near if folder and (near := f"{workspace.get('name')}/{name}") in packages else name
            direct.add(copy)
            if name in needed_here:
                needed.add(copy)
    for key, (resolution, *more) in packages.items():
        name = _name_in(resolution)
        version, tooling = resolution.removeprefix(f"{name}@"), key in direct and key not in needed
        if version[:1].isdigit():
            # The address is empty for the default registry.
            yield Package(name, version, key in direct, more[0], tooling=tooling)
        elif not version.startswith(("workspace:", "root:")):
            yield Package(name, FROM_A_LINK, key in direct, ELSEWHERE, version, tooling)


def read_yarn(text: str, sibling: Sibling) -> Iterator[Package]:
    manifest = _manifest(sibling)
    # Neither kind of yarn.lock says what a dependency is for.
    tooling = wanted_ranges(manifest).keys() - needed_names(manifest)
    if re.search(r"^__metadata:", text, re.MULTILINE):
        yield from _read_berry(_yaml(text), tooling)
        return
    if version := re.search(r"^# yarn lockfile v(\S+)", text, re.MULTILINE):
        require_version(version[1], range(1, 2))
    declared = {f"{name}@{wanted}" for name, wanted in wanted_ranges(manifest).items()}
    needed = {f"{name}@{wanted}" for name, wanted in _YARN_NEED.findall(text)}
    for heading, found, resolved in _YARN_ENTRY.findall(text):
        wanted = [each.strip().strip('"') for each in heading.split(",")]
        # What no other package asks for comes from a manifest, perhaps a workspace's.
        direct = not declared.isdisjoint(wanted) or not needed.issuperset(wanted)
        name = _name_in(wanted[0])
        alias = ALIAS.fullmatch(wanted[0].removeprefix(f"{name}@"))
        yield Package(
            alias[1] if alias else name, found, direct, resolved or ELSEWHERE, tooling=name in tooling
        )


def _read_berry(lock: dict[str, Any], tooling: set[str]) -> Iterator[Package]:
    require_version(lock.pop("__metadata").get("version"), range(4, 11))
    declared = {
        f"{name}@npm:{wanted.removeprefix('npm:')}"
        for entry in lock.values()
        if "@workspace:" in entry["resolution"]
        for name, wanted in wanted_ranges(entry).items()
    }
    members = (it for it in lock.values() if re.search(r"@workspace:(?!\.$)", it["resolution"]))
    tooling = tooling - {name for each in members for name in wanted_ranges(each)}
    resolved = {descriptor for heading in lock for descriptor in heading.split(", ")}
    # A catalog, a patch or a resolution puts another range in its place, so any copy may be the project's.
    redirected = {_name_in(each) for each in declared - resolved}
    for heading, entry in lock.items():
        name = _name_in(entry["resolution"])
        if entry["resolution"].startswith(f"{name}@npm:"):
            direct = any(each in declared or _name_in(each) in redirected for each in heading.split(", "))
            origin = ELSEWHERE * ("__archiveUrl" in entry["resolution"])
            yield Package(name, entry["version"], direct, origin, tooling=name in tooling)


def _nested(entries: Mapping[str, Any], declared: Mapping[str, Any]) -> Iterator[Package]:
    for name, entry in entries.items():
        origin, tooling = entry.get("resolved") or ELSEWHERE, _is_marked_as_tooling(entry)
        yield Package(name, entry["version"], name in declared, origin, tooling=tooling)
        yield from _nested(entry.get("dependencies", {}), {})


def _name_in(descriptor: str) -> str:
    return descriptor[:1] + descriptor[1:].partition("@")[0]


def _is_marked_as_tooling(entry: Mapping[str, Any]) -> bool:
    return any(entry.get(mark) for mark in ("dev", "optional", "devOptional"))


def needed_names(entry: Mapping[str, Any], folder: str = "") -> set[str]:
    """Return what a manifest, or a lockfile's copy of a workspace's, cannot run without."""
    if is_tooling_folder(folder):
        return set()
    peers = entry.get("peerDependenciesMeta") or {}
    names = {*(entry.get("dependencies") or ()), *(entry.get("peerDependencies") or ())}
    return names - {name for name, about in peers.items() if is_marked_optional(about)}


def wanted_ranges(entry: Mapping[str, Any]) -> dict[str, Any]:
    return {name: wanted for section in SECTIONS for name, wanted in (entry.get(section) or {}).items()}


def _manifest(sibling: Sibling) -> dict[str, Any]:
    try:
        return dict(json.loads(sibling("package.json") or "{}"))
    except ValueError:
        return {}


def _yaml(text: str) -> dict[str, Any]:
    """The last document, which is the project's. Every value stays text: 1.10 is not 1.1."""
    import yaml

    loader, depth = getattr(yaml, "CBaseLoader", yaml.BaseLoader), 0
    try:
        # Loading recurses in C, where some builds of libyaml overflow the stack. Parsing does not.
        for event in yaml.parse(text, loader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > limits.LOCKFILE_DEPTH:
                raise ValueError("it nests too deeply")
        documents = list(yaml.load_all(text, loader))
    except yaml.YAMLError as error:
        raise ValueError("it is not valid YAML") from error
    return dict(documents[-1])
