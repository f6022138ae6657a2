"""Which new commit brings each conflict, so that the two are one finding."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec import Struct

from wherewasi.card.compare import conflict_sides
from wherewasi.card.concerns import Concern, is_routine
from wherewasi.card.relevance.runs import runs_of
from wherewasi.card.upstream_changes import ChangeScan
from wherewasi.model.clashes import ConflictSides
from wherewasi.model.errors import WherewasiError
from wherewasi.model.upstream_changes import Change

_COMPARED = 20
_SHORTEST_LINE = 4


class TracedConflict(Struct, frozen=True):
    change: Change
    sides: ConflictSides | None
    cause: str | None
    """The commit, if it is new and can be told."""


def trace(scan: ChangeScan, conflicts: Sequence[Change]) -> Iterator[TracedConflict]:
    compared: dict[str, ConflictSides] = {}
    if paths := [each.where for each in conflicts[:_COMPARED]]:
        with suppress(WherewasiError):
            compared = {each.path: each for each in conflict_sides(scan.branch_state, paths)}
    for change in conflicts:
        path, sides = change.where, compared.get(change.where)
        # A clash in a changelog must not lift a commit that is otherwise of no interest.
        suspects = (each for each in scan.concerns if not (each.is_minor and is_routine(path)))
        cause = next((each for each in suspects if _brings(each, path, sides)), None)
        yield TracedConflict(change, sides, cause.new_commit.commit if cause else None)


def _brings(concern: Concern, path: str, sides: ConflictSides | None) -> bool:
    """A commit brings a conflict if it wrote their side of it, or moved the file, or took the lines out."""
    touch = next((each for each in concern.touches if path in (each.path, each.old_path)), None)
    if touch is None:
        return False
    if sides is None or not sides.clashes:
        return touch.status != "M"
    theirs = {line.strip() for line in sides.clashes[0].theirs if len(line.strip()) >= _SHORTEST_LINE}
    patch = concern.read.patches.get(touch.path, "") if concern.read else ""
    if any(not theirs.isdisjoint(run.added) for run in runs_of(path, patch)):
        return True
    near = concern.relevance.near
    return concern.relevance.shares_lines and near is not None and near[0] == path
