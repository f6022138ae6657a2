"""What is made from a ticket's memory: draft stories, and a Markdown page."""

from wherewasi.engine import Engine
from wherewasi.search import words
from wherewasi.tickets import local_state, replies
from wherewasi.tickets.markdown import memory_page, story_page
from wherewasi.tickets.open_ticket import Ticket, attached, memory_shapes, reading
from wherewasi.tickets.read import memories_about
from wherewasi.tickets.stories import draft_stories

_COMMON = frozenset(
    words.terms(
        "about after also and are because before but can does each for from has have into its must need not "
        "only our prefer should than that the their then there they this use was were when which will "
        "with wrong"
    )
)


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
