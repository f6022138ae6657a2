import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.crews import Mate, refusal
from wherewasi.model.checkpoint import TYPES, Draft, checked, repository_label
from wherewasi.model.errors import InvalidError
from wherewasi.sync import join_hub
from wherewasi.teams import checkpoints, create, members
from wherewasi.teams.client import opened

TOKEN = "ghp_" + "a1B2" * 9
NOT_ALLOWED = ("forbidden", "NOT_ALLOWED")
NO_SUCH = ("not_found", "CHECKPOINT_NOT_FOUND")


def test_every_field_reaches_a_teammate_as_it_was_written(crew_on_each):
    ana, cy = crew_on_each.ana, crew_on_each.add("cy", "viewer")
    draft = Draft(
        "캐시는 Redis로 [bold]",
        "next_action",
        "Two\nlines",
        {"why": "It's there", "evidence": ["a run", "another"]},
        ("#12",),
        artifacts=({"kind": "link", "url": "https://docs.example/a?b=c"},),
        repository="git.example/acme/shop",
        branch="PAY-7-cache",
        ticket="PAY-7",
        commit="ab12" * 10,
    )
    made = ana.do(checkpoints.publish, draft)
    assert cy.timeline().checkpoints == [made]
    assert (made.said, made.actor, made.status) == (draft, "ana", "published")


def test_roles_decide_who_publishes_retracts_and_instructs(crew_on_each):
    ana, ben, cy = crew_on_each.ana, crew_on_each.add("ben"), crew_on_each.add("cy", "viewer")
    hers, his, his_other = ana.publish("hers"), ben.publish("his"), ben.publish("his other")
    assert refusal(cy.publish, "no") == NOT_ALLOWED
    assert refusal(ben.do, checkpoints.retract, hers) == NOT_ALLOWED
    assert refusal(ben.do, checkpoints.set_instructions, "mine") == NOT_ALLOWED
    ana.do(checkpoints.retract, his)
    ana.do(members.set_role, "ben", "viewer")
    ben.do(checkpoints.retract, his_other)
    ana.do(checkpoints.set_instructions, "Name the ticket")
    seen = cy.timeline()
    assert (cy.statuses(), seen.instructions, seen.instructed_by) == (
        {"hers": "published"},
        "Name the ticket",
        "ana",
    )


def test_retracting_revives_only_what_nothing_else_supersedes(crew):
    ana = crew.ana
    first = ana.publish("first")
    second = ana.publish("second", supersedes=first[-8:])
    third = ana.publish("third", supersedes=second)
    assert ana.do(checkpoints.retract, second)["was"] == "superseded"
    assert ana.statuses() == {"third": "published", "first": "superseded"}
    assert ana.do(checkpoints.retract, third)["was"] == "published"
    assert ana.statuses() == {"first": "published"}
    assert ana.do(checkpoints.retract, third)["was"] == "retracted"
    assert refusal(ana.publish, "fourth", supersedes=third) == NO_SUCH
    with opened(ana.engine, ana.team) as team:
        assert "third" not in repr(team.replica.current(third))


def test_one_newer_than_my_copy_can_be_superseded(crew):
    his = crew.add("ben").publish("his")
    crew.ana.publish("hers", supersedes=his)
    assert crew.ana.statuses() == {"hers": "published", "his": "superseded"}


def test_an_id_from_another_team_or_of_another_kind_is_not_found(crew_on_each):
    ana = crew_on_each.ana
    create.create(ana.engine, "other")
    foreign = Mate(ana.engine, "other").publish("elsewhere")
    for wrong in (foreign, ana.team.id, "", "%%%%%%%%", "\udcff" * 8):
        assert refusal(ana.do, checkpoints.retract, wrong) == NO_SUCH
    with opened(ana.engine, ana.team) as team:
        for wrong in (foreign, team.id):
            assert refusal(team.call, "retract", checkpoint_id=wrong) == NO_SUCH
            assert refusal(team.call, "publish", summary="here", supersedes=wrong) == NO_SUCH
    assert (ana.statuses(), Mate(ana.engine, "other").statuses()) == ({}, {"elsewhere": "published"})


