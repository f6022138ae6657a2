"""pyproject.toml, Pipfile, package.json, Cargo.toml and composer.json. Each range stands for a version."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from wherewasi.lockfiles import javascript, python
from wherewasi.lockfiles.packages import (
    FROM_A_LINK,
    LINK_KEYS,
    Package,
    Sibling,
    is_marked_optional,
)
from wherewasi.model.upstream_changes import ANY_VERSION

_CARGO_SECTION = re.compile(r"(?:(?:dev|build)[-_])?dependencies")


def read_pyproject(text: str, _: Sibling) -> Iterator[Package]:
    document = tomllib.loads(text)
    tools = document.get("tool", {})
    uv = tools.get("uv", {})
    sources = {python.normalised(name): source for name, source in uv.get("sources", {}).items()}
    environments = tools.get("hatch", {}).get("envs", {}).values()
    hatch_keys = ("dependencies", "extra-dependencies")
    groups = [
        *python.dependency_groups(document),
        (document.get("build-system", {}).get("requires", []), True),
        *((uv.get(f"{kind}-dependencies", []), False) for kind in ("constraint", "override")),
        *((each.get(key, []), True) for each in environments for key in hatch_keys),
        *_pixi_groups(tools.get("pixi", {}), tooling=False),
    ]
    for group, tooling in groups:
        if isinstance(group, Mapping):
            yield from (_package(python.normalised(name), wanted, tooling) for name, wanted in group.items())
            continue
        # A table in such a list includes another group, which is read in its own place.
        for line in (each for each in group if isinstance(each, str)):
            if found := python.requirement(line):
                detail = _canonical(["".join(line.split()), sources.get(found.name)])
                yield replace(found, detail=detail, tooling=tooling)


def read_pipfile(text: str, _: Sibling) -> Iterator[Package]:
    for category, group in python.pipfile_groups(text).items():
        for name, wanted in group.items():
            yield _package(python.normalised(name), wanted, category != "packages")


def read_package_json(text: str, _: Sibling) -> Iterator[Package]:
    manifest = json.loads(text)
    forced = (
        manifest.get("overrides"),
        manifest.get("resolutions"),
        manifest.get("pnpm", {}).get("overrides"),
    )
    needed = javascript.needed_names(manifest)
    declared_groups = [manifest.get(section) or {} for section in javascript.SECTIONS]
    tooling = {name for group in declared_groups for name in group} - needed
    for group in (*declared_groups, *forced):
        for name, wanted in (group or {}).items():
            alias = javascript.ALIAS.fullmatch(wanted) if isinstance(wanted, str) else None
            real_name, real_range = alias.groups() if alias else (name, wanted)
            yield _package(real_name, real_range, name in tooling)


def read_cargo_toml(text: str, _: Sibling) -> Iterator[Package]:
    manifest = tomllib.loads(text)
    tables = (manifest, manifest.get("workspace", {}), *manifest.get("target", {}).values())
    groups = [(key, it) for table in tables for key, it in table.items() if _CARGO_SECTION.fullmatch(key)]
    for section, group in (*groups, *manifest.get("patch", {}).items()):
        for name, wanted in group.items():
            real_name = wanted.get("package", name) if isinstance(wanted, Mapping) else name
            yield _package(real_name, wanted, section.startswith(("dev", "build")))


def read_composer_json(text: str, _: Sibling) -> Iterator[Package]:
    manifest = json.loads(text)
    for section in ("require", "require-dev"):
        for name, wanted in (manifest.get(section) or {}).items():
            yield _package(name, wanted, section == "require-dev")


def _pixi_groups(table: Mapping[str, Any], tooling: bool) -> Iterator[tuple[Any, bool]]:
    yield from ((group, tooling) for key, group in table.items() if key.endswith("dependencies"))
    for key in ("feature", "target"):
        for inner in table.get(key, {}).values():
            yield from _pixi_groups(inner, tooling or key == "feature")


def _package(name: str, wanted: object, tooling: bool) -> Package:
    """Make a direct dependency of a range, or of a table that may hold one."""
    table = wanted if isinstance(wanted, Mapping) else {"version": wanted}
    version = table.get("version")
    if not isinstance(version, str) or not version:
        version = ANY_VERSION if LINK_KEYS.isdisjoint(table) else FROM_A_LINK
    elif "/" in version:
        version = FROM_A_LINK  # an address may hold a token
    return Package(
        name, version, direct=True, detail=_canonical(table), tooling=tooling or is_marked_optional(table)
    )


def _canonical(value: object) -> str:
    return json.dumps(value, sort_keys=True, default=str)
