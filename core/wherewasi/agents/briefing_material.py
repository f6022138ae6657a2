"""All that a briefing could say, and how much of it one attempt may."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from wherewasi.agents.briefing_replies import CodebaseNote, Insight
from wherewasi.agents.briefing_sessions import BriefedSessions
from wherewasi.agents.memory_replies import MemoryShape
from wherewasi.model.cards import Card
from wherewasi.model.sessions import Item
from wherewasi.model.text import shorten
from wherewasi.teams.knowledge import TeamKnowledge


class Material(Struct, frozen=True):
    project: str
    now: float
    scope: str | None
    sessions: BriefedSessions
    since: float | None = None
    card: Card | None = None
    uncommitted: Sequence[str] | None = None
    """None if git could not list them."""
    code_notes: Sequence[CodebaseNote] = ()
    insights: Sequence[Insight] = ()
    preferences: Sequence[MemoryShape] = ()
    teams: Sequence[TeamKnowledge] = ()
    closed: int = 0
    embedding_warning: str | None = None
    card_warning: str | None = None
    team_warning: str | None = None


class Allowance(Struct, frozen=True):
    """The most characters in a text, and the most items in each list."""

    chars: int = 600
    note_chars: int = 2000
    instruction_chars: int = 4000
    labels: int = 8
    files: int = 8
    uncommitted: int = 20
    asides: int = 10
    changes: int = 8
    actionable: int = 5
    decisions: int = 5
    issues: int = 100
    insights: int = 5
    preferences: int = 100
    notes: int = 5
    other_branches: int = 5
    teams: int = 3
    team_items: int = 10
    leftovers: int = 20
    """Of the last session's items, steps and links that stand nowhere else in the reply."""

    def cut(self, text: str | None) -> str | None:
        return shorten(text, self.chars) if text else None

    def listed(self, texts: Sequence[str], most: int) -> list[str]:
        """Return the first few, and a last line that counts the rest."""
        shown = [shorten(text, self.chars) for text in texts[:most]]
        return [*shown, f"and {len(texts) - most:,} more"] if len(texts) > most else shown

    def label_texts(self, items: Iterable[Item]) -> list[str]:
        return [shorten(item.text, self.chars) for item in items][: self.labels]
