"""Which files are lockfiles, and what changed between two states of one."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from wherewasi.lockfiles import cargo_and_go, javascript, python
from wherewasi.lockfiles.packages import Package, Sibling, UnknownVersionError
from wherewasi.model.encodings import decode_text
from wherewasi.model.upstream_changes import DependencyChange

Files = Callable[[str], bytes | None]
"""Gives a file by its path in one commit. It may raise `UnreadableError`."""
_Reader = Callable[[str, Sibling], Iterable[Package]]

_FORMATS: tuple[tuple[str, str, _Reader], ...] = (
    (r"uv\.lock", "PyPI", python.read_uv),
    (r"poetry\.lock", "PyPI", python.read_poetry),
    (r"pylock(?:\.[^./]+)?\.toml", "PyPI", python.read_pylock),
    (
        r"(?:[^/]*[-_.])?requirements(?:[-_.][^/]*)?\.txt|requirements/[^/]+\.txt",
        "PyPI",
        python.read_requirements,
    ),
    (r"package-lock\.json|npm-shrinkwrap\.json", "npm", javascript.read_npm),
    (r"pnpm-lock\.yaml", "npm", javascript.read_pnpm),
    (r"yarn\.lock", "npm", javascript.read_yarn),
    (r"Cargo\.lock", "crates.io", cargo_and_go.read_cargo),
    (r"go\.mod", "Go", cargo_and_go.read_go),
)
_PATTERNS = [(re.compile(rf"(?:^|/)(?:{name})$"), ecosystem, read) for name, ecosystem, read in _FORMATS]
_ENDINGS = (".lock", ".toml", ".txt", ".json", ".yaml", ".mod")
_CONFLICT_MARKER = re.compile(r"^<{7} ", re.MULTILINE)


class UnreadableError(Exception):
    """Its text completes the sentence "The file could not be read: ..."."""


def is_lockfile(path: str) -> bool:
    return path.endswith(_ENDINGS) and any(pattern.search(path) for pattern, _, _ in _PATTERNS)


def compare(
    path: str, before: Files, after: Files, old_path: str | None = None, commit: str = ""
) -> list[DependencyChange]:
    """The direct ones first. `commit` is the one that `after` reads."""
    ecosystem, old, new = _format(path)[0], read(old_path or path, before), read(path, after)
    changes = []
    for name in sorted(old.keys() | new.keys()):
        sides = (old.get(name, []), new.get(name, []))
        # Another copy deeper in the tree may move while the one that the project uses stays.
        was, now = ({each.version for each in side if each.direct} for side in sides)
        every = [{each.version for each in side} for side in sides]
        if every[0] != every[1]:
            direct = was != now
            was, now = (was or every[0], now or every[1]) if direct else every
            gone, come = (was - now, now - was) if was - now and now - was else (was, now)
            changes.append(
                DependencyChange(ecosystem, name, _listed(gone), _listed(come), direct, path, commit)
            )
    return sorted(changes, key=lambda change: not change.direct)


def read(path: str, files: Files) -> dict[str, list[Package]]:
    """A file that is not there has no packages."""

    if not (text := text_of(files(path))).strip():
        return {}
    if _CONFLICT_MARKER.search(text):
        raise UnreadableError("it has conflict markers")
    found: dict[str, list[Package]] = defaultdict(list)
    try:
        for each in _format(path)[1](
            text + "\n", lambda name: text_of(files(path[: path.rfind("/") + 1] + name))
        ):
            found[each.name.strip()].append(
                Package(each.name, each.version.strip(), each.direct, each.origin.strip())
            )
    except UnknownVersionError as error:
        raise UnreadableError(str(error)) from error
    except ValueError as error:
        raise UnreadableError(f"it is damaged ({str(error)[:100]})") from error
    except (LookupError, TypeError, AttributeError, RecursionError) as error:
        raise UnreadableError("it is not laid out as such a file should be") from error
    return found


def text_of(raw: bytes | None) -> str:
    """Return the text with plain line ends, and no spaces before them."""
    text = decode_text(raw or b"", "replace")
    lines = re.sub(r"\r+\n?", "\n", text).rstrip("\x1a\0").split("\n")
    return "\n".join(each.rstrip(" \t") for each in lines)


def _format(path: str) -> tuple[str, _Reader]:
    return next((ecosystem, reader) for pattern, ecosystem, reader in _PATTERNS if pattern.search(path))


def _listed(versions: set[str]) -> str | None:
    return ", ".join(sorted(versions)) or None
