"""Cargo.lock and go.mod."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any

from wherewasi.lockfiles.manifests import read_cargo_toml
from wherewasi.lockfiles.packages import ELSEWHERE, Package, Sibling, require_version

_GO_DIRECTIVE = re.compile(r"[ \t]*(require|replace)[ \t]*(\(?)(.*)")


def read_cargo(text: str, sibling: Sibling) -> Iterator[Package]:
    lock = tomllib.loads(text)
    require_version(lock.get("version", 1), range(1, 5))
    packages = lock.get("package", [])
    # A dependency names its version only where the file holds several.
    own = [each for each in packages if "source" not in each]
    tooling = _cargo_tooling(sibling("Cargo.toml"), own)
    direct = {" ".join(wanted.split()[:2]) for each in own for wanted in each.get("dependencies", [])}
    for each in packages:
        if "source" in each:
            name, version = each["name"], each["version"]
            origin = "" if each["source"].startswith("registry+https://github.com/rust-lang/") else ELSEWHERE
            commit = each["source"] if each["source"].startswith("git+") else ""
            is_direct = name in direct or f"{name} {version}" in direct
            yield Package(name, version, is_direct, origin, commit, name in tooling)


def _cargo_tooling(manifest: str, own: list[dict[str, Any]]) -> set[str]:
    """Return the root crate's tooling, less what the workspace's other crates ask for, for whatever use."""
    try:
        root = tomllib.loads(manifest).get("package", {}).get("name")
    except tomllib.TOMLDecodeError:
        return set()
    declared = list(read_cargo_toml(manifest, lambda _: ""))
    others = {it.split()[0] for each in own if each["name"] != root for it in each.get("dependencies", [])}
    return {it.name for it in declared} - {it.name for it in declared if not it.tooling} - others


def read_go(text: str, _: Sibling) -> Iterator[Package]:
    required: dict[str, tuple[str, bool]] = {}
    replaced: dict[str, str] = {}
    for directive, line in _go_lines(text):
        code, _comment, remark = line.partition("//")
        words = code.replace('"', "").split()
        if directive == "require" and len(words) == 2:
            required[words[0]] = (words[1], not remark.strip().startswith("indirect"))
        elif directive == "replace" and "=>" in words[1:-1]:
            target = words[words.index("=>") + 1 :]
            replaced[words[0]] = " ".join(target[1:] if target[0] == words[0] else target)
    for name, (version, direct) in required.items():
        yield Package(name, replaced.get(name, version), direct, ELSEWHERE * (name in replaced))


def _go_lines(text: str) -> Iterator[tuple[str, str]]:
    """Each with its directive, which may be that of the block around it."""
    block = None
    for line in text.split("\n"):
        if block and line.lstrip().startswith(")"):
            block = None
        elif block:
            yield block, line
        elif found := _GO_DIRECTIVE.match(line):
            block = found[1] if found[2] and not found[3].lstrip().startswith(")") else None
            yield found[1], found[3]
