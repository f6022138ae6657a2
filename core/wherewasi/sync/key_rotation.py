"""Agreeing with the user's other machines on the key, through a hub that is not trusted with it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from wherewasi.model.errors import ForbiddenError
from wherewasi.model.hub_protocol import hashed
from wherewasi.sync.encryption import Ring, grant, vouched
from wherewasi.sync.hub_client import HubClient


def agree(link: HubClient, mine: Ring, unlinked: Sequence[str] = (), recovery: str | None = None) -> Ring:
    """Takes the hub's ring if it is ahead, and replaces it if it is behind or a machine is to go."""
    state = link.call("list_machines")
    theirs = _held(link, mine, state["keyring"]) if state["keyring"] else None
    if theirs and theirs.holds(mine):
        link.keep_ring(mine := theirs)
        if not unlinked:
            return mine
    cards = {it["id"]: it["card"] for it in state["machines"]} | {link.identity.machine_id: link.card(mine)}
    known = vouched(mine, cards)
    # A machine that nobody vouches for came in by an old key, which a restore had brought back.
    going = {*unlinked, *(cards.keys() - known.keys() - mine.unlinked)}
    ring = mine.renewed(theirs or mine, going) if going or not mine.holds(theirs or mine) else mine
    ring = replace(ring, public_keys={it: key for it, key in known.items() if it not in ring.unlinked})
    grants = {it: grant(ring, key) for it, key in ring.public_keys.items() if it in cards}
    link.call(
        "rekey",
        replaces=state["key_id"],
        key_id=ring.key_id,
        keyring={"ring": ring.wrap(ring), "grants": grants},
        card=link.card(ring),
        unlinked=sorted(ring.unlinked),
        recovery=recovery and hashed(recovery),
    )
    link.keep_ring(ring)
    return ring


def _held(link: HubClient, mine: Ring, keyring: dict[str, Any]) -> Ring:
    """Anyone can seal a key to this machine. Only one of the user's can put a key of ours in the ring."""
    granted = link.identity.take(keyring["grants"].get(link.identity.machine_id, ""))
    ring = Ring((*mine.keys, granted) if granted else mine.keys).unwrap(keyring["ring"])
    if ring is None or {*ring.keys}.isdisjoint(mine.keys):
        raise ForbiddenError(
            "The key on the hub is not one that this machine was given, so nothing was synced.",
            "Run `wherewasi hub link` on another of your machines, and join with its code here.",
        )
    return ring