def test_the_hub_applies_the_rules_itself(crew):
    commit = {"kind": "git", "commit": "ab12" * 10, "stage": "pushed"}
    with opened(crew.ana.engine, crew.ana.team) as team:
        for fields in (
            {"summary": " "},
            {"type": "rumour"},
            {"author": "ben"},
            {"details": f"{TOKEN[:9]}\x1b[0m{TOKEN[9:]}"},
            {"artifacts": [{"kind": "link", "url": "javascript:alert(1)"}]},
            {"artifacts": [commit | {"stage": "done"}]},
            {"artifacts": [commit | {"pr": {"number": 1, "url": "file:///etc"}}]},
        ):
            assert refusal(team._ask, "publish", **{"summary": "fine"} | fields)[0] == "invalid", fields
        assert refusal(team._ask, "set_instructions", instructions=TOKEN)[1] == "SECRET_IN_INSTRUCTIONS"
    assert crew.ana.statuses() == {}


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"summary": "\n"}, "CHECKPOINT_SUMMARY_REQUIRED"),
        ({"summary": "x" * 501}, "SUMMARY_TOO_LONG"),
        ({"details": "x " * 2_001}, "DETAILS_TOO_LONG"),
        ({"context": {"why": "x " * 1_001}}, "WHY_TOO_LONG"),
        ({"context": {"evidence": [str(n) for n in range(51)]}}, "EVIDENCE_TOO_LONG"),
        ({"context": {"mood": "fine"}}, "INVALID_CONTEXT"),
        ({"context": {"why": {"a": 1}}}, "INVALID_CONTEXT"),
        ({"source_refs": ("she said so",)}, "SOURCE_REFS_ARE_IDS"),
        ({"ticket": "soon"}, "INVALID_TICKET"),
        ({"summary": f"use {TOKEN}"}, "SECRET_IN_CHECKPOINT"),
        ({"context": {"evidence": [TOKEN]}}, "SECRET_IN_CHECKPOINT"),
        ({"branch": TOKEN}, "SECRET_IN_CHECKPOINT"),
    ],
)
def test_a_bad_draft_is_refused_and_never_cut(fields, reason):
    assert refusal(checked, Draft(**{"summary": "fine"} | fields)) == ("invalid", reason)


_TEXT = st.text(st.characters() | st.sampled_from("\x1b[m\r\n \t\udcff"), max_size=20)


@given(_TEXT, _TEXT, st.sampled_from(TYPES))
def test_checking_twice_changes_nothing(line, text, type):
    try:
        once = checked(Draft(line, type, text, {"why": text, "evidence": [line, text]}, branch=text))
    except InvalidError:
        once = checked(Draft("fine", type))
    assert checked(once) == once


def test_an_origin_that_is_a_folder_keeps_its_path_private():
    assert "ana" not in repository_label("/home/ana/shop").split("/")
    assert repository_label("/home/ana/shop") != repository_label("/srv/shop")


def test_the_timeline_is_filtered_after_statuses_are_worked_out(crew):
    ana = crew.ana
    old = ana.publish("old", ticket="pay-1", branch="a")
    ana.publish("stuck", "Blocker", supersedes=old)
    assert ana.statuses(ticket="PAY-1") == ana.statuses(branch="a") == {"old": "superseded"}
    assert ana.statuses(type="blocker") == ana.statuses(limit=1) == {"stuck": "published"}
    assert ana.timeline(limit=1).total == 2


def test_a_new_name_shows_on_old_checkpoints(crew):
    ben = crew.add("ben")
    ben.publish("his")
    join_hub.set_name(ben.engine, None, "benji")
    assert crew.ana.timeline().checkpoints[0].actor == "benji"


def test_the_audit_names_writers_and_readers(crew):
    cy, made = crew.add("cy", "viewer"), crew.ana.publish("hers")
    cy.timeline()
    lines = [(it["actor"], it["action"], it["target"]) for it in crew.ana.do(checkpoints.audit)]
    assert lines[:3] == [("cy", "read", "timeline"), ("ana", "publish", made), ("cy", "join", "viewer")]


def test_with_the_hub_down_writes_are_unavailable_and_reads_say_their_age(crew):
    ana = crew.ana
    made = ana.publish("before")
    fresh = ana.timeline().freshness
    crew.hub.stop()
    for operation, *arguments in (
        (checkpoints.publish, Draft("after")),
        (checkpoints.retract, made),
        (checkpoints.retract, "not-in-my-copy"),
        (checkpoints.set_instructions, "after"),
        (checkpoints.audit,),
        (members.invite,),
        (members.remove, "someone new"),
        (members.leave,),
    ):
        assert refusal(ana.do, operation, *arguments)[0] == "unavailable", operation
    for stale in (ana.timeline(), ana.do(members.roster), *members.teams(ana.engine)):
        assert (stale.freshness.synced_at, stale.freshness.stale) == (fresh.synced_at, True)
    crew.hub.start()
    assert (ana.statuses(), ana.timeline().freshness.stale) == ({"before": "published"}, False)


def test_a_team_works_with_no_hub(engine):
    create.create(engine, "crew")
    alone = Mate(engine)
    alone.publish("new", supersedes=alone.publish("old"))
    assert alone.statuses() == {"new": "published", "old": "superseded"}
    assert refusal(alone.invite) == ("invalid", "NO_HUB")
