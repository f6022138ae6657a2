"""Exploring: plan from the snapshot, gather, merge, rank, store, and judge the card again."""

import threading
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.card.load import fresh_card
from wherewasi.config.settings import SOURCES
from wherewasi.engine import Engine
from wherewasi.explore import chat_summary, rank
from wherewasi.explore.context import ExploreContext
from wherewasi.explore.prepare import prepare
from wherewasi.explore.run_sources import Outcome, load_source, run_sources
from wherewasi.explore.sources import SkipError, Step
from wherewasi.forges.context import fetcher_for
from wherewasi.model import limits
from wherewasi.model.cards import Card
from wherewasi.model.errors import WherewasiError
from wherewasi.model.explore_replies import ExploreReply
from wherewasi.model.finding_groups import fold, join_events
from wherewasi.model.findings import FAILED, SKIPPED, Baseline, Exploration, Finding
from wherewasi.net import chat_model
from wherewasi.search import keyword_index, worker_schedule
from wherewasi.search.indexes import semantic_index_of
from wherewasi.store import explorations

Event = Finding | Outcome

# What these sources found was counted as seen, so only a later run of theirs may take it off the card.
_NEVER_DROPPED = ("git", "dependencies")
_EMBEDDED_FINDINGS = 100
_EMBEDDED_BATCHES = 3


class Planned(Struct, frozen=True):
    source: str
    steps: tuple[Step, ...] = ()
    skipped: str | None = None
    needs_consent: bool = False
    """The steps are what it would do, once the user has said yes."""


class Explored(Struct, frozen=True):
    findings: list[Finding]
    outcomes: list[Outcome]
    card: Card
    summary: list[tuple[str, list[Finding]]]
    """A chat model's claims, each with its sources."""

    def reply(self) -> ExploreReply:
        return {
            "findings": self.findings,
            "sources": [{"name": it.name, "status": it.status, "detail": it.detail} for it in self.outcomes],
            "coverage": self.card.coverage,
            "summary": [
                {"text": claim, "findings": [it.id for it in cited]} for claim, cited in self.summary
            ],
        }


def plan(engine: Engine, folder: Path, topic: str | None = None, branch: str | None = None) -> list[Planned]:
    """Sends nothing."""
    context = _prepare(engine, folder, topic, branch)
    planned = [_plan(context, name) for name in SOURCES]
    if _uses_chat(engine, context):
        sends = (
            f"your web query, for {chat_summary.MORE_QUERIES} more; "
            "then, for a summary, that query and the best "
            f"{chat_summary.SUMMARISED} findings, without private names or passages from your repository"
        )
        planned.append(
            Planned("chat", (Step(engine.settings.chat.url or engine.settings.chat.provider, sends),))
        )
    return planned


def explore(
    engine: Engine,
    folder: Path,
    topic: str | None = None,
    branch: str | None = None,
    report: Callable[[Event], None] = lambda _: None,
    cancelled: threading.Event | None = None,
) -> Explored:
    """Findings are reported as they come and stored at the end, once folded, so a kill leaves nothing."""
    context = _prepare(engine, folder, topic, branch)
    context = replace(context, cancelled=cancelled or context.cancelled)
    context = replace(context, fetcher=fetcher_for(engine, context.cancelled, context.offline))
    started, found, outcomes = engine.now(), dict[str, Finding](), dict[str, Outcome]()
    with closing(context.fetcher):
        for event in _events(context, found):
            if isinstance(event, Outcome):
                outcomes[event.name] = event
            report(event)
    closeness = _no_model if context.offline or context.cancelled.is_set() else partial(_closeness, engine)
    ranked = rank.ranked(join_events(list(found.values())), context.subject, closeness)
    findings = _record(engine, context, started, fold(ranked), found.keys(), outcomes)
    summary = []
    if not context.cancelled.is_set():
        with suppress(WherewasiError):
            _index(engine, context)
        with suppress(WherewasiError):
            if findings and _uses_chat(engine, context):
                summary = _summarise(engine, context, findings)
    card = fresh_card(engine, folder, branch)
    return Explored(findings, [outcomes[name] for name in SOURCES], card, summary)


def _prepare(engine: Engine, folder: Path, topic: str | None, branch: str | None) -> ExploreContext:
    context = prepare(engine, folder, topic, branch)
    return (
        replace(context, more_queries=partial(_more_queries, engine))
        if _uses_chat(engine, context)
        else context
    )


def _plan(context: ExploreContext, name: str) -> Planned:
    if reason := _switched_off(context, name):
        return Planned(name, skipped=reason)
    try:
        steps = tuple(load_source(name).plan(context))
    except SkipError as reason:
        return Planned(name, skipped=str(reason))
    except WherewasiError as error:
        return Planned(name, skipped=f"{error.message} {error.hint}")
    return Planned(name, steps, needs_consent=name == "web" and not context.settings.web_consent)


