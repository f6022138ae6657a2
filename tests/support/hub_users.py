"""What people do on a hub, in few words, for the tests of running one."""

from wherewasi.entries import memories as entries_memories
from wherewasi.model.checkpoint import Draft
from wherewasi.model.hub_protocol import TEAM_INVITE, Code, hashed
from wherewasi.model.memories import Memory
from wherewasi.store import journal
from wherewasi.sync import all_hubs, machines
from wherewasi.sync.hub_client import new_secret
from wherewasi.teams import checkpoints, client


def team_of(engine, name=None):
    (found,) = (each for each in client.known_teams(engine) if name in (None, each.name))
    return found


def invite(owner, role="editor", team=None, uses=1):
    known, secret = team_of(owner, team), new_secret()
    with client.opened(owner, known) as opened:
        opened.call("invite", hash=hashed(secret), role=role, uses=uses)
    return Code(TEAM_INVITE, known.hub.url, known.hub.id, secret, known.hub.fingerprint).text()


def publish(engine, summary):
    return checkpoints.publish(engine, team_of(engine), Draft(summary=summary))


def timeline(engine):
    """The summaries, sorted, as the hub has them now."""
    found = checkpoints.timeline(engine, team_of(engine), checkpoints.Wanted(limit=1_000_000))
    assert found.freshness.unreachable is None
    return sorted(each.said.summary for each in found.checkpoints)


def second_machine(hub, engine, name):
    return hub.person(name, code=machines.link_code(engine).code)


def remember(engine, text):
    """And sync."""
    made = entries_memories.remember(engine, Memory(text), None, None, None)
    all_hubs.sync(engine)
    return made.id


def memories(engine):
    """The texts, sorted, after a sync."""
    all_hubs.sync(engine)
    with engine.store.reading() as connection:
        return sorted(each.body["text"] for each in journal.currents(connection, "memory"))
