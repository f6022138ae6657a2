"""Maven's pom.xml, and Gradle's lockfile and version catalog. A name is `group:artifact`."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any

from wherewasi.lockfiles import xml_files
from wherewasi.lockfiles.packages import Package, Sibling
from wherewasi.model.upstream_changes import ANY_VERSION

_LOCKED = re.compile(r"([^:=\s]+:[^:=\s]+):([^=\s]+)=(.*)")
_NEEDED_CONFIGURATION = re.compile(r"(?:compile|runtime)classpath$", re.IGNORECASE)
_TOOLING_CONFIGURATION = re.compile(r"test|debug|jmh|benchmark", re.IGNORECASE)
# Both `"group:artifact:1.0"` and `group: "group", name: "artifact"`.
_COORDINATES = re.compile(r"""["']([\w.-]+)(?::|["'],\s*name\s*[:=]\s*["'])([\w.-]+)""")
_WHERE_DECLARED = (
    "build.gradle",
    "build.gradle.kts",
    "gradle/libs.versions.toml",
    "../gradle/libs.versions.toml",
)
_VERSION_PROPERTY = re.compile(r"version", re.IGNORECASE)
_USUAL_PLUGIN_GROUP = "org.apache.maven.plugins"


def read_pom(text: str, _: Sibling) -> Iterator[Package]:
    root = xml_files.parse(text)
    properties = {each.tag: each.text or "" for each in root.findall(".//properties/*")}
    own_group = root.findtext("groupId") or root.findtext("parent/groupId")
    for_plugins = set(root.findall(".//plugin//dependency"))
    for each in (*root.findall("parent"), *root.iter("dependency"), *root.iter("plugin")):
        facts = {child.tag: xml_files.expanded(child.text or "", properties) for child in each}
        group = facts.get("groupId", _USUAL_PLUGIN_GROUP)
        # A module's parent is its own project, whose version rises with each release.
        if "artifactId" in facts and not (each.tag == "parent" and group == own_group):
            is_optional = facts.get("scope") == "test" or facts.get("optional") == "true"
            tooling = is_optional or each.tag == "plugin" or each in for_plugins
            version = facts.get("version") or ANY_VERSION
            yield Package(f"{group}:{facts['artifactId']}", version, direct=True, tooling=tooling)
    # A version that this file does not use is for its modules, or overrides its parent's.
    for name, value in properties.items():
        if _VERSION_PROPERTY.search(name) and f"${{{name}}}" not in text:
            yield Package(name, xml_files.expanded(value, properties) or ANY_VERSION, direct=True)


def read_gradle_lock(text: str, sibling: Sibling) -> Iterator[Package]:
    """The lockfile does not say what is direct, so a package is if the build or its catalog names it."""
    declared = {":".join(each) for name in _WHERE_DECLARED for each in _COORDINATES.findall(sibling(name))}
    for line in map(str.strip, text.split("\n")):
        if found := _LOCKED.fullmatch(line):
            name, version, configurations = found.groups()
            is_needed = any(
                _NEEDED_CONFIGURATION.search(each) and not _TOOLING_CONFIGURATION.search(each)
                for each in configurations.split(",")
            )
            yield Package(name, version, name in declared or not declared, tooling=not is_needed)
        elif line and not line.startswith(("#", "empty=")):
            raise ValueError("a line is not GROUP:NAME:VERSION=CONFIGURATIONS")


def read_catalog(text: str, _: Sibling) -> Iterator[Package]:
    catalog = tomllib.loads(text)
    versions, used = catalog.get("versions", {}), set[str]()
    for section, parts in (("libraries", 2), ("plugins", 1)):
        for entry in catalog.get(section, {}).values():
            if isinstance(entry, str):
                words = entry.split(":")
                name, version = ":".join(words[:parts]), "".join(words[parts:])
            else:
                name = entry.get("id") or entry.get("module") or f"{entry['group']}:{entry['name']}"
                version = entry.get("version", "")
            if isinstance(version, Mapping) and "ref" in version:
                used.add(version["ref"])
                version = versions[version["ref"]]
            yield Package(name, _plain_version(version), direct=True, tooling=section == "plugins")
    # The build's scripts may use the rest.
    yield from (Package(name, _plain_version(versions[name]), True) for name in versions.keys() - used)


def _plain_version(version: Any) -> str:
    if isinstance(version, Mapping):
        version = version.get("strictly") or version.get("require") or version.get("prefer")
    return str(version or ANY_VERSION)
