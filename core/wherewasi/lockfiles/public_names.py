"""Whether a package's name is public, and so may be sent to an outside service. In doubt it is not.

A lockfile alone cannot tell, so this reads which registries the project and the user have configured.
"""

import fnmatch
import os
import posixpath
import re
import sys
import tomllib
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote, urlsplit

from wherewasi.lockfiles import registries
from wherewasi.lockfiles.compare import Files, read, text_of
from wherewasi.lockfiles.formats import locked_ecosystem
from wherewasi.lockfiles.packages import ELSEWHERE, Package
from wherewasi.lockfiles.registry_settings import beside, config_folder, host_of, own_file, settings
from wherewasi.model.hosts import address_of, is_inner_name

_ADDRESS = re.compile(r"https?://[^\s\"',\]]+")
_PIP_OPTION = re.compile(r"^[ \t]*(?:-i|-f|--(?:extra-)?index-url|--find-links)[ \t=]*(\S+)", re.MULTILINE)
_PIP_INCLUDE = re.compile(r"^[ \t]*(?:-[rc]|--requirement|--constraint)[ \t=]*(\S+)", re.MULTILINE)
# pip takes a setting's name in any case, and with or without its option's dashes.
_PIP_SETTING = re.compile(
    r"^[ \t]*(?:--)?(?:(?:extra[-_])?index[-_]url|find[-_]links)[ \t]*[=:](.*(?:\n[ \t]+\S.*)*)", re.M | re.I
)
_PYTHON_VARIABLES = (
    "PIP_INDEX_URL PIP_EXTRA_INDEX_URL UV_INDEX UV_DEFAULT_INDEX UV_INDEX_URL UV_EXTRA_INDEX_URL "
    "PIP_FIND_LINKS UV_FIND_LINKS PDM_PYPI_URL PIPENV_PYPI_MIRROR"
)
_NPM_SETTING = re.compile(r'^[ \t]*"?(?:(@[^\s:"]+):)?registry"?(?:[ \t]*=|\t* )[ \t]*"?([^\s"]+)', re.M)
_YARN_SERVER = re.compile(r"^( *)npmRegistryServer: *[\"']?([^\s\"']+)", re.MULTILINE)
_YARN_SCOPE = re.compile(r"^ +[\"']?@?([\w.-]+)[\"']?: *$", re.MULTILINE)
_GO_SETTING = re.compile(r"^GO(?:PRIVATE|NOPROXY|NOSUMDB)=(.*)", re.MULTILINE)
_REQUIREMENTS = re.compile(r"(?:requirements|constraints)[^/]*(?:/[^/]+)?\.(?:txt|in)$")
_PIP_FILE = "pip.ini" if sys.platform == "win32" else "pip.conf"


def public_names(
    ecosystem: str,
    path: str,
    files: Files,
    trusted: Collection[str],
    own: Iterable[str],
    paths: Iterable[str] = (),
) -> set[str]:
    """Of the lockfile at `path`, among the project's `paths`.

    `trusted` are hosts said to be public, and `own` the project's remotes.
    """
    if ecosystem != locked_ecosystem(path):  # a manifest does not say where a package is from
        return set()
    packages = [each for same in read(path, files).values() for each in same]
    if ecosystem == "Go":
        patterns = [
            *_go_private(),
            *(remote.rpartition("/")[0] for remote in own if not remote.startswith("/")),
        ]
        private = {
            it.name for it in packages if _is_inner(it.name.split("/")[0]) or _go_matches(it.name, patterns)
        }
    elif ecosystem == "npm":
        scopes = {scope for scope, url in _npm_registries(path, files) if host_of(url) not in trusted}
        private = {it.name for it in packages if "" in scopes or it.name.partition("/")[0] in scopes}
    elif ecosystem == "PyPI":
        hosts = {host_of(url) for url in _python_indexes(path, files, paths)} - set(trusted)
        # Poetry marks every package that is not from the usual index.
        unsaid = bool(hosts) and not path.endswith("poetry.lock")
        private = {it.name for it in packages if (host_of(it.origin) in hosts if it.origin else unsaid)}
    elif registries.may_hide_private_packages(ecosystem, path, files, paths, trusted):
        return set()
    else:
        private = set()
    placed = [
        it for it in packages if it.origin and it.name not in private and host_of(it.origin) not in trusted
    ]
    usual = {it for it in placed if _is_laid_out_as_usual(it, path)}
    # Two hosts of one kind cannot both be the public one.
    kinds = [host.endswith(".org") for host in {host_of(it.origin) for it in usual}]
    if len(kinds) > len(set(kinds)):
        usual = set()
    private |= {it.name for it in placed if it not in usual}
    return {each.name for each in packages} - private


def _is_laid_out_as_usual(package: Package, lockfile: str) -> bool:
    """The public registries answer at the root of a `.org` host or of Yarn's alias. Others seldom do."""
    if (host := host_of(package.origin)) == ELSEWHERE or not package.origin.startswith(f"https://{host}/"):
        return False
    place = unquote(urlsplit(package.origin).path)
    # Python's index, RubyGems' remote, Packagist's address for counting downloads, or a package's file.
    is_at_root = place.rstrip("/") in ("/simple", "", "/downloads") or place.startswith(
        ("/packages/", f"/{package.name}/-/")
    )
    is_yarns = lockfile.endswith("yarn.lock") and host.startswith("registry.")
    return is_at_root and (host.endswith(".org") or is_yarns)


