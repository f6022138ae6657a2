"""What is made from a ticket's memory: draft stories, and a Markdown page."""

from collections.abc import Iterable, Iterator, Sequence

from wherewasi.engine import Engine
from wherewasi.model.ticket_memories import DECISION, LEARNING, NOTE, RESEARCH
from wherewasi.search import words
from wherewasi.tickets import local_state, replies
from wherewasi.tickets.open_ticket import Ticket, attached, memory_shapes, reading
from wherewasi.tickets.read import memories_about
from wherewasi.tickets.replies import FromTeam, Initiative, Memory, Story
from wherewasi.tickets.stories import draft_stories
from wherewasi.transfer.markdown.escape import inline, paragraphs

_COMMON = frozenset(
    words.terms(
        "about after also and are because before but can does each for from has have into its must need not "
        "only our prefer should than that the their then there they this use was were when which will "
        "with wrong"
    )
)
_HEADINGS = {DECISION: "Decisions", LEARNING: "Learnings", RESEARCH: "Research", NOTE: "Notes"}


def breakdown(engine: Engine, ticket: Ticket, query: str = "") -> replies.Breakdown:
    with reading(engine, ticket.team) as (team, source):
        about = attached(team, ticket.key, source)
        found = sorted(memories_about(team, ticket.key, query, source), key=lambda each: each.at)
        local_state.count(team, ticket.key, breakdown_runs=1, memories_reused_total=len(found))
        stories, unplaced = draft_stories(memory_shapes(team, found), _telling)
    page = story_page(about, stories, unplaced, source)
    return {**source, "jira_key": ticket.key, "stories": stories, "unplaced": unplaced, "markdown": page}


def export(engine: Engine, ticket: Ticket) -> replies.Export:
    with reading(engine, ticket.team) as (team, source):
        about = attached(team, ticket.key, source)
        found = sorted(memories_about(team, ticket.key, "", source), key=lambda each: each.at)
        if not source["stale"]:
            team.note_reading(f"export of {ticket.key}")
        page = memory_page(about, memory_shapes(team, found), source)
    return {**source, "jira_key": ticket.key, "count": len(found), "markdown": page}


def _telling(text: str) -> set[str]:
    return {each for each in words.terms(text) if len(each) > 2 or not each.isascii()} - _COMMON


def memory_page(ticket: Initiative, memories: Sequence[Memory], source: FromTeam) -> str:
    return _joined([*_opening(ticket, source), *_sections(memories)])


def story_page(
    ticket: Initiative, stories: Sequence[Story], unplaced: Sequence[str], source: FromTeam
) -> str:
    blocks = [block for number, story in enumerate(stories, 1) for block in _story(number, story)]
    empty = "No memory holds a decision, work that is left, or an open question."
    rest = ["## In no story", _bullets(unplaced)] if unplaced else []
    return _joined([*_opening(ticket, source), *(blocks or [empty]), *rest])


def _opening(ticket: Initiative, source: FromTeam) -> Iterator[str]:
    yield "# " + inline(": ".join(filter(None, (ticket["jira_key"], ticket["title"]))))
    synced = f"As of {source['synced_at']}"
    if source["stale"]:
        synced += ", when the hub was last reached"
    facts = (f"Team: {source['team']}", f"Status: {ticket['status']}", ticket["jira_url"], synced)
    yield _bullets(filter(None, facts))


def _sections(memories: Sequence[Memory]) -> Iterator[str]:
    for kind in dict.fromkeys([*_HEADINGS, *(each["kind"] for each in memories)]):
        if of_kind := [each for each in memories if each["kind"] == kind]:
            yield f"## {inline(_HEADINGS.get(kind, kind))}"
        for each in of_kind:
            yield f"### {inline(each['source_ref'])}"
            yield f"*{inline(each['author_name'])}, {each['updated_at'][:10]}*"
            yield paragraphs(each["body"])


def _story(number: int, story: Story) -> Iterator[str]:
    yield f"## {number}. {story['type'].capitalize()}: {inline(story['title'])}"
    if story["criteria"]:
        yield _bullets(story["criteria"], "- [ ]")
    for label, lines in (("Context", story["context"]), ("Learnt so far", story["cautions"])):
        if lines:
            yield f"{label}:\n\n{_bullets(lines)}"
    yield f"From {', '.join(map(inline, story['source_refs']))}"


def _bullets(lines: Iterable[str], mark: str = "-") -> str:
    return "\n".join(f"{mark} {inline(each)}" for each in lines)


def _joined(blocks: Iterable[str]) -> str:
    return "\n\n".join(blocks) + "\n"
