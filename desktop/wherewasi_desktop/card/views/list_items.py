"""Puts an absence, an agent's work and an explore into the card's list items."""

from wherewasi.model.cards import Card
from wherewasi.model.findings import FAILED, OK, SKIPPED
from wherewasi.model.sessions import AgentWork
from wherewasi.model.text import ago, shorten
from wherewasi_desktop.card.explore.state import CANCELLED, ExploreRun, ExploreStage, SourceResult
from wherewasi_desktop.widgets.lists import Item, Sign
from wherewasi_desktop.widgets.theme import Tone

_CHANGES = 4
_MEANWHILE = 3
_AGENT_STEPS = 3
_STEP_SIGNS = {"in progress": Sign.WORKING, "blocked": Sign.ALERT}
_UNCHECKED = 3
_CHANGE_CHARS = 110
_ASIDE_CHARS = 18
_NAMES = {"git": "Upstream", "chat": "Chat model"}
_SUBJECTS = {
    "git": "new commits and conflicts",
    "dependencies": "release notes and advisories",
    "forge": "pull request, checks and issues",
    "docs": "pages that changed",
    "web": "searching",
}


def source_name(source: str) -> str:
    return _NAMES.get(source, source.capitalize())


def agent_items(work: AgentWork, with_task: bool) -> list[Item]:
    left = work.rows(with_task)
    items = [
        Item(_STEP_SIGNS.get(state, Sign.ASIDE), shorten(text, _CHANGE_CHARS), state)
        for text, state in left[:_AGENT_STEPS]
    ]
    if hidden := len(left[_AGENT_STEPS:]):
        items.append(_quiet(Sign.ASIDE, f"and {hidden} more: wherewasi briefing"))
    return items


def away_items(card: Card) -> list[Item]:
    moved, shown = card.moved, card.moved.listed(_CHANGES)
    changes = [
        Item(Sign.CHANGE, shorten(change.text, _CHANGE_CHARS), shorten(change.aside, _ASIDE_CHARS))
        for change in shown
    ]
    meanwhile = [
        Item(Sign.ASIDE, shorten(each.label, _CHANGE_CHARS), f"here, {ago(card.made_at - each.at)}")
        for each in card.meanwhile[:_MEANWHILE]
    ]
    if card.meanwhile[_MEANWHILE:]:
        meanwhile.append(_quiet(Sign.ASIDE, "and more: wherewasi log --all"))
    return [
        *changes,
        *(_quiet(Sign.ASIDE, text) for text in moved.the_rest(_CHANGES)),
        *(_quiet(Sign.UNKNOWN, text) for text in moved.unchecked_lines(_UNCHECKED)),
        *meanwhile,
    ]


def progress_items(run: ExploreRun) -> list[Item]:
    items = [_source_item(name, result, run.count(name)) for name, result in run.sources.items()]
    return items or [_quiet(Sign.WORKING, "Stopping" if run.stage is ExploreStage.STOPPING else "Planning")]


def result_items(run: ExploreRun) -> list[Item]:
    """Sum up an ended explore briefly, to leave room for the findings. A failure keeps its cause."""

    def those(status: str) -> dict[str, SourceResult]:
        return {name: it for name, it in run.sources.items() if it and it.status == status}

    items = []
    if answered := ", ".join(map(source_name, those(OK))):
        items.append(Item(Sign.DONE, f"{answered}: {_tally(sum(map(run.count, those(OK))))}"))
    items += [_source_item(name, result, run.count(name)) for name, result in those(FAILED).items()]
    if skipped := [f"{source_name(name)}: {it.detail}" for name, it in those(SKIPPED).items()]:
        items.append(_quiet(Sign.SKIPPED, "Skipped", " · ".join(skipped)))
    if run.failure:
        items.append(Item(Sign.FAILED, run.failure.message, detail=run.failure.hint))
    elif cut := ", ".join(map(source_name, those(CANCELLED))):
        items.append(_quiet(Sign.SKIPPED, f"{cut}: cancelled"))
    elif not run.sources and not run.is_cancelled:
        items.append(_quiet(Sign.SKIPPED, "No source is switched on", "Name some in `explore.sources`."))
    return items


def _source_item(source: str, result: SourceResult | None, count: int) -> Item:
    name = source_name(source)
    if result is None:
        return Item(
            Sign.WORKING, f"{name}: {f'{count} so far' if count else _SUBJECTS.get(source, 'looking')}"
        )
    if result.status == OK:
        return Item(Sign.DONE, f"{name}: {_tally(count)}")
    if result.status == FAILED:
        return Item(Sign.FAILED, f"{name} failed", detail=result.detail)
    return _quiet(Sign.SKIPPED, f"{name}: {result.detail if result.status == SKIPPED else 'cancelled'}")


def _tally(count: int) -> str:
    return f"{count:,} found" if count else "nothing new"


def _quiet(sign: Sign, text: str, detail: str = "") -> Item:
    return Item(sign, text, tone=Tone.QUIET, detail=detail)
