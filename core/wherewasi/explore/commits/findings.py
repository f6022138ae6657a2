"""A commit as one finding, with its conflicts, its change and its changelog entry."""

from collections.abc import Sequence

from wherewasi.capture.branch_state import BranchState
from wherewasi.card.concerns import Concern, is_routine
from wherewasi.explore.commits import quotes
from wherewasi.explore.commits.changed_symbols import ChangedSymbol
from wherewasi.explore.commits.conflicts import TracedConflict
from wherewasi.model.file_kinds import is_changelog, is_test_file
from wherewasi.model.findings import SEVERAL_CONFLICTS, Finding, Kind
from wherewasi.model.ids import SHORT_COMMIT
from wherewasi.model.patches import hunk_lines
from wherewasi.model.symbols import defined_by

SOURCE = "git"
_NAMED_FILES = 2
_NAMED_SYMBOLS = 2
_QUOTED_CONFLICTS = 2
# No closeness to the hypothesis lifts another finding above this.
_FIRST = 2
_SAME_LINES = 1.0
_SAME_FUNCTION = 0.9
_USED_SYMBOL = 0.85
_SHARED_WORDS = 0.4
_SAME_FILE = 0.35
_ROUTINE_FILE = 0.1
_LIKENESS_WEIGHT = 0.3


def commit_key(commit: str) -> str:
    return f"commit {commit}"


def of_commit(
    state: BranchState,
    concern: Concern,
    conflicts: Sequence[TracedConflict],
    symbols: Sequence[ChangedSymbol],
) -> Finding:
    commit, read = concern.new_commit.commit, concern.read
    paragraphs = _conflict_paragraphs(conflicts)
    if read:
        changelogs = (pair for pair in read.patches.items() if is_changelog(pair[0]))
        entries = [quotes.changelog_entry(path, patch) for path, patch in changelogs]
        paragraphs += [quotes.message(read.body), *entries[:1], _edit(state, concern, symbols)]
    reasons = [
        concern.relevance.reason,
        *(each.reason for each in symbols[:_NAMED_SYMBOLS]),
        _origin(concern),
    ]
    return Finding(
        SOURCE,
        commit_key(commit),
        concern.text,
        "\n\n".join(filter(None, paragraphs)),
        " ".join(filter(None, reasons)),
        _page_of(state, concern),
        read.at if read else None,
        urgency=_urgency(concern, bool(conflicts), bool(symbols)),
        kind=Kind.COMMIT,
        is_minor=concern.is_minor and not conflicts and not symbols,
        reference=commit[:SHORT_COMMIT],
    )


def of_conflicts(conflicts: Sequence[TracedConflict]) -> Finding:
    """Make one finding of the conflicts that no new commit explains."""
    if len(conflicts) == 1:
        key, title = f"conflict {conflicts[0].change.where}", conflicts[0].change.text
    else:
        key, title = SEVERAL_CONFLICTS, "This branch has conflicts"
    text, why = "\n\n".join(_conflict_paragraphs(conflicts)), "Merging or rebasing will stop here."
    urgency = 0.6 if all(is_routine(each.change.where) for each in conflicts) else 0.9
    return Finding(SOURCE, key, title, text, why, urgency=urgency, kind=Kind.WARNING)


def _conflict_paragraphs(conflicts: Sequence[TracedConflict]) -> list[str]:
    code_first = sorted(conflicts, key=lambda each: is_routine(each.change.where))
    return [
        quotes.clash(each.change.where, each.sides if number < _QUOTED_CONFLICTS else None)
        for number, each in enumerate(code_first)
    ]


def _urgency(concern: Concern, has_conflicts: bool, changes_a_symbol: bool) -> float:
    """The same lines and functions come first, then the symbols that the user calls, then words."""
    relevance = concern.relevance
    if relevance.may_do_this:
        return _FIRST
    if has_conflicts or relevance.shares_lines:
        urgency = _SAME_LINES
    elif relevance.function:
        urgency = _SAME_FUNCTION
    elif changes_a_symbol or concern.moves_a_file:
        urgency = _USED_SYMBOL
    elif relevance.is_related:
        urgency = _SHARED_WORDS
    else:
        return _ROUTINE_FILE if concern.is_routine else _SAME_FILE
    return urgency + _LIKENESS_WEIGHT * min(relevance.likeness, 1)


def _origin(concern: Concern) -> str:
    paths = sorted((each.path for each in concern.touches), key=is_routine)
    more = f" and {len(paths) - _NAMED_FILES} more" if len(paths) > _NAMED_FILES else ""
    files = ", ".join(paths[:_NAMED_FILES]) + more or "no file"
    author = concern.read.author if concern.read else "It"
    return f"{author} changed {files} on {concern.branch.name} ({concern.new_commit.commit[:SHORT_COMMIT]})."


def _edit(state: BranchState, concern: Concern, symbols: Sequence[ChangedSymbol]) -> str:
    """Quote the change that is nearest to the user's, or else one to the file that matters most."""
    patches = concern.read.patches if concern.read else {}
    if (near := concern.relevance.near) and near[0] in patches:
        return quotes.edit(near[0], patches[near[0]], near[1])
    for symbol in symbols:
        patch = patches.get(symbol.path, "")
        removed = (line for line in hunk_lines(patch) if line.mark != "+" and symbol.name in line.text)
        if defining := next((line for line in removed if defined_by(line.text.strip())), None):
            return quotes.edit(symbol.path, patch, defining.number)
    paths = [it.path for it in concern.touches if it.path in patches and not is_changelog(it.path)]
    path = min(paths, key=lambda it: (is_routine(it), it not in state.paths, is_test_file(it)), default=None)
    return quotes.edit(path, patches[path]) if path else ""


def _page_of(state: BranchState, concern: Concern) -> str | None:
    """GitHub, GitLab and their relatives all answer at this path."""
    remote = state.tips.refs.remote_of(concern.branch.reference) or next(iter(state.tips.remotes), "")
    address = state.repository.remotes.get(remote, "/")
    return None if address.startswith("/") else f"https://{address}/commit/{concern.new_commit.commit}"
