"""Live mode's rules. Sleep is worked out from the time, so no process has to be there to cause it."""

from msgspec import Struct

from wherewasi.model import limits
from wherewasi.model.errors import InvalidError
from wherewasi.model.json_output import iso_time
from wherewasi.model.text import DAY, HOUR, MINUTE, duration
from wherewasi.tickets.replies import Compliance, Session

ACTIVE, SLEEP, STOPPED, NONE = "active", "sleep", "stopped", "none"
_LEAST_POLL_SECONDS = 2
_MOST_IDLE_SECONDS = 30 * DAY
_START = "Call team_start for this ticket, to load what the team knows."
_ACTIONS = {NONE: _START, STOPPED: _START, SLEEP: "Live mode is asleep. Ask the user whether to wake it."}
_RECALL = "Call team_recall before you research."
_REMEMBER = "When you have a finding, save it with team_remember."


class Live(Struct, frozen=True):
    started_at: float
    last_activity_at: float
    poll_seconds: float
    idle_seconds: float
    initial_memory_count: int = 0
    last_recall_at: float | None = None
    last_remember_at: float | None = None
    stopped_at: float | None = None

    @property
    def sleeps_at(self) -> float:
        return self.last_activity_at + self.idle_seconds


def begun(now: float, poll_seconds: float, idle_hours: float) -> Live:
    """Too short a time is raised to the least."""
    if not (poll_seconds > 0 and 0 < idle_hours * HOUR <= _MOST_IDLE_SECONDS):
        hint = f"Give times above 0, and at most {_MOST_IDLE_SECONDS // HOUR} idle hours."
        raise InvalidError("Those times are out of range for live mode.", hint)
    poll = min(max(poll_seconds, _LEAST_POLL_SECONDS), limits.LONG_POLL_SECONDS)
    return Live(now, now, poll, max(idle_hours * HOUR, MINUTE))


def mode_of(live: Live | None, now: float) -> str:
    if live is None:
        return NONE
    return STOPPED if live.stopped_at is not None else SLEEP if now >= live.sleeps_at else ACTIVE


def compliance(key: str, live: Live | None, now: float) -> Compliance:
    """A hint for an agent. It never blocks a call."""
    mode = mode_of(live, now)
    recalled, saved = (live.last_recall_at, live.last_remember_at) if live else (None, None)
    return Compliance(
        jira_key=key,
        policy="stronger_prompts",
        mode=mode,
        research_ok=mode == ACTIVE and recalled is not None,
        last_recall_at=iso_time(recalled) if recalled else None,
        last_remember_at=iso_time(saved) if saved else None,
        agent_action=_ACTIONS.get(mode) or (_RECALL if not recalled else None if saved else _REMEMBER),
    )


def session_shape(key: str, live: Live | None, now: float, synced_at: float | None, heard: bool) -> Session:
    mode = mode_of(live, now)
    shape = Session(
        jira_key=key,
        mode=mode,
        message=f"Live mode was never started for {key}.",
        listening=heard and mode == ACTIVE,
        compliance=compliance(key, live, now),
    )
    if live is None:
        return shape
    shape |= {
        "started_at": iso_time(live.started_at),
        "last_activity_at": iso_time(live.last_activity_at),
        "last_pull_at": iso_time(synced_at) if synced_at else None,
        "poll_interval_sec": live.poll_seconds,
        "idle_timeout_sec": live.idle_seconds,
        "warn_before_sleep_sec": _warning_seconds(live),
        "initial_memory_count": live.initial_memory_count,
    }
    if live.stopped_at is not None:
        shape |= {"message": f"{key} is stopped.", "stopped_at": iso_time(live.stopped_at)}
    elif mode == SLEEP:
        idle = now - live.last_activity_at
        shape["message"] = f"{key} is asleep, after {duration(idle)} without activity."
        shape |= {"slept_at": iso_time(live.sleeps_at), "idle_for_sec": int(idle)}
    else:
        left = live.sleeps_at - now
        shape["message"] = f"{key} is live. It sleeps after {duration(left + 1)} more without activity."
        shape["seconds_until_sleep"] = int(left)
        if left <= _warning_seconds(live):
            shape["sleep_warning_at"] = iso_time(live.sleeps_at - _warning_seconds(live))
    return shape


def _warning_seconds(live: Live) -> float:
    return min(limits.LIVE_WARNING_SECONDS, live.idle_seconds / 2)
