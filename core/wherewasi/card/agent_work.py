"""What the card shows of agents' work on its branch."""

from sqlalchemy import Connection

from wherewasi.model.places import Place
from wherewasi.model.sessions import STEP_WEIGHTS, AgentWork, latest_steps, same_words
from wherewasi.model.text import DAY
from wherewasi.store import sessions

_OVERTAKEN_SECONDS = 7 * DAY


def agent_work(connection: Connection, place: Place, noted_at: float) -> AgentWork | None:
    """Return the last session's summary, and what any on the branch left open.

    `noted_at` is when the user last typed a note.
    """
    recent = [
        session
        for session in sessions.at_place(connection, place, updated_since=noted_at - _OVERTAKEN_SECONDS)
        if session.summary or session.plan_steps or session.open_items or session.all_open
    ]
    steps = [step for step, _ in latest_steps(recent) if step.status in STEP_WEIGHTS]
    items = {same_words(item.text): item.text for session in recent for item in session.all_open}
    if not (steps or items or (recent and recent[0].summary and recent[0].updated_at > noted_at)):
        return None
    last, ranked = recent[0], tuple(sorted(steps, key=lambda step: -STEP_WEIGHTS[step.status]))
    return AgentWork(
        last.id, last.agent, last.updated_at, last.summary, ranked, (*items.values(),), last.auto_closed
    )
