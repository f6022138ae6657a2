"""NuGet's packages.lock.json, and the references in project files and Directory.Packages.props."""

import json
from collections.abc import Iterator

from wherewasi.lockfiles import xml_files
from wherewasi.lockfiles.packages import Package, Sibling, require_version
from wherewasi.model.upstream_changes import ANY_VERSION

_REFERENCES = ("PackageReference", "PackageVersion", "GlobalPackageReference")


def read_lock(text: str, _: Sibling) -> Iterator[Package]:
    lock = json.loads(text)
    require_version(lock.get("version"), range(1, 4))
    for of_one_framework in lock["dependencies"].values():
        for name, entry in of_one_framework.items():
            if entry["type"] != "Project":
                yield Package(name, entry["resolved"], entry["type"] == "Direct")


def read_project(text: str, _: Sibling) -> Iterator[Package]:
    root = xml_files.parse(text)
    properties = {each.tag: each.text or "" for each in root.findall(".//PropertyGroup/*")}
    for each in root.iter():
        # MSBuild takes each fact as an attribute or as a child.
        facts = {child.tag: child.text or "" for child in each} | each.attrib
        if each.tag in _REFERENCES and (name := facts.get("Include") or facts.get("Update")):
            version = xml_files.expanded(facts.get("VersionOverride") or facts.get("Version", ""), properties)
            is_private = facts.get("PrivateAssets", "").lower() == "all"
            tooling = is_private or each.tag == "GlobalPackageReference"
            yield Package(name, version or ANY_VERSION, direct=True, tooling=tooling)
