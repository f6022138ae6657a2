"""A part of the history, read in one run of git, in which many branches' questions can be answered."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from wherewasi.git.repository import Repository

_MOST = 20_000
_FORMAT = "--format=%H%x00%P%x00%at%x00%ae%x00%(trailers:key=Co-authored-by,valueonly,separator=%x20)%x00%s"
_AGENTS_BY_ADDRESS = {
    "noreply@anthropic.com": "Claude",
    "noreply@openai.com": "Codex",
    "codex@openai.com": "Codex",
    "cursoragent@cursor.com": "Cursor",
}


class Commit(Struct, frozen=True):
    id: str
    parents: tuple[str, ...]
    at: int
    """The author's time."""
    email: str
    subject: str
    agent: str | None = None
    """The coding agent that it names as an author."""

    @property
    def origin(self) -> tuple[int, str]:
        """Return what stays the same when it is rebased or amended."""
        return self.at, self.email


def read_commits(repository: Repository, revisions: Iterable[str], *options: str) -> dict[str, Commit]:
    """Read what `git log` lists for these revisions, by id and in its order. `^` before one leaves it out."""
    if not (given := "".join(f"{each}\n" for each in revisions)):
        return {}
    options = (f"--max-count={_MOST}", "--ignore-missing", *options)
    listed = repository.git.read_given(given, "log", "-z", _FORMAT, *options, "--stdin").split("\0")
    commits = {}
    for commit, parents, at, email, authors, subject in zip(*[iter(listed)] * 6, strict=False):
        named = f"<{email}> {authors}".lower()
        agent = next((name for address, name in _AGENTS_BY_ADDRESS.items() if f"<{address}>" in named), None)
        commits[commit] = Commit(commit, tuple(parents.split()), int(at or 0), email, subject, agent)
    return commits


def reachable(commits: Mapping[str, Commit], tip: str | None) -> dict[str, Commit]:
    """Return those of the commits that `tip` leads to, itself first."""
    found: dict[str, Commit] = {}
    waiting = [tip] if tip else []
    while waiting:
        if (commit := commits.get(waiting.pop())) and commit.id not in found:
            found[commit.id] = commit
            waiting += commit.parents
    return found
