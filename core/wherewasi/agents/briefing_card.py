"""The developer's card, as a briefing gives it."""

from collections.abc import Sequence

from wherewasi.agents.briefing_material import Allowance
from wherewasi.agents.briefing_replies import DeveloperCard
from wherewasi.model.cards import Card, file_location
from wherewasi.model.session_replies import given
from wherewasi.model.text import shorten


def developer_card(card: Card, uncommitted: Sequence[str] | None, most: Allowance) -> DeveloperCard:
    changes = [f"{each.kind}: {each.text}" for each in (*card.moved.conflicts, *card.moved.unseen)]
    shape: DeveloperCard = given(
        {
            "branch": most.cut(card.branch),
            "hypothesis": card.hypothesis and shorten(card.hypothesis, most.note_chars),
        },
        drafted=card.drafted,
        next=card.next and shorten(card.next, most.note_chars),
        asides=most.listed(card.asides, most.asides) or None,
        state=card.state,
        base=most.cut(card.base),
        work=card.work.state,
        alerts=[most.cut(alert.for_agents) for alert in card.alerts[: max(most.changes, 1)]] or None,
        unchecked=[most.cut(text) for text in card.moved.unchecked[: most.changes]] or None,
        awaySeconds=card.away_seconds,
        files=[most.cut(file_location(file)) for file in card.files[: most.files]],
        uncommitted=None if uncommitted is None else most.listed(uncommitted, most.uncommitted),
        changes=most.listed(changes, most.changes),
        teammatesSaid=[most.cut(each.label) for each in card.team_checkpoints[: most.changes]] or None,
        noteMachine=most.cut(card.note_machine),
        coverage=most.cut(f"{card.coverage.band}: {', '.join(card.coverage.reasons)}"),
    )
    return shape
