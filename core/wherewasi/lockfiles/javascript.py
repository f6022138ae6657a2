"""package-lock.json, pnpm-lock.yaml and both kinds of yarn.lock."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from wherewasi.lockfiles.packages import ELSEWHERE, Package, Sibling, require_version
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
_YARN_NEED = re.compile(r'^ {4}"?([^"\s]+)"? "?([^"\n]+)', re.MULTILINE)


def read_npm(text: str, sibling: Sibling) -> Iterator[Package]:
    lock = json.loads(text)
    require_version(lock.get("lockfileVersion", 1), range(1, 4))
    if "packages" not in lock:
        yield from _nested(lock.get("dependencies", {}), _declared(sibling))
        return
    packages = lock["packages"]
    own = {path: entry for path, entry in packages.items() if _MODULES not in path}
    # A workspace uses its own copy if it has one, and otherwise the one at the top.
    direct = {
        near if (near := f"{path}/{_MODULES}{name}") in packages else _MODULES + name
        for path, entry in own.items()
        for name in _wanted(entry)
    }
    for path, entry in packages.items():
        if path not in own and "version" in entry and not entry.get("link"):
            yield Package(
                entry.get("name") or path.rpartition(_MODULES)[2],
                entry["version"],
                path in direct,
                entry.get("resolved", ""),
            )


def read_pnpm(text: str, _: Sibling) -> Iterator[Package]:
    lock = _yaml(text)
    require_version(lock.get("lockfileVersion"), range(5, 10))
    direct = set()
    for importer in (lock.get("importers") or {"": lock}).values():
        for name, wanted in _wanted(importer or {}).items():
            version = wanted["version"] if isinstance(wanted, dict) else wanted
            direct.add((name, re.split(r"[_(]", version)[0]))
            # An alias has the real package's key for its version.
            if real := _PNPM_KEY.match(version):
                direct.add((real[1], real[2]))
    for key, entry in (lock.get("packages") or {}).items():
        if found := _PNPM_KEY.match(key):
            is_usual = entry.get("resolution", {}).keys() <= {"integrity"}
            yield Package(found[1], found[2], (found[1], found[2]) in direct, "" if is_usual else ELSEWHERE)


def read_yarn(text: str, sibling: Sibling) -> Iterator[Package]:
    if re.search(r"^__metadata:", text, re.MULTILINE):
        yield from _read_berry(_yaml(text))
        return
    if version := re.search(r"^# yarn lockfile v(\S+)", text, re.MULTILINE):
        require_version(version[1], range(1, 2))
    declared = {f"{name}@{wanted}" for name, wanted in _declared(sibling).items()}
    needed = {f"{name}@{wanted}" for name, wanted in _YARN_NEED.findall(text)}
    for heading, found, resolved in _YARN_ENTRY.findall(text):
        wanted = [each.strip().strip('"') for each in heading.split(",")]
        # What no other package asks for comes from a manifest, perhaps a workspace's.
        direct = not declared.isdisjoint(wanted) or not needed.issuperset(wanted)
        name = _name_in(wanted[0])
        alias = ALIAS.fullmatch(wanted[0].removeprefix(f"{name}@"))
        yield Package(alias[1] if alias else name, found, direct, resolved or ELSEWHERE)


def _read_berry(lock: dict[str, Any]) -> Iterator[Package]:
    require_version(lock.pop("__metadata").get("version"), range(4, 11))
    declared = {
        f"{name}@npm:{wanted.removeprefix('npm:')}"
        for entry in lock.values()
        if "@workspace:" in entry["resolution"]
        for name, wanted in _wanted(entry).items()
    }
    resolved = {descriptor for heading in lock for descriptor in heading.split(", ")}
    # A catalog, a patch or a resolution puts another range in its place, so any copy may be the project's.
    redirected = {_name_in(each) for each in declared - resolved}
    for heading, entry in lock.items():
        name = _name_in(entry["resolution"])
        if entry["resolution"].startswith(f"{name}@npm:"):
            direct = any(each in declared or _name_in(each) in redirected for each in heading.split(", "))
            origin = ELSEWHERE * ("__archiveUrl" in entry["resolution"])
            yield Package(name, entry["version"], direct, origin)


def _nested(entries: Mapping[str, Any], declared: Mapping[str, Any]) -> Iterator[Package]:
    for name, entry in entries.items():
        yield Package(name, entry["version"], name in declared, entry.get("resolved") or ELSEWHERE)
        yield from _nested(entry.get("dependencies", {}), {})


def _name_in(descriptor: str) -> str:
    return descriptor[:1] + descriptor[1:].partition("@")[0]


def _wanted(entry: Mapping[str, Any]) -> dict[str, Any]:
    return {name: wanted for section in SECTIONS for name, wanted in (entry.get(section) or {}).items()}


def _declared(sibling: Sibling) -> dict[str, Any]:
    try:
        return _wanted(json.loads(sibling("package.json") or "{}"))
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
