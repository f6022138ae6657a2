"""The commits behind HEAD, with the paths that each changed. A commit is read from git only once."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from sqlite3 import Connection

from msgspec import Struct

from wherewasi.code_index import scores
from wherewasi.code_index.progress import WorkProgress
from wherewasi.git.repository import Repository
from wherewasi.git.runner import Git
from wherewasi.model import limits
from wherewasi.model.errors import UnavailableError
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.text import one_line, printable

# As many ids as fit on a Windows command line.
_BATCH = 400
_MESSAGE_CHARS = 4_000
_PATHS = 2_000
_FORMAT = "--format=%x00%H%x00%at%x00%an <%ae>%n%(trailers:key=Co-authored-by,valueonly,unfold)%x00%B"
_PLAIN = ("--no-ext-diff", "--no-textconv", "--no-color", "--no-notes", "--no-relative", "--root")


class Commit(Struct, frozen=True):
    id: str
    parents: tuple[str, ...]
    at: float
    people: tuple[str, ...]
    """The author, then the co-authors, each as `Name <address>` and before the mailmap."""
    message: str
    paths: tuple[str, ...]
    """Under the names that they have now. A merge's are those that it brought in."""
    moved: frozenset[str]
    """Those of them that it only renamed."""
    terms: str


def read(db: Connection, repository: Repository, progress: WorkProgress) -> list[Commit]:
    """The newest first, and each before its parents."""
    git = repository.git
    if not (head := git.probe("rev-parse", "--quiet", "--verify", "HEAD^{commit}")):
        return []
    listed = git.read("rev-list", "--date-order", "--parents", f"-{limits.CODE_COMMITS}", head, "--")
    parents = {first: tuple(rest) for first, *rest in map(str.split, listed.splitlines())}
    known = {each for (each,) in db.execute("SELECT id FROM commits")}
    if len(known) > 2 * limits.CODE_COMMITS:
        db.executemany("DELETE FROM commits WHERE id = ?", [(each,) for each in known - parents.keys()])
    missing, edge = [each for each in parents if each not in known], _shallow_edge(repository)
    for start in range(0, len(missing), _BATCH):
        progress.step("Reading history", start, len(missing))
        rows = _described(repository, missing[start : start + _BATCH], edge)
        db.executemany("INSERT OR REPLACE INTO commits VALUES (?, ?, ?, ?, ?, ?)", rows)
        db.commit()
    stored = {row[0]: row[1:] for row in db.execute("SELECT * FROM commits")}
    # Deepening a clone shows what the commits at its edge really changed.
    db.executemany("DELETE FROM commits WHERE id = ?", [(each,) for each in edge])
    commits, renamed = [], dict[str, str]()
    for each in filter(stored.__contains__, parents):
        at, people, message, packed, terms = stored[each]
        changed = [(renamed.get(path, path), old, is_same) for path, old, is_same in json.loads(packed)]
        paths, moved = tuple(it[0] for it in changed), frozenset(it[0] for it in changed if it[2])
        commits.append(Commit(each, parents[each], at, (*people.split("\n"),), message, paths, moved, terms))
        if len(parents[each]) == 1:
            renamed |= {old: path for path, old, _ in changed if old}
    return commits


def _shallow_edge(repository: Repository) -> set[str]:
    """Each of these seems to have written every file."""
    try:
        return set((repository.common_dir / "shallow").read_text("ascii", "replace").split())
    except OSError:
        return set()


def _log(git: Git, ids: Sequence[str]) -> str:
    """A partial clone may lack the contents that show a rename, or even the trees, and either can be slow."""
    log = ("log", "--no-walk=unsorted", "-z", _FORMAT, *_PLAIN)
    for renames in (("-M", "-l200"), ("-M100%",), ("--no-renames",)):
        with suppress(UnavailableError):
            return git.read(*log, "--name-status", "--diff-merges=first-parent", *renames, *ids, "--")
    return git.read(*log, *ids, "--")


def _described(repository: Repository, ids: Sequence[str], edge: set[str]) -> Iterator[tuple[object, ...]]:
    fields = _log(repository.git, ids).split("\0")[::-1]
    while len(fields) > 4:
        _, commit, at, people, message = (fields.pop() for _ in range(5))
        paths = []
        while fields and (status := fields[-1].strip()):
            fields.pop()
            old = mask_secrets(fields.pop()) if status[0] in "RC" else None
            paths.append((mask_secrets(fields.pop()), old, status == "R100"))
        message = printable(mask_secrets(message[: 2 * _MESSAGE_CHARS]))[:_MESSAGE_CHARS].strip()
        yield (
            commit,
            int(at) if at.isdecimal() else 0,
            "\n".join(one_line(it) for it in mask_secrets(people[:_MESSAGE_CHARS]).split("\n") if it.strip()),
            message,
            json.dumps([] if commit in edge else paths[:_PATHS]),
            scores.kept_terms(message),
        )
