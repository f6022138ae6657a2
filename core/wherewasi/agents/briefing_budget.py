"""Composing the briefing, ever more briefly until it fits its budget."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from wherewasi.agents.briefing_replies import BriefingReply, CodebaseNote, Insight, TokenSavings
from wherewasi.model import session_digest
from wherewasi.model.cards import Card, file_location
from wherewasi.model.json_output import compact_json
from wherewasi.model.session_replies import given, link_shape, step_shape, utc_time
from wherewasi.model.sessions import Item, Session, Step
from wherewasi.model.text import counted, shorten

_BYTES_IN_A_TOKEN = 4


@dataclass(frozen=True)
class Material:
    project: str
    now: float
    scope: str | None
    sessions: Sequence[Session]
    """The newest first."""
    since: float | None = None
    card: Card | None = None
    code_notes: Sequence[CodebaseNote] = ()
    insights: Sequence[Insight] = ()
    closed: int = 0
    embedding_warning: str | None = None
    card_warning: str | None = None


@dataclass(frozen=True)
class _Allowance:
    chars: int = 600
    note_chars: int = 2000
    labels: int = 8
    files: int = 8
    changes: int = 8
    actionable: int = 5
    decisions: int = 5
    issues: int = 10
    insights: int = 5
    notes: int = 5
    repeats: int = 20
    """Of the last session's items, steps and links, most of which stand elsewhere in the reply too."""


# The developer's own words go last.
_CUTS = (
    *(("repeats", 5), ("notes", 3), ("insights", 3), ("files", 4), ("chars", 300), ("labels", 3)),
    *(("repeats", 0), ("issues", 6), ("changes", 4), ("notes", 0), ("insights", 1), ("chars", 160)),
    *(("note_chars", 600), ("decisions", 3), ("issues", 3), ("actionable", 3), ("insights", 0), ("files", 0)),
    *(("labels", 0), ("decisions", 1), ("issues", 1), ("changes", 1), ("actionable", 1), ("chars", 80)),
    *(("decisions", 0), ("issues", 0), ("note_chars", 240), ("changes", 0), ("actionable", 0)),
    *(("chars", 30), ("note_chars", 60)),
)


def compose(material: Material, max_tokens: int) -> BriefingReply:
    source = sum(estimate_tokens(session_digest.whole_text(session)) for session in material.sessions)
    composer = _Composer(material)
    for allowance in _allowances():
        reply = _with_savings(composer.reply(allowance), source)
        if reply["tokenSavings"]["briefingTokens"] <= max_tokens:
            break
    return reply


def savings_note(savings: TokenSavings) -> str:
    if not savings["estimatedSavedTokens"]:
        return "Saved. The sessions so far are no longer than their briefing, so no tokens are saved yet."
    return (
        f"Saved. By estimate, the next agent reads about {savings['briefingTokens']:,} tokens in place of "
        f"{savings['estimatedSourceTokens']:,} ({savings['compressionRatio']})."
    )


