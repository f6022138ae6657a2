"""The names that say whose project this is, and that must not reach a search engine."""

import re
import socket
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from urllib.parse import urlsplit

from msgspec import Struct

from wherewasi.explore.context import ExploreContext
from wherewasi.git.status import new_files_option
from wherewasi.lockfiles.compare import Files, UnreadableError, read, text_of
from wherewasi.lockfiles.formats import locked_ecosystem
from wherewasi.lockfiles.public_names import public_names
from wherewasi.model import limits
from wherewasi.model.errors import WherewasiError

_MANIFEST = re.compile(
    r"pyproject\.toml|setup\.(?:py|cfg)|Pipfile|package\.json|Cargo\.toml|Gemfile|composer\.json|pom\.xml"
    r"|build\.gradle(?:\.kts)?"
)
_WORD = re.compile(r"[\w-]+")
_PACKAGE = re.compile(r"@?\w+(?:[./-]\w+)*")
_SCOPED = re.compile(r'"(@[\w.-]+/[\w.-]+)" ?:')
# Parts of addresses that say nothing about whose they are.
_ANYONES = frozenset(
    "api app bitbucket code codeberg com dev git github gitlab internal local localhost net org search "
    "searx searxng stackexchange www".split()
)
_DECLARATION = "(class|struct|enum|type|interface|exception|record|object|function|def|const|let|var)"
_GREP_SECONDS = 10


class Names(Struct, frozen=True):
    """Each as `squashed` gives it."""

    private: frozenset[str] = frozenset()
    public: frozenset[str] = frozenset()
    """Of the dependencies that are known to be public."""

    def hide(self, text: str) -> str:
        def shown(found: re.Match[str]) -> str:
            readings = (found[0], *found[0].split("/"))
            return "(private)" if any(squashed(each) in self.private for each in readings) else found[0]

        return _PACKAGE.sub(shown, text)


def squashed(name: str) -> str:
    """`Acme_Vault`, `acme-vault` and `AcmeVault` are one name."""
    return "".join(filter(str.isalnum, name.casefold()))


def read_names(context: ExploreContext) -> Names:
    root = context.repository.root
    git = context.repository.git
    paths = git.read("ls-files", "-z", "--cached", *new_files_option(git))
    listed = sorted(set(paths.split("\0")), key=lambda path: path.count("/"))
    here = cache(partial(_worktree_file, root))
    lockfiles: list[tuple[str, Files]] = [(path, here) for path in listed if locked_ecosystem(path)]
    # A note may well name a package that is only on its way here.
    coming = {(each.path, each.commit) for each in context.local.dependencies if locked_ecosystem(each.path)}
    lockfiles += [(path, cache(partial(_committed_file, context, commit, path))) for path, commit in coming]
    private, public = set[str](), set[str]()
    unlocked = [each.name for each in context.local.dependencies if not locked_ecosystem(each.path)]
    doubtful = {part for name in unlocked for part in (name, *_parts(name))}
    for number, (path, files) in enumerate(lockfiles):
        try:
            if limits.COMPARED_LOCKFILES <= number < len(lockfiles) - len(coming):
                raise UnreadableError("there are too many")
            known = _public_packages(context, path, files, listed)
            public |= known
            private |= read(path, files).keys() - known
        except UnreadableError:
            with suppress(UnreadableError):
                doubtful |= set(_WORD.findall(text_of(files(path))))
    for path in (each for each in listed if _MANIFEST.fullmatch(each.rpartition("/")[2])):
        doubtful |= _compound_names(text_of(here(path)))
    allowed = set(map(squashed, public))
    doubtful |= {part for name in private for part in _parts(name)}
    hidden = set(map(squashed, (*private, *_own_names(context)))) | (set(map(squashed, doubtful)) - allowed)
    return Names(frozenset(each for each in hidden if len(each) > 1), frozenset(allowed - hidden))


def declared(context: ExploreContext, names: Collection[str]) -> set[str]:
    """Those of these identifiers that the project's own code declares. In doubt, all of them."""
    if not names:
        return set()
    either = "|".join(names)
    pattern = f"{_DECLARATION}[[:space:]]+({either})|({either})[[:space:]]*:?="
    options = ("-I", "-h", "-o", "-w", "-E", "--untracked", "--no-textconv", "--no-color")
    with suppress(WherewasiError):
        git = context.repository.git
        found = git.run("grep", *options, "--no-recurse-submodules", "-e", pattern, seconds=_GREP_SECONDS)
        if found.status in (0, 1):
            return set(names).intersection(_WORD.findall(found.output))
    return set(names)


def _public_packages(context: ExploreContext, path: str, files: Files, paths: list[str]) -> set[str]:
    ecosystem = locked_ecosystem(path) or ""
    return public_names(
        ecosystem, path, files, context.settings.public_indexes, context.repository.remotes.values(), paths
    )


def _worktree_file(root: Path, name: str) -> bytes | None:
    with suppress(OSError):
        if (root / name).is_file():
            with (root / name).open("rb") as file:
                return file.read(limits.LOCKFILE_BYTES)
    return None


def _committed_file(context: ExploreContext, commit: str, lockfile: str, name: str) -> bytes | None:
    """With the worktree's settings, where an untracked `.npmrc` may be."""
    local = None if name == lockfile else _worktree_file(context.repository.root, name)
    return context.local.files.read(commit, name) or local


def _compound_names(manifest: str) -> set[str]:
    """Without a lockfile nothing says where a package is from. Plain words cannot be told from prose."""
    scopes = {each.partition("/")[0] for each in _SCOPED.findall(manifest)} - {"@types"}
    return scopes | {each for each in _WORD.findall(manifest) if "-" in each.strip("-")}


def _parts(package: str) -> list[str]:
    """People say `vault` for `@acme/vault` and for `git.acme.example/team/vault/v2`."""
    return [each for each in package.split("/") if "." not in each and not re.fullmatch(r"v\d+", each)]


def _own_names(context: ExploreContext) -> Iterator[str]:
    """The project, its owners, its hosts and this machine."""
    yield from (context.repository.name, context.place.checkout.project.name)
    hosts = [
        socket.gethostname(),
        *(urlsplit(it).hostname or "" for it in context.settings.endpoints.values()),
    ]
    for remote in context.repository.remotes.values():
        if not remote.startswith("/"):
            host, *path = remote.split("/")
            hosts.append(host)
            yield from path
    labels = (label for host in hosts for label in host.split(".")[:-1] or [host])
    yield from (each for each in labels if each not in _ANYONES and not each.isdecimal())
