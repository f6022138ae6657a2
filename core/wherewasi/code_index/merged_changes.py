"""History as people made it: each merged pull request as one change, and every other commit as its own."""

import re
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.code_index.commits import Commit
from wherewasi.code_index.scores import kept_terms

_MERGES = (
    re.compile(r"\AMerge pull request #(\d{1,9}) from .*"),
    re.compile(r"^See merge request \S*!(\d{1,9})$", re.M),
    re.compile(r"\AMerged in \S+ \(pull request #(\d{1,9})\)"),
)
_SQUASH = re.compile(r"\A(.*?)(?<! ) *\([#!](\d{1,9})\)$", re.M)
_MERGE_SUBJECT = re.compile(r"\AMerge branch '.*")
_TRAILER = re.compile(r"^(?:[A-Z][\w-]+-[Bb]y: |Change-Id: |\(cherry picked from |-{3,}$).*\n?", re.M)
_COMMITS_OF_A_REQUEST = 30


class MergedChange(Struct, frozen=True):
    title: str
    body: str
    at: float
    paths: tuple[str, ...]
    terms: str
    author: str | None = None
    commit: str | None = None
    number: int | None = None
    """Of its pull request."""
    url: str | None = None
    issues: tuple[tuple[int, str], ...] = ()
    """The numbers and titles of those that it closed, if a forge told of them."""
    remarks: tuple[str, ...] = ()
    """What its reviewers said."""
    labels: tuple[str, ...] = ()


def changes_in(history: Sequence[Commit]) -> list[MergedChange]:
    """The newest first. A merge that names no pull request is no change."""
    commits = {each.id: each for each in history}
    requests = {each.id: found for each in history if (found := _request(each))}
    # A request's own commits end where they meet a line that requests were merged into.
    trunk = set[str]()
    for start in (*list(commits)[:1], *(each for each in requests if len(commits[each].parents) > 1)):
        trunk.update([each.id for each in _line_from(start, commits, trunk)])
    changes, taken = [], set[str]()
    for commit in history:
        if commit.id in taken:
            continue
        if commit.id in requests:
            side = _line_from(commit.parents[1], commits, trunk) if len(commit.parents) > 1 else ()
            own = [each for each in side if len(each.parents) < 2]
            taken.update(each.id for each in own)
            changes.append(_merged(commit, *requests[commit.id], own[::-1][:_COMMITS_OF_A_REQUEST]))
        elif len(commit.parents) < 2:
            changes.append(_change(commit, commit.message))
    return changes


def _request(commit: Commit) -> tuple[int, str] | None:
    """Its number, and the message without the forge's own words."""
    for pattern in _MERGES:
        if found := pattern.search(commit.message):
            return int(found[1]), _MERGE_SUBJECT.sub("", commit.message.replace(found[0], "", 1)).strip()
    if found := _SQUASH.match(commit.message):
        return int(found[2]), found[1] + commit.message[found.end() :]
    return None


def _line_from(start: str, commits: Mapping[str, Commit], until: set[str]) -> Iterator[Commit]:
    while start not in until and (commit := commits.get(start)):
        yield commit
        start = commit.parents[0] if commit.parents else ""


def _merged(commit: Commit, number: int, message: str, own: Sequence[Commit]) -> MergedChange:
    paragraphs = (it for text in (message, *(each.message for each in own)) for it in text.split("\n\n"))
    change = _change(commit, "\n\n".join(dict.fromkeys(filter(None, paragraphs))))
    terms = " ".join((kept_terms(message), *(each.terms for each in own))) if own else commit.terms
    return replace(change, number=number, terms=terms, author=_author(own[0] if own else commit))


def _change(commit: Commit, message: str) -> MergedChange:
    title, _, body = message.partition("\n")
    body = _TRAILER.sub("", body).strip()
    return MergedChange(
        title.strip(), body, commit.at, commit.paths, commit.terms, _author(commit), commit.id
    )


def _author(commit: Commit) -> str | None:
    return commit.people[0].partition(" <")[0] or None
