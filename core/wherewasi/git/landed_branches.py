"""Finding, among many branches, those that a squash or a rebase has taken in. It runs git four times."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from wherewasi.git.commit_graph import Commit, read_commits
from wherewasi.git.repository import Repository
from wherewasi.git.squashes import PATCH, RAW, changed_blobs, signature
from wherewasi.model import limits
from wherewasi.model.text import DAY

_SEARCHED_COMMITS = 3000
_COMPARED_BYTES = 32 * limits.MIB
_RAW_HEADING = re.compile(r"(?:^|(?<=\0))([0-9a-f]{40,64})\0(?=:)")
_PATCH_HEADING = re.compile(r"^([0-9a-f]{40,64})\n", re.M)

Work = Mapping[str, Commit]
"""A branch's commits that the shared branches lack."""


def landed_tips(repository: Repository, works: Mapping[str, Work], landing: str) -> set[str]:
    """Return those of the tips whose work `landing` has, as the same commits or as one made of them all."""
    if not works:
        return set()
    since = min(max(commit.at for commit in work.values()) for work in works.values()) - DAY
    span = (f"--since=@{max(since, 0)} +0000", f"--max-count={_SEARCHED_COMMITS}")
    forks = {tip: _forks(work) for tip, work in works.items()}
    line = read_commits(repository, [landing], "--first-parent", *span)
    age = {commit: number for number, commit in enumerate(line)}
    # A branch that has merged its base in has several forks, and its work is what came after the last.
    fork = {tip: min(forks[tip], key=lambda it: age.get(it, len(age))) for tip in works if forks[tip]}
    fork = {tip: commit for tip, commit in fork.items() if commit != landing}
    if not fork or not line:
        return set()
    marks = {(*commit.origin, commit.subject) for commit in line.values()}
    rebased = {tip for tip in fork if _is_among(works[tip], marks)}
    return rebased | _squashed(repository, {tip: fork[tip] for tip in fork.keys() - rebased}, line, age)


def _forks(work: Work) -> list[str]:
    return [parent for commit in work.values() for parent in commit.parents if parent not in work]


def _is_among(work: Work, marks: set[tuple[int, str, str]]) -> bool:
    plain = [commit for commit in work.values() if len(commit.parents) < 2]
    return bool(plain) and all((*commit.origin, commit.subject) in marks for commit in plain)


def _squashed(
    repository: Repository, fork: Mapping[str, str], line: Mapping[str, Commit], age: Mapping[str, int]
) -> set[str]:
    oldest = max((age.get(commit, len(age)) for commit in fork.values()), default=0)
    since_forks = {it.id: it.parents[0] for it in line.values() if it.parents and age[it.id] < oldest}
    parents = {**since_forks, **fork}
    raw = _differences(repository, parents, RAW, _RAW_HEADING)
    blobs = {commit: dict(changed_blobs(text)) for commit, text in raw.items()}
    by_paths = defaultdict(list)
    for commit in since_forks.keys() & blobs.keys():
        by_paths[frozenset(blobs[commit])].append(commit)
    alike = [
        (tip, commit)
        for tip in fork.keys() & blobs.keys()
        for commit in by_paths[frozenset(blobs[tip])]
        if age[commit] < age.get(fork[tip], len(age))
    ]
    squashed = {tip for tip, commit in alike if blobs[tip] == blobs[commit]}
    # Where others have changed the same files, only the changed lines can tell.
    doubtful = [pair for pair in alike if pair[0] not in squashed]
    compared = {each: parents[each] for pair in doubtful for each in pair}
    patches = _differences(repository, compared, PATCH, _PATCH_HEADING)
    sums = {commit: signature(patch) for commit, patch in patches.items()}
    return squashed | {tip for tip, commit in doubtful if sums.get(tip) and sums[tip] == sums.get(commit)}


def _differences(
    repository: Repository, parents: Mapping[str, str], options: Iterable[str], heading: re.Pattern[str]
) -> dict[str, str]:
    """Return each commit's difference from the parent that is given for it."""
    if not parents:
        return {}
    given = "".join(f"{commit} {parent}\n" for commit, parent in parents.items())
    output = repository.git.read_given(
        given, "diff-tree", "-r", "--stdin", *options, most_bytes=_COMPARED_BYTES
    )
    _, *parts = heading.split(output)
    return dict(zip(parts[::2], parts[1::2], strict=True))
