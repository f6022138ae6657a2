"""How much each new commit has to do with the user's work, and whether one seems to do it already."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.card.relevance import code_likeness
from wherewasi.card.relevance.code_likeness import Traits
from wherewasi.card.relevance.note_words import NoteWords
from wherewasi.card.relevance.own_work import OwnWork, is_written
from wherewasi.card.relevance.reverts import undone_commits
from wherewasi.card.relevance.runs import Run, runs_of
from wherewasi.git.commit_patches import CommitPatches
from wherewasi.git.new_commits import NewCommit
from wherewasi.model.file_kinds import is_changelog, is_test_file
from wherewasi.model.relevance import Relevance

_NEAR_LINES = 1
# An edit of a word or two is in too many commits to say much.
_LEAST_SIZE = 4
# A commit this many times larger than the user's edit begins to hold its words by chance.
_SPRAWL = 12
_ELSEWHERE = 0.7
_WORDS_WEIGHT = 0.9
_SAME_LINES = 0.3
_SAME_FUNCTION = 0.2
_LIKENESS_TO_MARK = 0.65
_DOCUMENT_ENDINGS = (".md", ".mdx", ".rst", ".adoc")


class _Theirs(Struct, frozen=True):
    """One commit's edits to the user's files."""

    message: str
    runs: Sequence[Run]
    traits: Traits


def weigh(
    work: OwnWork, commits: Sequence[NewCommit], read: Mapping[str, CommitPatches]
) -> dict[str, Relevance]:
    """Weigh the commits that were read, which come the newest first."""
    former = _former_paths(commits, work)
    theirs = {it.commit: _describe(it, read[it.commit], former) for it in commits if it.commit in read}
    every = [each.traits for each in theirs.values()]
    mine = [
        code_likeness.led_by_additions(code_likeness.discounted(traits, every))
        for traits in _ways_to_see(work)
    ]
    note = NoteWords(work.note, [each.message for each in theirs.values()])
    weighed = {commit: _relevance(work, mine, note, each) for commit, each in theirs.items()}
    undone, needs_code = undone_commits(commits, read), changes_code(work.runs)
    standing = [commit for commit in weighed if commit not in undone]
    if needs_code:
        standing = [commit for commit in standing if changes_code(theirs[commit].runs)]
    best = max(standing, key=lambda commit: weighed[commit].likeness, default=None)
    if best and weighed[best].likeness >= _LIKENESS_TO_MARK:
        weighed[best] = replace(weighed[best], may_do_this=True)
    return weighed


def changes_code(runs: Iterable[Run]) -> bool:
    """Say whether any edit is to more than tests, documents and comments, which do nobody's work on code."""
    return any(
        not code_likeness.is_remark(line)
        for run in runs
        if is_code_file(run.path)
        for line in (*run.removed, *run.added)
        if line
    )


def is_code_file(path: str) -> bool:
    return not (is_test_file(path) or path.endswith(_DOCUMENT_ENDINGS))


def message_of(commit: NewCommit, read: CommitPatches) -> str:
    """Return what a commit says of itself, in its message and in a changelog."""
    if commit.subject.startswith('Revert "'):  # those are the words of what it undoes
        return ""
    changelogs = (runs_of(path, patch) for path, patch in read.patches.items() if is_changelog(path))
    entries = [line for runs in changelogs for run in runs for line in run.added]
    return NoteWords.brief([commit.subject, *entries, *read.body.split("\n")])


def _former_paths(commits: Sequence[NewCommit], work: OwnWork) -> dict[str, str]:
    """Map the new names of the user's files to those that the user knows."""
    former: dict[str, str] = {}
    for commit in reversed(commits):
        for touch in commit.touches:
            if touch.old_path and touch.path not in work.texts:
                former[touch.path] = former.get(touch.old_path, touch.old_path)
    return former


def _describe(commit: NewCommit, read: CommitPatches, former: Mapping[str, str]) -> _Theirs:
    written = [(former.get(path, path), patch) for path, patch in read.patches.items() if is_written(path)]
    runs = [run for path, patch in written for run in runs_of(path, patch)]
    return _Theirs(message_of(commit, read), runs, code_likeness.traits_of(runs))


def _ways_to_see(work: OwnWork) -> list[Traits]:
    """Describe the unfinished edits, and the whole branch. Two people seldom test a thing alike."""
    ways = []
    for runs in (work.unfinished, work.runs) if work.committed else (work.unfinished,):
        outside_tests = code_likeness.traits_of(run for run in runs if not is_test_file(run.path))
        ways.append(outside_tests or code_likeness.traits_of(runs))
    return ways


def _relevance(work: OwnWork, mine: Sequence[Traits], note: NoteWords, theirs: _Theirs) -> Relevance:
    shares_lines, function, near = _find_near(work, theirs.runs)
    code = max(_code_share(traits, theirs.traits, code_likeness.traits_of(near)) for traits in mine)
    if code_likeness.holds_whole(theirs.runs, work.unfinished or work.committed):
        code = 1
    written_near = "\n".join([function or "", *(line for run in near for line in (*run.removed, *run.added))])
    words, word_share = note.shared_with(theirs.message, written_near)
    place = _SAME_LINES if shares_lines else _SAME_FUNCTION if function else 0
    quoted = near[0] if near else None
    return Relevance(
        shares_lines=shares_lines,
        function=function,
        words=words,
        likeness=code + _WORDS_WEIGHT * word_share + place,
        near=(quoted.path, quoted.changed[0].number) if quoted else None,
    )


def _find_near(work: OwnWork, runs: Sequence[Run]) -> tuple[bool, str | None, list[Run]]:
    """Return whether any run is on the user's lines, a function that both changed, and those runs."""
    on_lines, in_function, function = list[Run](), list[Run](), None
    for run in runs:
        spans = work.spans.get(run.path)
        if not spans or run.is_imports or not (span := work.maps[run.path].place(run)):
            continue
        nearest = min(spans, key=span.distance)
        shared = work.maps[run.path].shared_function(span, nearest)
        function = function or shared
        if span.distance(nearest) <= _NEAR_LINES:
            on_lines.append(run)
        elif shared:
            in_function.append(run)
    return bool(on_lines), function, [*on_lines, *in_function]


def _code_share(mine: Traits, theirs: Traits, theirs_near: Traits) -> float:
    """Return the share of the user's edit that a commit holds, from 0 to 1."""
    my_size = max(code_likeness.size(mine), _LEAST_SIZE)
    anywhere = code_likeness.shared_size(mine, theirs)
    near = min(code_likeness.shared_size(mine, theirs_near), anywhere)
    sprawl = max(code_likeness.size(theirs) / (_SPRAWL * my_size), 1)
    return float((near + _ELSEWHERE * (anywhere - near)) / my_size / sprawl**0.5)