def _is_inner(host: str) -> bool:
    return bool(address_of(host)) or is_inner_name(host)


def _shared_folders() -> list[Path]:
    if sys.platform == "win32":
        return [Path(os.environ.get("PROGRAMDATA", "C:/ProgramData"))]
    usual = ("/etc", "/Library/Application Support")
    return [Path(each) for each in (*usual, *os.environ.get("XDG_CONFIG_DIRS", "/etc/xdg").split(":"))]


def _python_indexes(path: str, files: Files, paths: Iterable[str]) -> Iterator[str]:
    for name in _PYTHON_VARIABLES.split():
        yield from _ADDRESS.findall(os.environ.get(name, ""))
    if path.endswith(".txt"):
        text = text_of(files(path))
        included = (
            posixpath.normpath(PurePosixPath(path).parent / name) for name in _PIP_INCLUDE.findall(text)[:20]
        )
        # Any of the others may include this one, or be what it was compiled from.
        for name in {path, *included, *filter(_REQUIREMENTS.search, paths)}:
            yield from _PIP_OPTION.findall(text_of(files(name)))
    shared = _shared_folders()
    own = (
        *(folder / name for folder in shared for name in (_PIP_FILE, f"pip/{_PIP_FILE}")),
        Path(os.environ.get("VIRTUAL_ENV", "/"), _PIP_FILE),
        Path.home() / "Library/Application Support/pip/pip.conf",
        config_folder() / "pip" / _PIP_FILE,
        Path.home() / ".pip/pip.conf",
        Path.home() / "pip/pip.ini",
        Path(os.environ.get("PIP_CONFIG_FILE", "")),
    )
    for text in (*beside(path, files, "pip.conf", "pip.ini", f".venv/{_PIP_FILE}"), *map(own_file, own)):
        yield from (url for value in _PIP_SETTING.findall(text) for url in _ADDRESS.findall(value))
    for text in (
        *beside(path, files, "pyproject.toml", "uv.toml"),
        *(own_file(folder / "uv/uv.toml") for folder in (config_folder(), *shared)),
    ):
        yield from _toml_indexes(text)
    if path.endswith(".lock") and PurePosixPath(path).name.startswith("pdm."):
        folders = (
            config_folder(),
            Path.home() / "Library/Application Support",
            Path.home() / "AppData/Local/pdm",
        )
        for text in (*beside(path, files, "pdm.toml"), *(own_file(it / "pdm/config.toml") for it in folders)):
            yield from _ADDRESS.findall(text)


def _toml_indexes(text: str) -> Iterator[str]:
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        yield ELSEWHERE
        return
    tools: dict[str, Any] = document.get("tool", {})
    tables = (
        document,
        *(tools.get(name, {}) for name in ("uv", "poetry", "pdm")),
        tools.get("uv", {}).get("pip", {}),
    )
    for table in tables:
        for key in ("index", "index-url", "extra-index-url", "source", "find-links"):
            yield from _ADDRESS.findall(repr(table.get(key, "")))


def _npm_registries(path: str, files: Files) -> Iterator[tuple[str, str]]:
    """Each with its scope, which is empty for the default one."""
    variables = ("npm_config_registry", "yarn_npm_registry_server", "yarn_registry", "bun_config_registry")
    yield from (("", value) for name, value in os.environ.items() if value and name.lower() in variables)
    named = (Path(value) for name, value in os.environ.items() if name.lower() == "npm_config_userconfig")
    for text in (*settings(path, files, ".npmrc", ".yarnrc"), *map(own_file, named)):
        yield from _NPM_SETTING.findall(text)
    for text in (
        *settings(path, files, "bunfig.toml", ".bunfig.toml"),
        own_file(config_folder() / ".bunfig.toml"),
    ):
        yield from _bun_registries(text)
    for text in settings(path, files, ".yarnrc.yml"):
        scope = ""
        for line in text.split("\n"):
            if named_scope := _YARN_SCOPE.match(line):
                scope = f"@{named_scope[1]}"
            elif found := _YARN_SERVER.match(line):
                yield scope if found[1] else "", found[2]


def _bun_registries(text: str) -> Iterator[tuple[str, str]]:
    try:
        install = tomllib.loads(text).get("install", {})
    except tomllib.TOMLDecodeError:
        install = {"registry": ELSEWHERE}
    named = {f"@{scope.removeprefix('@')}": it for scope, it in install.get("scopes", {}).items()}
    for scope, registry in {"": install.get("registry"), **named}.items():
        if registry:
            yield scope, str(registry.get("url", "") if isinstance(registry, dict) else registry)


def _go_private() -> list[str]:
    variables = "\n".join(f"{name}={value}" for name, value in os.environ.items() if name.startswith("GO"))
    files = (folder / "go/env" for folder in (config_folder(), Path.home() / "Library/Application Support"))
    values = _GO_SETTING.findall("\n".join([variables, *map(own_file, files)]))
    return [pattern.strip() for value in values for pattern in value.split(",") if pattern.strip()]


def _go_matches(module: str, patterns: Iterable[str]) -> bool:
    """As Go does: a pattern matches the start of a path, element by element."""
    parts = module.lower().split("/")
    split = (pattern.lower().rstrip("/").split("/") for pattern in patterns)
    return any(len(it) <= len(parts) and all(map(fnmatch.fnmatchcase, parts, it)) for it in split)
