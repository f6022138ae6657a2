"""Gemfile.lock and composer.lock."""

import json
import re
from collections.abc import Iterator

from wherewasi.lockfiles.packages import ELSEWHERE, Package, Sibling

_SECTION = re.compile(r"^([A-Z][A-Z ]*)\n((?: .*\n|\n)*)", re.MULTILINE)
# What follows a dash is a platform, as in `nokogiri (1.16.0-arm64-darwin)`.
_GEM = re.compile(r"^ {4}(\S+) \(([^-)]+)", re.MULTILINE)
_WANTED_GEM = re.compile(r"^ {2}([^\s!]+)", re.MULTILINE)
_NEEDED_GEM = re.compile(r"^ {6}(\S+)", re.MULTILINE)
_GEM_SOURCE = re.compile(r"^ {2}(remote|revision): (.*)", re.MULTILINE)
_GEMFILE_GROUP = re.compile(r"^([ \t]*)group\b(.*)\n((?:(?!\1end\b).*\n)*+)", re.MULTILINE)
_GEMFILE_GEM = re.compile(r"""^[ \t]*gem[ (]+["']([^"']+)["'](.*)""", re.MULTILINE)
_NEEDED_GROUP = re.compile(r"\b(?:default|production)\b")


def read_gems(text: str, sibling: Sibling) -> Iterator[Package]:
    sections = _SECTION.findall(text)
    if not sections:
        raise ValueError("it has none of Bundler's sections")
    direct = {it for kind, body in sections if kind == "DEPENDENCIES" for it in _WANTED_GEM.findall(body)}
    # A project that is itself a gem lists its needs under its own folder.
    direct |= {it for kind, body in sections if kind == "PATH" for it in _NEEDED_GEM.findall(body)}
    tooling = _grouped_gems(sibling("Gemfile") or sibling("gems.rb"))
    for kind, body in sections:
        if kind in ("GEM", "GIT"):
            facts = _GEM_SOURCE.findall(body)
            # With several remotes, it does not say which one a gem is from.
            origin = facts[0][1] if kind == "GEM" and len(facts) == 1 else ELSEWHERE
            for name, version in _GEM.findall(body):
                revision = dict(facts).get("revision", "")
                yield Package(name, version, name in direct, origin, revision, name in tooling)


def _grouped_gems(gemfile: str) -> set[str]:
    """Return the gems in groups such as `test`. A Gemfile is a program, so only its usual forms are seen."""
    blocks = _GEMFILE_GROUP.findall(gemfile + "\n")
    bodies = [body for _, names, body in blocks if not _NEEDED_GROUP.search(names)]
    found = {name for body in bodies for name, _ in _GEMFILE_GEM.findall(body)}
    for name, options in _GEMFILE_GEM.findall(gemfile):
        if re.search(r"\bgroups?(?::| =>)", options) and not _NEEDED_GROUP.search(options):
            found.add(name)
    return found


def read_composer(text: str, sibling: Sibling) -> Iterator[Package]:
    lock = json.loads(text)
    listed = [(each, False) for each in lock["packages"]]
    listed += [(each, True) for each in lock.get("packages-dev") or ()]
    declared = _required(sibling("composer.json"))
    needed = {name.lower() for each, _ in listed for name in each.get("require") or ()}
    for each, tooling in listed:
        name, version = each["name"].lower(), each["version"]
        direct = name in declared if declared else name not in needed
        # A branch keeps its name as it moves.
        commit = (each.get("source") or {}).get("reference", "") if "dev" in version else ""
        yield Package(name, version, direct, each.get("notification-url") or ELSEWHERE, commit, tooling)


def _required(manifest: str) -> set[str]:
    try:
        found = json.loads(manifest or "{}")
    except ValueError:
        return set()
    return {name.lower() for section in ("require", "require-dev") for name in found.get(section) or ()}
