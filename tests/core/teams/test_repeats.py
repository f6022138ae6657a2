"""The hub did what was asked, and its reply never came."""

import pytest

from wherewasi.model.errors import UnavailableError
from wherewasi.sync.http_transport import HttpTransport
from wherewasi.teams import checkpoints, members


def unanswered(wanted, operation, *arguments):
    send = HttpTransport.send

    def losing(self, action, fields):
        answer = send(self, action, fields)
        if action == wanted:
            raise UnavailableError("The line dropped.", "Try again.")
        return answer

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(HttpTransport, "send", losing)
        with pytest.raises(UnavailableError, match="dropped"):
            operation(*arguments)


def test_a_later_removal_is_not_taken_for_a_repeat(crew):
    ana, ben = crew.ana, crew.add("ben")
    unanswered("remove_member", ana.do, members.remove, "ben")
    crew.hub.person("ben", ben.engine, ana.invite())
    ana.do(members.remove, "ben")
    assert ana.roles() == {"ana": "owner"}


def test_publishing_again_adds_none_unless_the_first_was_retracted(crew):
    ana = crew.ana
    for summary in ("kept", "retracted"):
        unanswered("publish", ana.publish, summary)
    ana.do(checkpoints.retract, next(it.id for it in ana.timeline().checkpoints if it.said.summary != "kept"))
    for summary in ("kept", "retracted"):
        ana.publish(summary)
    assert sorted(each.said.summary for each in ana.timeline().checkpoints) == ["kept", "retracted"]
