from tests.support.crews import Mate, refusal
from wherewasi.model.json_output import valid_json
from wherewasi.model.text import DAY
from wherewasi.sync import join_hub
from wherewasi.teams import checkpoints, create, members
from wherewasi.teams.client import known_teams

BAD_CODE = ("forbidden", "BAD_CODE")
LAST_OWNER = ("forbidden", "LAST_OWNER")


def test_an_invite_ends_by_use_by_age_and_by_rotation(crew_on_each):
    hub, ana = crew_on_each.hub, crew_on_each.ana
    twice = ana.invite("member", uses=2)
    for name in ("ben", "cy"):
        hub.person(name, code=twice)
    late, brief, old = hub.machine("dee"), ana.invite(days=1), ana.invite()
    hub.clock.advance(DAY + 1)
    assert refusal(hub.person, "dee", late, twice) == refusal(hub.person, "dee", late, brief) == BAD_CODE
    new = ana.invite("admin", rotate=True)
    assert refusal(hub.person, "dee", late, old) == BAD_CODE
    hub.person("dee", late, new)
    assert [*ana.roles().items()] == [("ana", "owner"), ("dee", "owner"), ("ben", "editor"), ("cy", "editor")]


def test_only_an_owner_changes_who_is_in(crew):
    ben = crew.add("ben")
    for operation, *arguments in (
        (members.invite,),
        (members.set_role, "ben", "owner"),
        (members.remove, "ana"),
    ):
        assert refusal(ben.do, operation, *arguments) == ("forbidden", "NOT_ALLOWED")
    assert refusal(crew.ana.do, members.remove, "nobody") == ("not_found", "MEMBER_NOT_FOUND")
    assert refusal(crew.ana.do, members.set_role, "ben", "boss") == ("invalid", "INVALID_ROLE")


def test_the_last_owner_cannot_go(crew_on_each):
    ana, ben = crew_on_each.ana, crew_on_each.add("ben")
    for operation, *arguments in (
        (members.leave,),
        (members.remove, "ana"),
        (members.set_role, "ana", "editor"),
    ):
        assert refusal(ana.do, operation, *arguments) == LAST_OWNER
    assert ana.do(members.set_role, "BEN", "admin") == {"name": "ben", "role": "owner", "was": "editor"}
    ana.do(members.leave)
    assert (ben.roles(), known_teams(ana.engine)) == ({"ben": "owner"}, [])
    assert not [*ana.engine.home.data_dir.glob("team-*")]


def test_one_who_is_removed_loses_their_copy_and_leaves_their_words(crew):
    ana, ben = crew.ana, crew.add("ben")
    ben.publish("his")
    known = ben.team
    ana.do(members.remove, "ben")
    ana.publish("later")
    assert refusal(checkpoints.timeline, ben.engine, known) == ("not_found", "PROJECT_NOT_FOUND")
    assert not [*ben.engine.home.data_dir.glob("team-*")]
    assert [each.actor for each in ana.timeline().checkpoints] == ["ana", "ben"]
    crew.hub.person("ben", ben.engine, ana.invite())
    assert [*ben.statuses()] == ["later", "his"]


def test_a_viewer_may_remove_themselves(crew):
    crew.add("cy", "viewer").do(members.remove, "cy")
    assert crew.ana.roles() == {"ana": "owner"}


def test_the_list_has_every_team_though_one_hub_is_down(crew):
    engine = crew.ana.engine
    crew.ana.publish("one")
    create.create(engine, "solo", here=True)
    Mate(engine, "solo").publish("two")
    crew.hub.stop()
    listed = [valid_json(each) for each in members.teams(engine)]
    assert [(it["name"], it["role"], it["checkpoints"], it["stale"]) for it in listed] == [
        ("crew", "owner", 1, True),
        ("solo", "owner", 1, False),
    ]


def test_the_last_owner_can_close_their_account_once_nobody_else_is_in_the_team(crew):
    ana, _ = crew.ana, crew.add("ben")
    assert refusal(join_hub.leave, ana.engine, None) == LAST_OWNER
    ana.do(members.remove, "ben")
    code = ana.invite()
    join_hub.leave(ana.engine, None)
    assert refusal(crew.hub.person, "cy", code=code) == BAD_CODE
