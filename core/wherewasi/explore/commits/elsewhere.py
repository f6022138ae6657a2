"""New commits that matter although they touch none of the user's files."""

from collections.abc import Collection, Sequence

from wherewasi.card.concerns import Concern
from wherewasi.card.relevance.note_words import NoteWords
from wherewasi.card.relevance.own_work import is_written
from wherewasi.card.relevance.reverts import undone_commits
from wherewasi.card.relevance.weigh import is_code_file, message_of
from wherewasi.card.upstream_changes import ChangeScan
from wherewasi.explore.commits.changed_symbols import ChangedSymbol
from wherewasi.git.commit_patches import read_commit_patches
from wherewasi.git.new_commits import NewCommit, Touch
from wherewasi.model.file_kinds import is_changelog, is_test_file
from wherewasi.model.relevance import Relevance

_READ_MESSAGES = 2_000
_BY_WORDS = 2
# With no code in common, the words must do more.
_LEAST_SHARE = 0.5
_SHARE_TO_MARK = 0.75
_QUOTED_FILES = 5


def find(scan: ChangeScan, symbols: Sequence[ChangedSymbol], topic: str | None) -> list[Concern]:
    """Find those that change a symbol which the user uses, and those that say what the note or topic does."""
    known = {each.new_commit.commit for each in scan.concerns}
    branch_of = {
        it.commit: branch for branch in scan.branches for it in branch.commits if it.commit not in known
    }
    others = {it.commit: it for branch in scan.branches for it in branch.commits if it.commit not in known}
    relevance = _by_words(scan, list(reversed(others.values()))[:_READ_MESSAGES], topic)
    defining = {(it.commit.commit, it.path) for it in symbols if it.commit.commit in others}
    chosen = [others[commit] for commit in dict.fromkeys([*relevance, *sorted(it for it, _ in defining)])]
    touches = {each.commit: _telling_touches(each, defining) for each in chosen}
    paths = [path for each in touches.values() for it in each for path in (it.path, it.old_path) if path]
    read = read_commit_patches(scan.branch_state.repository, chosen, [*paths, *_changelogs(chosen)])
    return [
        Concern(
            each,
            touches[each.commit],
            branch_of[each.commit],
            relevance.get(each.commit, Relevance()),
            read.get(each.commit),
        )
        for each in chosen
    ]


def _by_words(scan: ChangeScan, commits: Sequence[NewCommit], topic: str | None) -> dict[str, Relevance]:
    if not (subject := topic or scan.own_work.note):
        return {}
    read = read_commit_patches(scan.branch_state.repository, commits, _changelogs(commits))
    undone = undone_commits(commits, read)
    standing = {it.commit: it for it in commits if it.commit in read and it.commit not in undone}
    messages = {commit: message_of(each, read[commit]) for commit, each in standing.items()}
    note = NoteWords(subject, list(messages.values()))
    shared = {commit: note.shared_with(message) for commit, message in messages.items()}
    best = sorted(shared, key=lambda commit: -shared[commit][1])[:_BY_WORDS]
    may_claim = not topic and not any(each.relevance.may_do_this for each in scan.concerns)
    found = {}
    for commit in best:
        words, share = shared[commit]
        if share >= _LEAST_SHARE:
            touches_code = any(
                is_code_file(it.path) and is_written(it.path) for it in standing[commit].touches
            )
            claims = may_claim and touches_code and commit == best[0] and share >= _SHARE_TO_MARK
            found[commit] = Relevance(words=words, likeness=share, may_do_this=claims)
    return found


def _telling_touches(commit: NewCommit, defining: Collection[tuple[str, str]]) -> tuple[Touch, ...]:
    """Choose the files that define a changed symbol, or else the first that a person wrote."""
    homes = [it for it in commit.touches if (commit.commit, it.old_path or it.path) in defining]
    written = sorted(
        (it for it in commit.touches if is_written(it.path)), key=lambda it: is_test_file(it.path)
    )
    return tuple(homes or written[:_QUOTED_FILES] or commit.touches[:1])


def _changelogs(commits: Sequence[NewCommit]) -> list[str]:
    return [touch.path for commit in commits for touch in commit.touches if is_changelog(touch.path)]