def _switched_off(context: ExploreContext, name: str) -> str | None:
    if name not in context.settings.sources:
        return "not in explore.sources"
    return "the project is offline" if context.offline and name in ("forge", "web") else None


def _events(context: ExploreContext, found: dict[str, Finding]) -> Iterator[Event]:
    reasons = {name: _switched_off(context, name) for name in SOURCES}
    if not context.settings.web_consent:
        reasons["web"] = reasons["web"] or "it needs your yes once, in the app or a terminal"
    yield from (Outcome(name, SKIPPED, reason) for name, reason in reasons.items() if reason)
    counts = Counter[str]()
    for event in run_sources(context, {name: load_source(name) for name in SOURCES if not reasons[name]}):
        if isinstance(event, Outcome):
            yield replace(event, found=counts[event.name])
            continue
        finding = rank.tidied(event)
        known = found.get(finding.key)
        if known is None or finding.urgency > known.urgency:
            found[finding.key] = finding
        if known is None:
            counts[finding.source] += 1
            yield finding


def _record(
    engine: Engine,
    context: ExploreContext,
    started: float,
    folded: list[Finding],
    found_keys: Collection[str],
    outcomes: dict[str, Outcome],
) -> list[Finding]:
    """Store the run, and return its findings with their ids."""
    if not folded and all(each.status == SKIPPED or not each.complete for each in outcomes.values()):
        return []  # nothing was looked at, so the card is no better informed
    git, start = outcomes["git"], context.local.baseline
    scan = context.scan() if git.status != SKIPPED and git.complete else None
    with engine.store.writing() as connection:
        findings = [explorations.save_finding(connection, context.place, it, engine.now()) for it in folded]
        last = explorations.load(connection, context.place.branch.id)
        covered, unchecked = (last.covered, last.unchecked) if last else (None, ())
        if scan:
            covered = Baseline(started, scan.branch_state.tips.every, scan.branch_state.commit)
            unchecked = scan.doubts
        repeated = last if last and last.start == start else None
        known = {*found_keys, *(each.key for each in findings)}
        earlier = [each for each in explorations.findings(connection, repeated) if each.key not in known]
        kept = _still_wanted(earlier, context.is_topic, outcomes, limits.FINDINGS - len(findings))
        ids = tuple(each.id for each in (*findings, *kept))
        unreached = tuple(name for name in SOURCES if outcomes[name].status == FAILED)
        first_at = repeated.first_at if repeated else started
        done = Exploration(started, first_at, start, covered, unreached, unchecked, ids)
        explorations.save(connection, context.place.branch.id, done)
    return findings


def _still_wanted(
    earlier: Sequence[Finding], is_topic: bool, outcomes: dict[str, Outcome], room: int
) -> list[Finding]:
    """Keep what a failed source found last time, and after a topic, what was found about the work."""
    failed = [
        each for each in earlier if each.source not in outcomes or outcomes[each.source].status == FAILED
    ]
    owed = [each for each in failed if each.source in _NEVER_DROPPED]
    others = [each for each in (earlier if is_topic else failed) if each.source not in _NEVER_DROPPED]
    return owed + others[: max(room - len(owed), 0)]


def _index(engine: Engine, context: ExploreContext) -> None:
    context.cache.drop_old()
    keyword_index.catch_up_briefly(engine.store)
    if not context.offline and (model := semantic_index_of(engine).model(download=False, patient=False)):
        for _ in range(_EMBEDDED_BATCHES):
            if not semantic_index_of(engine).embed_batch(model):
                return
        worker_schedule.start(engine)


def _closeness(engine: Engine, question: str, texts: Sequence[str]) -> Sequence[float] | None:
    """Only a model on this machine: the passages hold lines of code."""
    with suppress(WherewasiError):
        is_local = engine.settings.embeddings.provider == "local" and len(texts) <= _EMBEDDED_FINDINGS
        if is_local and (model := semantic_index_of(engine).model(download=False, patient=False)):
            cosines = model.embed(texts) @ model.embed([question], query=True)[0]
            return [float(each) for each in model.space.relatedness(cosines)]
    return None


def _no_model(_question: str, _texts: Sequence[str]) -> None:
    return None


def _uses_chat(engine: Engine, context: ExploreContext) -> bool:
    return engine.settings.chat.provider != "off" and not context.offline


def _chat(engine: Engine) -> chat_summary.Chat:
    return partial(chat_model.complete, engine.settings.chat, engine.credentials)


def _summarise(
    engine: Engine, context: ExploreContext, findings: list[Finding]
) -> list[tuple[str, list[Finding]]]:
    from wherewasi.explore.sources.web import first_query
    from wherewasi.explore.web_search import private_names

    names, subject = private_names.read_names(replace(context, local=context.scan())), ""
    with suppress(SkipError):
        subject = first_query(context, names).text
    return chat_summary.summarise(_chat(engine), subject, findings, names.hide)


def _more_queries(engine: Engine, query: str) -> list[str]:
    try:
        return chat_summary.more_queries(_chat(engine), query)
    except WherewasiError:
        return []
