"""Learning from merged pull requests: from the forge where it answers, and else from the history here."""

import time
from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from wherewasi.code_index import commits, lessons, likely_files, merged_changes, scores
from wherewasi.code_index.cache import Cache
from wherewasi.code_index.forge_items import check_number, forge_of, outline, read_merged
from wherewasi.code_index.merged_changes import MergedChange
from wherewasi.code_index.progress import WorkProgress
from wherewasi.engine import Engine
from wherewasi.forges.items import Proposal
from wherewasi.forges.reader import ForgeReader
from wherewasi.git.repository import Repository
from wherewasi.model import limits
from wherewasi.model.errors import InvalidError, NotFoundError, WherewasiError
from wherewasi.projects.from_name import ResolvedProject


class Learnt(Struct, frozen=True):
    lesson: MergedChange
    is_new: bool
    notice: str | None = None
    """Why the forge was not the source."""


class Seeding(Struct, frozen=True):
    repo: str | None = None
    since: float | None = None
    limit: int = limits.SEEDED_LESSONS
    dry_run: bool = False
    batch: int = limits.SEEDED_LESSONS
    """Lessons saved at a time, which is the most that a kill can undo."""


class Seeded(Struct):
    created: list[MergedChange] = []
    """In a dry run, those that would be."""
    skipped: list[MergedChange] = []
    errors: list[str] = []
    seconds: float = 0


def learn(
    engine: Engine,
    resolved: ResolvedProject,
    number: int,
    repo: str | None,
    force: bool,
    progress: WorkProgress,
) -> Learnt:
    check_number(number)
    cache = Cache.of_project(engine.home, resolved.project.id)
    with forge_of(engine, resolved, repo, progress) as reader:
        known = None if force else cache.use(lessons.load, progress).get(_key(reader, number))
        if known and (known.url or not reader):
            return Learnt(known, is_new=False)
        lesson, notice = _requests_here(engine, resolved, reader, progress).get(number), None
        try:
            if reader:
                with reader.asking() as api:
                    lesson = read_merged(reader, api.proposal(reader.project, number), lesson)
        except WherewasiError as error:
            if not lesson or progress.cancelled.is_set():
                raise
            notice = _told(error)
    if not lesson:
        raise NotFoundError(
            f"No merge or squash commit here names #{number}, and no remote is on GitHub or GitLab.",
            "Pull the branch that it was merged into, or name a self-hosted forge under [explore.endpoints].",
        )
    if (
        notice
        and (kept := cache.use(lessons.load, progress).get(_key(reader, number)))
        and (known or kept.url)
    ):
        return Learnt(kept, is_new=False, notice=notice)  # what the forge once told is the fuller
    cache.use(lambda db: lessons.save(db, [(_key(reader, number), lesson)]), progress)
    return Learnt(lesson, is_new=True, notice=notice)


def seed(engine: Engine, resolved: ResolvedProject, request: Seeding, progress: WorkProgress) -> Seeded:
    """After the forge's first failure it is asked no more. A later run fills in what history had to give."""
    cache, known = (
        Cache.of_project(engine.home, resolved.project.id),
        stored_lessons(engine, resolved, progress),
    )
    seeded, unsaved, started = Seeded(), list[tuple[str, MergedChange]](), time.monotonic()
    read = outline if request.dry_run else read_merged

    def save() -> None:
        if unsaved and not request.dry_run:
            cache.use(lambda db: lessons.save(db, unsaved), WorkProgress())
        unsaved.clear()

    with forge_of(engine, resolved, request.repo, progress) as reader:
        here, since = _requests_here(engine, resolved, reader, progress), request.since or 0
        listed = {each.number: each for each in islice(_listed(reader, since, seeded), request.limit)}
        dates = {number: each.at for number, each in here.items()}
        dates |= {number: each.closed_at or each.updated_at for number, each in listed.items()}
        wanted = sorted((it for it in dates if dates[it] >= since), key=lambda it: -dates[it])[
            : request.limit
        ]
        try:
            for done, number in enumerate(wanted):
                progress.step("Reading pull requests", done, len(wanted))
                kept, lesson = known.get(key := _key(reader, number)), here.get(number)
                if reader and number in listed and not seeded.errors and not (kept and kept.url):
                    try:
                        lesson, kept = read(reader, listed[number], lesson), None
                    except WherewasiError as error:
                        seeded.errors.append(_told(error))
                if kept:
                    seeded.skipped.append(kept)
                elif lesson:
                    seeded.created.append(lesson)
                    unsaved.append((key, lesson))
                if len(unsaved) >= request.batch:
                    save()
        finally:
            save()
    seeded.seconds = time.monotonic() - started
    return seeded


def stored_lessons(
    engine: Engine, resolved: ResolvedProject, progress: WorkProgress
) -> dict[str, MergedChange]:
    cache = Cache.of_project(engine.home, resolved.project.id)
    return cache.use(lessons.load, progress) if cache.path.exists() else {}


def find_lessons(
    engine: Engine, resolved: ResolvedProject, text: str, limit: int, progress: WorkProgress
) -> list[MergedChange]:
    """With no text, the newest."""
    if not 1 <= limit <= limits.SEARCH_RESULTS:
        raise InvalidError(f"The limit cannot be {limit}.", f"Give one from 1 to {limits.SEARCH_RESULTS:,}.")
    every = list(stored_lessons(engine, resolved, progress).values())
    if not text.strip():
        return every[:limit]
    terms = scores.query_terms(text[: limits.QUERY_CHARS])
    return [each.change for each in likely_files.similar_changes(every, terms)[:limit]]


def _key(reader: ForgeReader | None, number: int) -> str:
    return f"#{number}" if not reader or reader.is_home else f"{reader.forge.host}/{reader.project}#{number}"


def _requests_here(
    engine: Engine, resolved: ResolvedProject, reader: ForgeReader | None, progress: WorkProgress
) -> dict[int, MergedChange]:
    if reader and not reader.is_home:
        return {}
    repository = Repository.at(resolved.root)
    history = Cache.of_checkout(engine.home, resolved.root).use(
        lambda db: commits.read(db, repository, progress), progress
    )
    found: dict[int, MergedChange] = {}
    for change in merged_changes.changes_in(history):
        if change.number:
            found.setdefault(change.number, change)
    return found


def _listed(reader: ForgeReader | None, since: float, seeded: Seeded) -> Iterator[Proposal]:
    try:
        if reader:
            with reader.asking() as api:
                yield from api.merged(reader.project, since)
    except WherewasiError as error:
        seeded.errors.append(_told(error))


def _told(error: WherewasiError) -> str:
    return f"{error.message} {error.hint}"
