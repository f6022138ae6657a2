"""Searching a checkout's code. The index is brought up to date first, so the first search makes it."""

from msgspec import Struct

from wherewasi.code_index import write_summaries
from wherewasi.code_index.index_checkout import Index, with_index
from wherewasi.code_index.matches import CodeMatches, Match, find
from wherewasi.code_index.progress import WorkProgress
from wherewasi.code_index.update import Indexed, Options
from wherewasi.engine import Engine
from wherewasi.model import limits
from wherewasi.model.coverage import GAP, RICH, SPARSE, Coverage
from wherewasi.model.errors import InvalidError
from wherewasi.model.ids import derived_id
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.search_results import Hit, Results
from wherewasi.model.text import counted, well_formed
from wherewasi.projects.from_name import ResolvedProject

CODE = "code"
_MOST_TERMS_SHARE = 0.75
_TOPIC_MATCHES = 10


class Topic(Struct, frozen=True):
    indexed: Indexed
    matches: list[Match]


def search_code(
    engine: Engine, resolved: ResolvedProject, text: str, limit: int, progress: WorkProgress | None = None
) -> Results:
    if not 1 <= limit <= limits.SEARCH_RESULTS:
        raise InvalidError(f"The limit cannot be {limit}.", f"Give one from 1 to {limits.SEARCH_RESULTS:,}.")
    query = _query(text)

    def look(index: Index) -> tuple[Indexed, CodeMatches]:
        return index.indexed, find(index.db, resolved.root, query, limit)

    indexed, found = with_index(engine, resolved, progress or WorkProgress(), look)
    notices = []
    if len(text) > limits.QUERY_CHARS:
        notices.append(f"Only the first {limits.QUERY_CHARS:,} characters of the query were used.")
    if over := indexed.left_out.get("over the limit"):
        notices.append(f"{counted(over, 'file')} past the limit of {limits.CODE_FILES:,} went unsearched.")
    hits = tuple(_hit(resolved, each) for each in found.matches)
    return Results(
        hits, _coverage(indexed, found), round(found.share, 3), found.unmatched, False, (*notices,)
    )


def index_topic(
    engine: Engine, resolved: ResolvedProject, text: str, force: bool, progress: WorkProgress
) -> Topic:
    """Also leaves a note of the best files, for briefings."""
    query = _query(text)

    def look(index: Index) -> Topic:
        matches = find(index.db, resolved.root, query, _TOPIC_MATCHES).matches
        write_summaries.note_topic(index.db, query, [each.place for each in matches])
        return Topic(index.indexed, matches)

    return with_index(engine, resolved, progress, look, Options(force))


def _query(text: str) -> str:
    if not text.strip():
        raise InvalidError("There is nothing to look for in the code.", "Give a name or a few words.")
    return mask_secrets(well_formed(text[: 2 * limits.QUERY_CHARS]))[: limits.QUERY_CHARS]


def _hit(resolved: ResolvedProject, match: Match) -> Hit:
    place, path = match.place, well_formed(match.place.path)
    return Hit(
        derived_id(CODE, resolved.project.id, path, place.kind, str(place.line), place.name or ""),
        CODE,
        place.name or path,
        place.changed_at,
        match.passage,
        match.score,
        project=resolved.project,
        ref=f"{path}:{place.line}",
        type=place.kind,
    )


def _coverage(indexed: Indexed, found: CodeMatches) -> Coverage:
    searched = f"{counted(indexed.files, 'file')} searched"
    if not found.matches:
        return Coverage(GAP, ("no code has these words", searched))
    if found.share >= _MOST_TERMS_SHARE:
        return Coverage(
            RICH, (f"the best match has {'all' if found.share == 1 else 'most'} of the words", searched)
        )
    return Coverage(SPARSE, ("the best match has only some of the words", searched))
