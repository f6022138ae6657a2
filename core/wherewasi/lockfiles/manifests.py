"""pyproject.toml, package.json, Cargo.toml and composer.json. Each range stands for a version."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from wherewasi.lockfiles import javascript, python
from wherewasi.lockfiles.packages import ANY_VERSION, FROM_A_LINK, Package, Sibling

_CARGO_SECTION = re.compile(r"(?:(?:dev|build)[-_])?dependencies")
_LINK_KEYS = frozenset({"git", "path", "url", "file"})


def read_pyproject(text: str, _: Sibling) -> Iterator[Package]:
    document = tomllib.loads(text)
    tools = document.get("tool", {})
    uv = tools.get("uv", {})
    sources = {python.normalised(name): source for name, source in uv.get("sources", {}).items()}
    environments = tools.get("hatch", {}).get("envs", {}).values()
    groups = [
        *python.dependency_groups(document),
        document.get("build-system", {}).get("requires", []),
        *(uv.get(f"{kind}-dependencies", []) for kind in ("constraint", "override")),
        *(each.get(key, []) for each in environments for key in ("dependencies", "extra-dependencies")),
        *_pixi_groups(tools.get("pixi", {})),
    ]
    for group in groups:
        if isinstance(group, Mapping):
            yield from (_package(python.normalised(name), wanted) for name, wanted in group.items())
            continue
        # A table in such a list includes another group, which is read in its own place.
        for line in (each for each in group if isinstance(each, str)):
            if found := python.requirement(line):
                yield replace(found, detail=_canonical(["".join(line.split()), sources.get(found.name)]))


def read_package_json(text: str, _: Sibling) -> Iterator[Package]:
    manifest = json.loads(text)
    forced = (
        manifest.get("overrides"),
        manifest.get("resolutions"),
        manifest.get("pnpm", {}).get("overrides"),
    )
    for group in (*map(manifest.get, javascript.SECTIONS), *forced):
        for name, wanted in (group or {}).items():
            alias = javascript.ALIAS.fullmatch(wanted) if isinstance(wanted, str) else None
            yield _package(alias[1], alias[2]) if alias else _package(name, wanted)


def read_cargo_toml(text: str, _: Sibling) -> Iterator[Package]:
    manifest = tomllib.loads(text)
    tables = (manifest, manifest.get("workspace", {}), *manifest.get("target", {}).values())
    groups = [group for table in tables for key, group in table.items() if _CARGO_SECTION.fullmatch(key)]
    for group in (*groups, *manifest.get("patch", {}).values()):
        for name, wanted in group.items():
            yield _package(wanted.get("package", name) if isinstance(wanted, Mapping) else name, wanted)


def read_composer_json(text: str, _: Sibling) -> Iterator[Package]:
    manifest = json.loads(text)
    for section in ("require", "require-dev"):
        yield from (_package(name, wanted) for name, wanted in (manifest.get(section) or {}).items())


def _pixi_groups(table: Mapping[str, Any]) -> Iterator[Any]:
    yield from (group for key, group in table.items() if key.endswith("dependencies"))
    for key in ("feature", "target"):
        for inner in table.get(key, {}).values():
            yield from _pixi_groups(inner)


def _package(name: str, wanted: object) -> Package:
    """Make a direct dependency of a range, or of a table that may hold one."""
    table = wanted if isinstance(wanted, Mapping) else {"version": wanted}
    version = table.get("version")
    if not isinstance(version, str) or not version:
        version = ANY_VERSION if _LINK_KEYS.isdisjoint(table) else FROM_A_LINK
    elif "/" in version:
        version = FROM_A_LINK  # an address may hold a token
    return Package(name, version, direct=True, detail=_canonical(table))


def _canonical(value: object) -> str:
    return json.dumps(value, sort_keys=True, default=str)
