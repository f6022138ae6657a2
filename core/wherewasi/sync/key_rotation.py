"""Agreeing with the user's other machines on the key, through a hub that is not trusted with it."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from wherewasi.model.errors import ForbiddenError
from wherewasi.model.hub_protocol import hashed
from wherewasi.sync.encryption import Ring, grant, vouched
from wherewasi.sync.hub_client import HubClient


def agree(client: HubClient, mine: Ring, unlinked: Sequence[str] = (), recovery: str | None = None) -> Ring:
    """Takes the hub's ring if it is ahead, and replaces it if it is behind or a machine is to go."""
    state = client.call("list_machines")
    theirs = _held(client, mine, state["keyring"]) if state["keyring"] else None
    if theirs and theirs.holds(mine):
        client.keep_ring(mine := theirs)
        if not unlinked:
            return mine
    profiles = {it["id"]: it["card"] for it in state["machines"]} | {
        client.identity.machine_id: client.profile(mine)
    }
    known = vouched(mine, profiles)
    # A machine that nobody vouches for came in by an old key, which a restore had brought back.
    going = {*unlinked, *(profiles.keys() - known.keys() - mine.unlinked)}
    ring = mine.renewed(theirs or mine, going) if going or not mine.holds(theirs or mine) else mine
    ring = replace(ring, public_keys={it: key for it, key in known.items() if it not in ring.unlinked})
    grants = {it: grant(ring, key) for it, key in ring.public_keys.items() if it in profiles}
    client.call(
        "rekey",
        replaces=state["key_id"],
        key_id=ring.key_id,
        keyring={"ring": ring.wrap(ring), "grants": grants},
        card=client.profile(ring),
        unlinked=sorted(ring.unlinked),
        recovery=recovery and hashed(recovery),
    )
    client.keep_ring(ring)
    return ring


def _held(client: HubClient, mine: Ring, keyring: dict[str, Any]) -> Ring:
    """Anyone can seal a key to this machine. Only one of the user's can put a key of ours in the ring."""
    granted = client.identity.take(keyring["grants"].get(client.identity.machine_id, ""))
    ring = Ring((*mine.keys, granted) if granted else mine.keys).unwrap(keyring["ring"])
    if ring is None or {*ring.keys}.isdisjoint(mine.keys):
        raise ForbiddenError(
            "The key on the hub is not one that this machine was given, so nothing was synced.",
            "Run `wherewasi hub link` on another of your machines, and join with its code here.",
        )
    return ring
