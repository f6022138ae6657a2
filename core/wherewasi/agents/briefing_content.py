"""Composing a briefing within one allowance. Each step, item and decision stands in one place only."""

from collections.abc import Sequence
from typing import Any

from wherewasi.agents.briefing_card import developer_card
from wherewasi.agents.briefing_material import Allowance, Material
from wherewasi.agents.briefing_replies import Insight
from wherewasi.agents.briefing_teams import briefed_team
from wherewasi.agents.memory_replies import MemoryShape
from wherewasi.model import session_digest
from wherewasi.model.session_digest import Actionable, Concern
from wherewasi.model.session_replies import given, link_shape, step_shape, utc_time
from wherewasi.model.sessions import COMPLETED, Item, Session, Step, same_words
from wherewasi.model.text import counted, shorten

_RECENT_SESSIONS = 15


class Composer:
    """Works out once what the sessions hold, and then words it as often as the budget needs."""

    def __init__(self, material: Material) -> None:
        self._material, self._most = material, Allowance()
        sessions, since = material.sessions, material.since
        own, elsewhere = self._narrowed(sessions.own, sessions.elsewhere)
        ranked = session_digest.actionable(sessions.own, material.scope, material.now)
        ranked.sort(key=lambda each: self._other_worktree(each.session) is not None)
        self._steps = [each for each in ranked if since is None or each.step.at >= since]
        step_words = {same_words(each.step.description) for each in self._steps}
        self._concerns = [
            it for it in session_digest.concerns(own) if same_words(it.item.text) not in step_words
        ]
        self._decisions = session_digest.decisions([*own, *elsewhere])
        self._files = session_digest.edited_files([it for it in own if it.files_edited][:_RECENT_SESSIONS])
        here = [each for each in sessions.own if not self._other_worktree(each)]
        self._last = session_digest.last_session(here or sessions.own)

    def reply(self, most: Allowance) -> Any:
        self._most, material, last = most, self._material, self._last
        steps, concerns = self._steps[: most.actionable], self._concerns[: most.issues]
        further_steps = self._steps[len(steps) :][: most.issues - len(concerns)]
        issues = [*map(self._item_issue, concerns), *map(self._step_issue, further_steps)]
        decisions, preferences = self._chosen_decisions(), material.preferences[: most.preferences]
        told = {
            *(same_words(each.step.description) for each in (*steps, *further_steps)),
            *(same_words(each.item.text) for each in concerns),
            *(same_words(item.text) for item, _ in decisions),
        }
        insights = [each for each in material.insights if same_words(each["summary"]) not in told]
        briefing = given(
            project=most.cut(material.project),
            focus=most.cut(material.scope and material.scope.lower()),
            lastUpdated=utc_time(max((it.updated_at for it in material.sessions.own), default=material.now)),
            card=material.card and developer_card(material.card, material.uncommitted, most),
            actionable=[self._step_to_take(each) for each in steps],
            decisions=[self._decision(*each) for each in decisions],
            activeIssues=[{"id": f"session-item-{number}", **each} for number, each in enumerate(issues, 1)],
            moreIssues=len(self._concerns) + len(self._steps) - len(steps) - len(issues) or None,
            otherBranches=self._other_branches() or None,
            teams=self._teams() or None,
            relatedInsights=[self._insight(each) for each in insights[: most.insights]],
            codebaseNotes=self._notes(),
            preferences={"lastScope": ", ".join(most.label_texts(last.scope if last else ())) or "none"},
            savedPreferences=[self._preference(each) for each in preferences] or None,
            morePreferences=len(material.preferences) - len(preferences) or None,
        )
        return {"briefing": briefing, "lastSession": last and self._last_session(last, told)} | given(
            lastSummary=most.cut(self._summary_before()),
            trimmed=most != Allowance() or None,
            staleSessionsClosed=material.closed or None,
            embeddingProviderWarning=most.cut(material.embedding_warning),
            cardWarning=most.cut(material.card_warning),
            teamWarning=most.cut(material.team_warning),
        )

    def _narrowed(
        self, own: Sequence[Session], elsewhere: Sequence[Session]
    ) -> tuple[list[Session], list[Session]]:
        """Apply `since` to both, and `scope` unless it fits none of the branch's own sessions."""
        scope, since = self._material.scope, self._material.since
        if any(session_digest.mentions(each, scope) for each in own):
            own = [each for each in own if session_digest.mentions(each, scope)]
            elsewhere = [each for each in elsewhere if session_digest.mentions(each, scope)]
        if since is not None:
            own = [session_digest.only_after(each, since) for each in own]
            elsewhere = [session_digest.only_after(each, since) for each in elsewhere]
        return list(own), list(elsewhere)

    def _other_worktree(self, session: Session) -> str | None:
        return None if session.worktree == self._material.sessions.worktree else session.worktree

    def _place(self, session: Session) -> Any:
        """Name a session's branch, and its worktree if that is not the one being briefed."""
        return given(
            branch=self._most.cut(session.branch), worktree=self._most.cut(self._other_worktree(session))
        )

    def _step(self, step: Step) -> Any:
        cut = self._most.cut
        return step_shape(step) | given(description=cut(step.description), notes=cut(step.notes))

    def _step_to_take(self, each: Actionable) -> Any:
        return given(
            self._step(each.step) | self._place(each.session),
            sessionId=each.session.id,
            sessionStartedAt=utc_time(each.session.started_at),
            sessionScope=self._most.label_texts(each.session.scope),
            score=each.score,
        )

    def _chosen_decisions(self) -> list[tuple[Item, Session]]:
        """Choose the branch's own first, but with room for the project's latest. The newest comes first."""
        most, own_ids = self._most.decisions, {each.id for each in self._material.sessions.own}
        own = [each for each in self._decisions if each[1].id in own_ids]
        others = [each for each in self._decisions if each[1].id not in own_ids]
        own = own[: most - min(len(others), most // 2)]
        chosen = {item for item, _ in (*own, *others[: most - len(own)])}
        return [each for each in self._decisions if each[0] in chosen]

    def _decision(self, item: Item, session: Session) -> Any:
        scope = ", ".join(self._most.label_texts(session.scope))
        return given(
            what=self._most.cut(item.text),
            why=f"In a session on {scope}" if scope else "In a session",
            when=utc_time(item.at)[:10],
            decidedAt=utc_time(item.at),
            status="superseded" if item.resolved_at else "recorded",
            supersedes=self._most.cut(item.supersedes),
            branch=self._most.cut(session.branch),
            url=self._url(item, session),
            openItems=[],
        )

    def _url(self, item: Item, session: Session) -> str | None:
        return self._most.cut(next((link.url for link in session.links if link.text == item.text), None))

    def _item_issue(self, concern: Concern) -> Any:
        issue = self._issue(concern.item.text, concern.reports, "agent-session")
        return given(issue, url=self._url(concern.item, concern.session))

    def _step_issue(self, each: Actionable) -> Any:
        return self._issue(f"[{each.step.status}] {each.step.description}", 1, "agent-plan")

    def _issue(self, text: str, reports: int, source: str) -> Any:
        return given(
            summary=self._most.cut(text),
            reports=reports,
            source=source,
            priority={1: "low", 2: "medium"}.get(reports, "high"),
            labels=[],
            assignees=[],
        )

    def _other_branches(self) -> list[Any]:
        since = self._material.since or 0
        sessions = [each for each in self._material.sessions.other_branches if each.updated_at >= since]
        return [
            given(
                self._place(each),
                sessionId=each.id,
                updatedAt=utc_time(each.updated_at),
                summary=self._most.cut(each.summary or each.task),
            )
            for each in sessions[: self._most.other_branches]
        ]

    def _teams(self) -> list[Any]:
        card, most = self._material.card, self._most
        on_the_card = {each.id for each in card.team_checkpoints[: most.changes]} if card else set()
        return [briefed_team(team, on_the_card, most) for team in self._material.teams[: most.teams]]

    def _insight(self, insight: Insight) -> Any:
        most = self._most
        return insight | given(summary=most.cut(insight["summary"]), tags=insight["tags"][: most.labels])

    def _preference(self, memory: MemoryShape) -> Any:
        return {"memoryId": memory["id"], "text": self._most.cut(memory["content"])}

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
        return [each | given(note=self._most.cut(each["note"])) for each in (*indexed, *edited)][:most]

    def _last_session(self, session: Session, told: set[str]) -> Any:
        """`told` has the words of what stands elsewhere in the reply."""
        most = self._most
        still_to_take = {each.step for each in self._steps}
        items = [item for item in session.still_open if same_words(item.text) not in told]
        steps = [
            step
            for step in session.plan_steps
            if step.status == COMPLETED
            or (step in still_to_take and same_words(step.description) not in told)
        ]
        links = [link for link in reversed(session.links) if same_words(link.text) not in told]
        summary = session.told_summary
        return given(
            {"sessionId": session.id} | self._place(session),
            endedAt=session.ended_at and utc_time(session.ended_at),
            autoClosed=session.auto_closed or None,
            scope=most.label_texts(session.scope),
            task=most.cut(session.task),
            summary=shorten(summary, 2 * most.chars) if summary else None,
            commits=[most.cut(each.text) for each in session.commits[::-1][: most.leftovers]] or None,
            openItems=[most.cut(item.text) for item in items[: most.leftovers]],
            planSteps=[self._step(step) for step in steps[: most.leftovers]] or None,
            externalRefs=[link_shape(link) for link in links[: most.leftovers]] or None,
        )

    def _summary_before(self) -> str | None:
        """Return the newest summary or reply on the branch, if the last session has neither."""
        if self._last is None or self._last.summary or self._last.said:
            return None
        return next(filter(None, (each.summary or each.said for each in self._material.sessions.own)), None)