def estimate_tokens(text: str) -> int:
    """Estimate by size, since each model has its own tokenizer and the reader is unknown."""
    return -(-len(text.encode(errors="replace")) // _BYTES_IN_A_TOKEN)


def _allowances() -> Iterator[_Allowance]:
    yield (allowance := _Allowance())
    for name, most in _CUTS:
        yield (allowance := replace(allowance, **{name: most}))


def _with_savings(reply: Any, source: int) -> BriefingReply:
    """Counted on the whole reply as it is sent, with these figures in it."""
    sent = 0
    for _ in range(4):
        ratio = int(source / sent + 0.5) if 0 < sent < source else 1
        reply["tokenSavings"] = TokenSavings(
            estimatedSourceTokens=source,
            briefingTokens=sent,
            estimatedSavedTokens=max(source - sent, 0),
            compressionRatio=f"{ratio}:1",
            method=f"estimate: {_BYTES_IN_A_TOKEN} bytes a token",
        )
        if sent >= (sent := estimate_tokens(compact_json(reply))):
            break
    finished: BriefingReply = reply
    return finished


class _Composer:
    def __init__(self, material: Material) -> None:
        self._material, self._most = material, _Allowance()
        sessions, since = material.sessions, material.since
        recent = sessions if since is None else [session_digest.only_after(each, since) for each in sessions]
        ranked = session_digest.actionable(sessions, material.scope, material.now)
        in_scope = {each.id for each in sessions if session_digest.mentions(each, material.scope)}
        relevant = [each for each in recent if each.id in in_scope or not in_scope]
        self._actionable = [each for each in ranked if since is None or each.step.at >= since]
        self._decisions = session_digest.decisions(relevant)
        self._concerns = session_digest.concerns(relevant, self._actionable)
        self._files = session_digest.edited_files(relevant)

    def reply(self, most: _Allowance) -> Any:
        self._most, material = most, self._material
        last = material.sessions[0] if material.sessions else None
        briefing = given(
            project=self._cut(material.project),
            focus=self._cut(material.scope and material.scope.lower()),
            lastUpdated=utc_time(max((it.updated_at for it in material.sessions), default=material.now)),
            card=material.card and self._card(material.card),
            actionable=[self._step_to_take(each) for each in self._actionable[: most.actionable]],
            decisions=[self._decision(*each) for each in self._decisions[: most.decisions]],
            activeIssues=[self._issue(*each) for each in enumerate(self._concerns[: most.issues], 1)],
            relatedInsights=[self._insight(each) for each in material.insights[: most.insights]],
            codebaseNotes=self._notes(),
            preferences={"lastScope": ", ".join(self._labels(last.scope if last else ())) or "none"},
        )
        earlier = next((it.summary for it in material.sessions if it.summary), None)
        return {"briefing": briefing, "lastSession": last and self._last(last)} | given(
            lastSummary=None if last and last.summary else self._cut(earlier),
            trimmed=most != _Allowance() or None,
            staleSessionsClosed=material.closed or None,
            embeddingProviderWarning=self._cut(material.embedding_warning),
            cardWarning=self._cut(material.card_warning),
        )

    def _cut(self, text: str | None) -> str | None:
        return shorten(text, self._most.chars) if text else None

    def _texts(self, items: Iterable[Item], most: int) -> list[str]:
        return [shorten(item.text, self._most.chars) for item in items][:most]

    def _labels(self, items: Iterable[Item]) -> list[str]:
        return self._texts(items, self._most.labels)

    def _card(self, card: Card) -> Any:
        most, changes = self._most, [*card.moved.conflicts, *card.moved.unseen]
        hidden = len(changes) - most.changes
        return {
            "branch": self._cut(card.place.branch.name),
            "hypothesis": card.hypothesis and shorten(card.hypothesis, most.note_chars),
        } | given(
            drafted=card.drafted,
            next=card.next and shorten(card.next, most.note_chars),
            state=card.state,
            base=self._cut(card.base),
            work=card.work.state,
            alerts=[self._cut(alert.for_agents) for alert in card.alerts[: max(most.changes, 1)]] or None,
            unchecked=[self._cut(text) for text in card.moved.unchecked[: most.changes]] or None,
            awaySeconds=card.away_seconds,
            files=[self._cut(file_location(file)) for file in card.files[: most.files]],
            changes=[self._cut(f"{each.kind}: {each.text}") for each in changes[: most.changes]]
            + ([f"and {hidden} more"] if hidden > 0 else []),
            teammatesSaid=[self._cut(each.label) for each in card.team_checkpoints[: most.changes]] or None,
            noteMachine=self._cut(card.note_machine),
            coverage=self._cut(f"{card.coverage.band}: {', '.join(card.coverage.reasons)}"),
        )

    def _step(self, step: Step) -> Any:
        return step_shape(step) | given(description=self._cut(step.description), notes=self._cut(step.notes))

    def _step_to_take(self, each: session_digest.Actionable) -> Any:
        return self._step(each.step) | given(
            sessionId=each.session.id,
            sessionStartedAt=utc_time(each.session.started_at),
            sessionScope=self._labels(each.session.scope),
            score=each.score,
        )

    def _decision(self, item: Item, session: Session) -> Any:
        scope = ", ".join(self._labels(session.scope))
        return given(
            what=self._cut(item.text),
            why=f"In a session on {scope}" if scope else "In a session",
            when=utc_time(item.at)[:10],
            status="implemented",
            openItems=self._texts(session.still_open, min(self._most.repeats, 2)),
        )

    def _issue(self, number: int, concern: session_digest.Concern) -> Any:
        return given(
            id=f"session-item-{number}",
            summary=self._cut(concern.text),
            reports=concern.reports,
            source="agent-plan" if concern.is_step else "agent-session",
            priority={1: "low", 2: "medium"}.get(concern.reports, "high"),
            labels=[],
            assignees=[],
        )

    def _insight(self, insight: Insight) -> Any:
        return insight | given(
            summary=self._cut(insight["summary"]), tags=insight["tags"][: self._most.labels]
        )

    def _notes(self) -> list[Any]:
        """The index's first, but with room for the files that agents keep coming back to."""
        most = self._most.notes
        edited = [
            given(
                file=path,
                note=f"Edited in {counted(n, 'recent session')}",
                priority="high" if n > 2 else "medium",
            )
            for path, n in self._files[:most]
        ]
        indexed = self._material.code_notes[: most - min(len(edited), most // 2)]
        return [each | given(note=self._cut(each["note"])) for each in (*indexed, *edited)][:most]

    def _last(self, session: Session) -> Any:
        most = self._most.repeats
        return given(
            sessionId=session.id,
            endedAt=session.ended_at and utc_time(session.ended_at),
            autoClosed=session.auto_closed or None,
            scope=self._labels(session.scope),
            summary=shorten(session.summary, 2 * self._most.chars)
            if session.summary
            else session.told_summary,
            openItems=self._texts(session.still_open, most),
            planSteps=[self._step(step) for step in session.plan_steps[:most]] or None,
            externalRefs=[link_shape(link) for link in session.links[::-1][:most]] or None,
        )
