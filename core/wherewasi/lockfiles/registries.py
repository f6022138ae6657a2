"""Whether a project or its user names a registry of their own where a lockfile would not show it."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from wherewasi.lockfiles.compare import Files, text_of
from wherewasi.lockfiles.registry_settings import config_folder, host_of, own_file, settings

_GRADLE_SCRIPT = re.compile(r"\.gradle(?:\.kts)?$|^(?:buildSrc|build-logic)/.*\.(?:kt|groovy|java)$")
_GRADLE_REPOSITORY = re.compile(
    r"""\b(?:maven\s*[({]|mavenLocal\b|ivy\s*[({]|flatDir\b|apply\W+from\b)(?:[^}]{0,200}?(https?://[^\s"')]+))?"""
)
_MOST_SCRIPTS = 100
_NUGET_FILES = ("nuget.config", "NuGet.config", "NuGet.Config")
_NUGET_SOURCES = re.compile(
    r"<(packageSources|Restore\w*Sources)\b[^>]*(?<!/)>(.*?)</\1", re.DOTALL | re.IGNORECASE
)
_NUGET_VALUE = re.compile(r"""\bvalue\s*=\s*["']([^"']*)""")
# The public registry answers at the root of a `.org` host.
_USUAL_NUGET = re.compile(r"https://[\w.]+\.org/(?:v3/index\.json|api/v2/?)")


def may_hide_private_packages(
    ecosystem: str, path: str, files: Files, paths: Iterable[str], trusted: Collection[str]
) -> bool:
    """Say whether any package in the lockfile at `path` could be from a private registry."""
    if ecosystem == "Maven":
        return _has_own_gradle_repository(files, paths, trusted)
    if ecosystem == "NuGet":
        return _has_own_nuget_source(path, files, paths, trusted)
    if ecosystem == "RubyGems":
        return _has_own_gem_mirror(path, files, trusted)
    if ecosystem == "crates.io":
        return _replaces_crates_registry(path, files)
    return False


def _replaces_crates_registry(path: str, files: Files) -> bool:
    """A registry that replaces the usual one keeps the usual one's name in the lockfile."""
    texts = [*settings(path, files, ".cargo/config.toml", ".cargo/config")]
    texts += [own_file(Path(os.environ.get("CARGO_HOME", ""), "config.toml"))]
    return any("replace-with" in text for text in texts)


def _has_own_gradle_repository(files: Files, paths: Iterable[str], trusted: Collection[str]) -> bool:
    """A build is a program, so it passes only if it names Maven Central and shows no sign of another."""
    scripts = list(filter(_GRADLE_SCRIPT.search, paths))
    if len(scripts) > _MOST_SCRIPTS:
        return True
    home = Path(os.environ.get("GRADLE_USER_HOME") or Path.home() / ".gradle")
    own = (*home.glob("init.gradle*"), *home.glob("init.d/*"))
    text = "\n".join([*(text_of(files(each)) for each in scripts), *map(own_file, own)])
    hosts = {host_of(address) for address in _GRADLE_REPOSITORY.findall(text)}
    return not hosts <= set(trusted) or not (hosts or "mavenCentral" in text)


def _has_own_nuget_source(path: str, files: Files, paths: Iterable[str], trusted: Collection[str]) -> bool:
    folder = path[: path.rfind("/") + 1]
    projects = [each for each in paths if each.startswith(folder) and each.endswith("proj")]
    own = (Path.home() / ".nuget/NuGet/NuGet.Config", config_folder() / "NuGet/NuGet.Config")
    texts = [
        *settings(path, files, *_NUGET_FILES, "Directory.Build.props"),
        *(text_of(files(each)) for each in projects[:_MOST_SCRIPTS]),
        *map(own_file, own),
    ]
    sources = (each for text in texts for each in _nuget_sources(text))
    return any(not _USUAL_NUGET.fullmatch(each) and host_of(each) not in trusted for each in sources)


def _nuget_sources(text: str) -> Iterator[str]:
    for tag, inside in _NUGET_SOURCES.findall(text):
        yield from (
            _NUGET_VALUE.findall(inside) if tag.lower() == "packagesources" else inside.strip().split(";")
        )


def _has_own_gem_mirror(path: str, files: Files, trusted: Collection[str]) -> bool:
    """A mirror leaves the public registry's address in the lockfile, and may serve private gems too."""
    lines = [line for text in settings(path, files, ".bundle/config") for line in text.split("\n")]
    lines += [f"{name}: {value}" for name, value in os.environ.items()]
    mirrors = (line.rpartition(": ")[2].strip("\"' ") for line in lines if line.startswith("BUNDLE_MIRROR__"))
    return any(host_of(each) not in trusted for each in mirrors)
