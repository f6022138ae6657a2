"""Who knows a checkout's features and files, from its history."""

import json
from collections.abc import Sequence

from msgspec import Struct

from wherewasi.code_index import features, ownership
from wherewasi.code_index.cache import read_mark, write_mark
from wherewasi.code_index.commits import read
from wherewasi.code_index.index_checkout import FEATURE_OWNERS, Index, checked_path, with_index
from wherewasi.code_index.ownership import Ownership
from wherewasi.code_index.progress import WorkProgress
from wherewasi.code_index.results import Feature, Owner
from wherewasi.engine import Engine
from wherewasi.model.errors import NotFoundError
from wherewasi.model.text import DAY, one_line, shorten
from wherewasi.projects.from_name import ResolvedProject

_KEPT = "ownership"
_FRESH_SECONDS = DAY
_OWNERS_IN_A_ROW = 3


class Analysis(Struct, frozen=True):
    ownership: Ownership
    is_new: bool
    features: list[tuple[Feature, list[Owner]]]


def analyse(
    engine: Engine,
    resolved: ResolvedProject,
    progress: WorkProgress,
    since: float | None,
    force: bool,
    by_feature: bool = True,
) -> Analysis:
    """Unless forced, one that is under a day old and looked as far back is used again."""

    def work(index: Index) -> Analysis:
        kept = None if force else _recent(engine, index)
        # "6 months ago" is a little later each time that it is said.
        if kept and (kept.since is None) == (since is None) and abs((kept.since or 0) - (since or 0)) < DAY:
            return _by_feature(index, kept, False) if by_feature else Analysis(kept, False, [])
        made = _anew(engine, index, since, progress)
        return _by_feature(index, made, True) if by_feature else Analysis(made, True, [])

    return with_index(engine, resolved, progress, work)


def view(engine: Engine, resolved: ResolvedProject, progress: WorkProgress) -> Analysis:
    """Over the whole history. An analysis of it from the last day is used again."""

    def work(index: Index) -> Analysis:
        kept = last if (last := _recent(engine, index)) and last.since is None else None
        return _by_feature(index, kept or _anew(engine, index, None, progress), not kept)

    return with_index(engine, resolved, progress, work)


def owners_of(
    engine: Engine,
    resolved: ResolvedProject,
    paths: Sequence[str],
    since: float | None,
    progress: WorkProgress,
) -> Analysis:
    """Each path stands as a feature of its own."""
    wanted = {pattern: [pattern] for pattern in map(checked_path, paths)}

    def work(index: Index) -> Analysis:
        groups = features.group(index.files, wanted)[: len(wanted)]
        if empty := next((each for each in groups if not each.files), None):
            raise NotFoundError(
                f"No indexed file is at “{shorten(one_line(empty.name), 80)}”.",
                "Check the path. `wherewasi code index` says what is left out.",
            )
        commits = read(index.db, index.repository, progress)
        made = ownership.analyse(index.repository, commits, index.files, since, engine.now())
        return Analysis(made, True, [(each, made.owners(each.files)) for each in groups])

    return with_index(engine, resolved, progress, work)


def markdown_table(analysis: Analysis) -> str:
    rows = [("Feature", "Paths", "Files", "Owners"), ("---",) * 4]
    for feature, owners in analysis.features:
        people = ", ".join(f"{each.name} ({each.share:.0%})" for each in owners[:_OWNERS_IN_A_ROW])
        rows.append((feature.name, ", ".join(feature.paths), str(len(feature.files)), people or "no commits"))
    escaped = ([one_line(cell).replace("|", "\\|") for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in escaped)


def _recent(engine: Engine, index: Index) -> Ownership | None:
    kept = Ownership.unpacked(text) if (text := read_mark(index.db, _KEPT)) else None
    return kept if kept and 0 <= engine.now() - kept.at < _FRESH_SECONDS else None


def _anew(engine: Engine, index: Index, since: float | None, progress: WorkProgress) -> Ownership:
    commits = read(index.db, index.repository, progress)
    made = ownership.analyse(index.repository, commits, index.files, since, engine.now())
    write_mark(index.db, _KEPT, made.packed())
    return made


def _by_feature(index: Index, analysed: Ownership, is_new: bool) -> Analysis:
    owned = [(each, analysed.owners(each.files)) for each in index.features]
    write_mark(
        index.db, FEATURE_OWNERS, json.dumps({it.name: owners[0].name for it, owners in owned if owners})
    )
    index.note_features()
    return Analysis(analysed, is_new, owned)
