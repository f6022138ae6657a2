"""What every lockfile and manifest is read into."""

from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct

ELSEWHERE = "elsewhere"
"""From a repository, a folder, a link or a registry of the project's own."""

FROM_A_LINK = "(from a link)"
"""It stands for an address, which may hold a token, and says nothing short about the version."""
LINK_KEYS = frozenset({"git", "hg", "svn", "bzr", "path", "url", "file"})
"""In a dependency's table, each says that it is not from a registry."""

Sibling = Callable[[str], str]
"""Gives the text of a file beside the lockfile, such as its manifest. It is empty if there is none."""


class Package(Struct, frozen=True):
    name: str
    version: str
    direct: bool
    origin: str = ""
    """The address that it was resolved from, `ELSEWHERE`, or empty if the file does not say."""
    detail: str = ""
    """What else decides its code, such as a commit or features. It is compared, and never shown."""
    tooling: bool = False
    """True if the project wants it only for development, tests, docs or linting, or as an option."""


def are_tooling(copies: Sequence[Package]) -> bool:
    """Say whether every use of one package is as tooling. The project's own uses decide, if it has any."""
    return all(each.tooling for each in [it for it in copies if it.direct] or copies)


def is_marked_optional(wanted: object) -> bool:
    """Say whether a manifest's entry is a table with `optional = true`, as Poetry's and Cargo's may be."""
    return isinstance(wanted, Mapping) and wanted.get("optional") is True


class UnknownVersionError(ValueError):
    """The file is in a version of its format that may mean something else."""

    def __init__(self, version: object) -> None:
        super().__init__(f"its format, version {str(version)[:20]}, is not known to this release")


def require_version(found: object, known: range) -> None:
    """A minor version only adds to a format."""
    major = str(found).partition(".")[0]
    if not major.isdecimal() or int(major) not in known:
        raise UnknownVersionError(found)
