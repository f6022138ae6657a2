"""uv.lock, poetry.lock, pdm.lock, Pipfile.lock, pylock.toml and requirements files."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from msgspec.structs import replace

from wherewasi.lockfiles.packages import (
    ELSEWHERE,
    FROM_A_LINK,
    LINK_KEYS,
    Package,
    Sibling,
    is_marked_optional,
    require_version,
)
from wherewasi.model.upstream_changes import ANY_VERSION

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]*")
_REQUIREMENT = re.compile(rf"({_NAME.pattern})\s*+(?:\[[^\]]*\])?\s*+((?:[=<>~!@(]|$).*)")
_LINK = re.compile(r"(?:(?:-e|--editable)[ =]++)?([a-z+]++://\S+)")
_EGG = re.compile(rf"[#&]egg=({_NAME.pattern})")
_REQUIREMENT_START = re.compile(r"^(?=[^\s#])", re.MULTILINE)
_THE_PROJECT = re.compile(r"^(?:(?:-e|--editable)[ =]+)?\.(?:\[.*\])?$", re.MULTILINE)
_OPTION = re.compile(r"\s--")
# Either `# via a, b`, or `# via` with one on each indented line below.
_VIA = re.compile(r"#[ \t]++via\b(.*(?:\n[ \t]++#[ \t]{2}.*)*)")


def read_uv(text: str, _: Sibling) -> Iterator[Package]:
    lock = tomllib.loads(text)
    require_version(lock.get("version"), range(1, 2))
    packages = lock.get("package", [])
    own = [each for each in packages if _is_own(each)]
    groups = [lock.get("manifest", {}).get("dependency-groups", {})]
    for each in own:
        groups += [{"": each.get("dependencies", [])}]
        groups += [each.get(name, {}) for name in ("optional-dependencies", "dev-dependencies")]
    direct = {wanted["name"] for group in groups for listed in group.values() for wanted in listed}
    needed = {wanted["name"] for each in own for wanted in each.get("dependencies", [])}
    for each in packages:
        if "version" in each and not _is_own(each):
            yield Package(
                each["name"],
                each["version"],
                each["name"] in direct,
                each.get("source", {}).get("registry", ELSEWHERE),
                detail=str(each.get("source", {}).get("git", "")),
                tooling=each["name"] in direct and each["name"] not in needed,
            )


def read_poetry(text: str, sibling: Sibling) -> Iterator[Package]:
    lock = tomllib.loads(text)
    require_version(lock.get("metadata", {}).get("lock-version", 1), range(1, 3))
    packages = lock.get("package", [])
    needed = {name for each in packages for name in each.get("dependencies", {})}
    return _with_manifest(packages, needed, sibling)


def read_pylock(text: str, sibling: Sibling) -> Iterator[Package]:
    lock = tomllib.loads(text)
    require_version(lock.get("lock-version"), range(1, 2))
    packages = lock.get("packages", [])
    needed = {it.get("name", "") for each in packages for it in each.get("dependencies", [])}
    return _with_manifest(packages, needed, sibling)


def read_pdm(text: str, sibling: Sibling) -> Iterator[Package]:
    lock = tomllib.loads(text)
    require_version(lock.get("metadata", {}).get("lock_version"), range(2, 5))
    packages = lock.get("package", [])
    # A package with extras is listed twice, and one needs the other.
    wanted = (
        requirement(it) for each in packages if "extras" not in each for it in each.get("dependencies", [])
    )
    return _with_manifest(packages, {each.name for each in wanted if each}, sibling)


def read_pipenv(text: str, sibling: Sibling) -> Iterator[Package]:
    lock = json.loads(text)
    about = lock.pop("_meta")
    require_version(about.get("pipfile-spec"), range(6, 7))
    indexes = {each["name"]: each["url"] for each in about.get("sources", [])}
    # An indirect package names no index, so with several it could be from any.
    only_index = next(iter(indexes.values())) if len(indexes) == 1 else ELSEWHERE
    try:
        declared = {normalised(it) for group in pipfile_groups(sibling("Pipfile")).values() for it in group}
    except tomllib.TOMLDecodeError:
        declared = set()
    for category, entries in lock.items():
        for written, entry in entries.items():
            name, tooling = normalised(written), category != "default"
            direct = name in declared or not declared
            if "version" in entry and LINK_KEYS.isdisjoint(entry):
                origin = indexes.get(entry.get("index"), only_index)
                yield Package(name, entry["version"].lstrip("="), direct, origin, tooling=tooling)
            else:
                yield Package(name, FROM_A_LINK, direct, ELSEWHERE, str(entry.get("ref", "")), tooling)


def pipfile_groups(text: str) -> dict[str, Any]:
    """Return a Pipfile's tables of packages, by category."""
    settings = ("source", "requires", "scripts", "pipenv")
    return {name: table for name, table in tomllib.loads(text).items() if name not in settings}


