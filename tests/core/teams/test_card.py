"""Teammates' news on the card, the machine that a note came from, and sharing a card."""

import os
import socket

import pytest

from tests.support.commands import spawn
from tests.support.crews import Mate, refusal
from tests.support.repos import Repo
from tests.support.users import User
from wherewasi.card import load, share
from wherewasi.model.checkpoint import Draft
from wherewasi.sync import all_hubs, machines
from wherewasi.teams import checkpoints, create, folder_binding
from wherewasi.teams.choose import find_team
from wherewasi.tickets import write
from wherewasi.tickets.open_ticket import Ticket

SHOP = "git.example/acme/shop"
BRANCH = "PAY-7-cache"


def clone(path, origin="git@git.example:acme/shop.git"):
    repo = Repo.new(path)
    repo.git("remote", "add", "origin", origin)
    repo.git("switch", "--quiet", "-c", BRANCH)
    return repo


@pytest.fixture
def shop(tmp_path):
    return clone(tmp_path / "mine/shop")


def news(me, repo):
    all_hubs.sync(me.engine)
    card = me.card(repo)
    assert load.stored_card(me.engine, card.place).team_checkpoints == card.team_checkpoints
    return [each.said.summary for each in card.team_checkpoints]


def test_only_what_others_said_here_since_i_left_and_still_stand_by(crew, me, shop, tmp_path):
    ben, here = crew.add("ben"), {"repository": SHOP, "branch": BRANCH}
    his = clone(tmp_path / "his/store", "https://git.example/Acme/shop")
    ben.publish("before I left", **here)
    assert news(me, shop) == ["before I left"]
    me.capture(shop, "stale cache")
    crew.ana.publish("my own", **here)
    ben.do(checkpoints.retract, ben.publish("retracted", **here))
    ben.publish(
        "another branch", repository=SHOP, branch="main", supersedes=ben.publish("superseded", **here)
    )
    ben.publish("another repository", repository="git.example/acme/blog", branch=BRANCH)
    ben.publish("the ticket", ticket="PAY-7")
    ben.publish("the branch", **here)
    ben.do(checkpoints.publish, checkpoints.placed(Draft("from his clone", ticket="OPS-1"), his.path))
    assert news(me, shop) == ["from his clone", "the branch", "the ticket"]
    assert me.card(shop).concealed().team_checkpoints == ()
    me.engine.now.advance(3_600)
    me.come_back(shop)
    assert len(news(me, shop)) == 3
    me.leave(shop)
    me.engine.now.advance(3_600)
    assert news(me, shop) == []


def test_a_binding_vouches_for_forks_and_shuts_out_other_teams(crew, me, shop):
    ben, other = crew.add("ben"), Mate(me.engine, create.create(me.engine, "other").name)
    crew.hub.person("ben", ben.engine, other.invite("editor"))
    Mate(ben.engine, "other").publish("another team's ticket", ticket="PAY-7")
    for summary, repository in (
        ("fork", "git.example/ben/shop"),
        ("no origin", None),
        ("blog", "git.example/acme/blog"),
    ):
        ben.publish(summary, repository=repository, branch=BRANCH)
    assert news(me, shop) == ["another team's ticket"]
    folder_binding.bind(shop.path, crew.ana.team.id, "crew")
    assert news(me, shop) == ["no origin", "fork"]


def test_the_card_loads_no_network_code_or_keyring(crew, me, shop):
    crew.add("ben").publish("Use Kafka", ticket="PAY-7")
    all_hubs.sync(me.engine)
    done = spawn(shop.path, "resume", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in done.err.splitlines()}
    assert "ben, decision: Use Kafka" in done.out
    assert "wherewasi.sync.team_copy" in loaded
    assert not loaded & {"httpx", "keyring", "nacl", "wherewasi.sync.hub_client", "wherewasi.hub"}


@pytest.mark.parametrize("damaged", ["team-*.db", "hubs.json"])
def test_a_damaged_copy_leaves_the_card_whole(me, shop, damaged):
    create.create(me.engine, "crew")
    me.capture(shop, "stale cache")
    next(me.engine.home.data_dir.glob(damaged)).write_bytes(b"rubbish" * 1_000)
    assert me.note(shop) == "stale cache"


def test_a_note_from_my_other_machine_says_so(sqlite_hub, me, shop, cli, tmp_path, monkeypatch):
    sqlite_hub.person("ana", me.engine)
    laptop = User(sqlite_hub.person("laptop", code=machines.link_code(me.engine).code))
    with monkeypatch.context() as there:
        there.setattr(socket, "gethostname", lambda: "laptop")
        laptop.capture(its := clone(tmp_path / "laptop-work/shop"), "stale cache")
    for each in (laptop, me):
        all_hubs.sync(each.engine)
    assert cli.json(shop, "resume")["note_machine"] == "laptop"
    assert "written on laptop" in cli.text(shop, "resume")
    assert laptop.card(its).note_machine is None
    me.capture(shop, "not the cache")
    assert me.card(shop).note_machine is None


def test_what_is_sent_is_the_preview_and_nothing_else(crew, me, shop):
    ben = crew.add("ben")
    assert refusal(share.preview, me.engine, me.card(shop))[0] == "invalid"
    me.capture(shop, "an earlier doubt")
    shop.write({"cache.py": "private = 1\n"})
    me.capture(shop, "stale cache -> log the key")
    shown = share.preview(me.engine, me.card(shop)).edited(type="blocker")
    assert shown.rows == [
        ("Type", "blocker"),
        ("Summary", "stale cache"),
        ("Remaining", "log the key"),
        ("Repository", SHOP),
        ("Branch", BRANCH),
        ("Ticket", "PAY-7"),
    ]
    assert ben.statuses() == {}
    me.capture(shop, "a later doubt")
    share.send(me.engine, shown)
    assert [each.said for each in ben.timeline().checkpoints] == [shown.draft]
    assert ("Where", "cache.py") in share.preview(me.engine, me.card(shop), with_files=True).rows


def test_a_long_note_is_shared_whole_and_a_masked_one_stays_masked(me, shop):
    create.create(me.engine, "crew")
    token = "ghp_" + "a1B2" * 9
    me.capture(shop, f"token={token} is {'very ' * 200}stale")
    sent = share.send(me.engine, share.preview(me.engine, me.card(shop))).said
    assert (sent.details, token in repr(sent)) == (me.note(shop), False)


def test_the_tickets_title_is_the_draft_of_its_branch(crew, me, shop):
    write.attach(
        me.engine, Ticket(find_team(me.engine, None, None), "PAY-7"), "Cache keys lack the user", "Open"
    )
    all_hubs.sync(me.engine)
    me.capture(shop)
    card = me.card(shop)
    assert (card.hypothesis, card.draft_source) == ("Cache keys lack the user", "the ticket")
