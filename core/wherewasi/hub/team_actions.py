"""What every action in a team goes through: the role, the check for secrets, and doing it only once."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, get_type_hints

from sqlalchemy import delete, insert, select

from wherewasi.hub.actions import ACTIONS, Action, Answer, Call, Id, Request
from wherewasi.hub.schema import replies
from wherewasi.hub.team_log import TeamLog
from wherewasi.model.teams import refuse_secrets
from wherewasi.model.text import DAY

_REPLY_SECONDS = 30 * DAY
_Run = TypeVar("_Run", bound=Callable[[TeamLog, Any], Answer])


class TeamRequest(Request):
    team_id: Id
    request_id: Id


def team_action(least_role: str) -> Callable[[_Run], _Run]:
    """Named by its function, which takes the `TeamLog` and a `TeamRequest`. An error undoes its writes."""

    def enter(run: _Run) -> _Run:
        _, request, _ = get_type_hints(run).values()
        ACTIONS[run.__name__] = Action(partial(_in_team, run, least_role), request, least_role=least_role)
        return run

    return enter


def outcome(team: TeamLog, result: Answer) -> Answer:
    """With the records that it made, so that the writer holds whatever has been acknowledged."""
    records = [{"id": each.id, "payload": each.payload} for each in team.written]
    return {"result": result, "records": records, "acknowledged": team.position}


def _in_team(run: Callable[[TeamLog, Any], Answer], least_role: str, call: Call, sent: TeamRequest) -> Answer:
    team, connection = TeamLog(call, sent.team_id), call.connection
    key = {"space_id": team.id, "account_id": call.caller.account_id, "request_id": sent.request_id}
    # Before the role, which the first attempt may have given up.
    if earlier := connection.scalar(select(replies.c.reply).filter_by(**key)):
        return dict(json.loads(earlier))
    team.require(least_role)
    refuse_secrets(sent.model_dump())
    answer = outcome(team, run(team, sent))
    if team.written:
        connection.execute(
            delete(replies).filter_by(space_id=team.id).where(replies.c.at < call.now - _REPLY_SECONDS)
        )
        connection.execute(insert(replies), key | {"at": call.now, "reply": json.dumps(answer)})
    return answer