def read_requirements(text: str, sibling: Sibling) -> Iterator[Package]:
    """One that is not pinned has its range for a version."""
    listed = []
    for block in _REQUIREMENT_START.split(text.replace("\\\n", " ")):
        if package := requirement(_OPTION.split(block.partition("\n")[0])[0].split(" #")[0]):
            listed.append((package, _askers(block)))
    # The project itself may be listed, as a link to its folder.
    others = {package.name for package, _ in listed if not package.detail.startswith("file:")}

    @cache
    def is_input(name: str) -> bool:
        """Say whether a person wrote the file that `-r` names. A `.txt` may be another compiled one."""
        if not name.endswith(".txt"):
            return True
        content = sibling(name.rpartition("/")[2])
        return bool(content) and not _VIA.search(content)

    declared = _declared(sibling("pyproject.toml"))
    # A file that installs the project gets the project's needs that way. What else it names is tooling.
    adds_to_project = bool(_THE_PROJECT.search(text)) and not all(declared.values())
    for package, askers in listed:
        inputs = [each.removeprefix("-r ") for each in askers if each.startswith("-r ")]
        # A name that is not in the file is the project's, or that of one of its workspaces.
        names = {normalised(each.partition("[")[0]) for each in askers if not each.startswith("-")}
        direct = not names or not names <= others or any(map(is_input, inputs))
        is_named_here = not askers and package.name not in declared
        tooling = declared.get(package.name, False) or (adds_to_project and is_named_here)
        yield replace(package, direct=direct, tooling=tooling)


def requirement(line: str) -> Package | None:
    """Read one requirement as a direct dependency. An option or a folder is none."""
    line = line.split(";")[0].strip()
    if link := _LINK.match(line):
        egg = _EGG.search(link[1])
        return Package(normalised(egg[1]) if egg else "a package", FROM_A_LINK, True, ELSEWHERE, link[1])
    if not (found := _REQUIREMENT.fullmatch(line)):
        return None
    name, wanted = normalised(found[1]), "".join(found[2].split())
    if wanted.startswith("@"):
        return Package(name, FROM_A_LINK, True, ELSEWHERE, detail=wanted[1:])
    return Package(name, wanted.partition("#")[0].strip("()").lstrip("=") or ANY_VERSION, True)


def dependency_groups(pyproject: Mapping[str, Any]) -> list[tuple[Any, bool]]:
    """Return each group of requirements in a pyproject.toml, with whether it is tooling.

    A group is a list of requirements, or one of Poetry's tables of ranges by name.
    """
    project, tools = pyproject.get("project", {}), pyproject.get("tool", {})
    poetry = tools.get("poetry", {})
    poetry_groups = {name: each.get("dependencies", {}) for name, each in poetry.get("group", {}).items()}
    needed = [project.get("dependencies", []), poetry.get("dependencies", {}), poetry_groups.pop("main", {})]
    tooling = [
        *project.get("optional-dependencies", {}).values(),
        *pyproject.get("dependency-groups", {}).values(),
        *(tools.get(name, {}).get("dev-dependencies", []) for name in ("uv", "rye", "poetry")),
        *tools.get("pdm", {}).get("dev-dependencies", {}).values(),
        *poetry_groups.values(),
    ]
    return [*((group, False) for group in needed), *((group, True) for group in tooling)]


def normalised(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _askers(block: str) -> list[str]:
    """Return what a requirement's `# via` comment names: packages, and files with their options."""
    via = _VIA.search(block)
    return [name for each in re.split("[,#]", via[1] if via else "") if (name := each.strip())]


def _is_own(package: dict[str, Any]) -> bool:
    return bool(package.get("source", {}).keys() & {"editable", "virtual"})


def _with_manifest(packages: list[dict[str, Any]], needed: set[str], sibling: Sibling) -> Iterator[Package]:
    """With no manifest to say, a package is direct if no other needs it."""
    declared, indirect = _declared(sibling("pyproject.toml")), set(map(normalised, needed))
    for each in packages:
        if "version" in each:
            name = normalised(each["name"])
            direct = name in declared if declared else name not in indirect
            yield Package(
                name, each["version"], direct, _origin(each), tooling=declared.get(name, _is_optional(each))
            )


def _is_optional(package: dict[str, Any]) -> bool:
    """Say whether the lockfile itself marks a package as optional, or puts it in no main group."""
    groups = package.get("groups") or [package.get("category", "main")]
    return bool(package.get("optional")) or {"main", "default"}.isdisjoint(groups)


def _origin(package: dict[str, Any]) -> str:
    if package.keys() & {"source", "vcs", "directory", "archive", *LINK_KEYS}:
        return ELSEWHERE
    files = (*package.get("wheels", ()), *filter(None, [package.get("sdist")]))
    return str(package.get("index") or next((each.get("url", ELSEWHERE) for each in files), ""))


def _declared(manifest: str) -> dict[str, bool]:
    """Return the names in a pyproject.toml, each with whether it is only tooling."""
    try:
        document = tomllib.loads(manifest)
    except tomllib.TOMLDecodeError:
        return {}
    declared: dict[str, bool] = {}
    for group, tooling in dependency_groups(document):
        for each in group:
            if isinstance(each, str) and (found := _NAME.match(each.strip())):
                optional = isinstance(group, Mapping) and is_marked_optional(group[each])
                name = normalised(found[0])
                declared[name] = declared.get(name, True) and (tooling or optional)
    return declared
