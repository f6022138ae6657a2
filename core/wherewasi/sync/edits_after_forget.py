"""Entries that one machine forgot while another, which had not heard, revised them.

Such a revision is later than the tombstone and repeats the text, so the entry is forgotten again. A fact's
new value stays, since it repeats nothing. A tombstone that only makes way for masked revisions is exempt.
"""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection, select

from wherewasi.model.entries import FORGET, Revision, surviving
from wherewasi.model.masked_revisions import ERASER, as_first_written, is_forgetting
from wherewasi.store import journal
from wherewasi.store.schema import revisions


def entries_to_forget_again(connection: Connection, arriving: Collection[Revision]) -> set[str]:
    """Those whose tombstone comes only now."""
    tombstones = [each for each in arriving if is_forgetting(each)]
    chains = journal.histories(connection, {each.entry_id for each in tombstones}) if tombstones else {}
    return {
        each.entry_id
        for each in tombstones
        if all(each.id != known.id for known in chains.get(each.entry_id, ()))
        and _has_straggler(each, surviving([*chains.get(each.entry_id, ()), each]))
    }


def forget_again(connection: Connection, arrived: Collection[Revision]) -> set[str]:
    """Those that live on past their tombstone, though its own machine did not write them afresh."""
    touched = revisions.c.entry_id.in_({each.entry_id for each in arrived})
    forgets = (revisions.c.action == FORGET) & (revisions.c.machine_id != ERASER)
    buried = set(connection.scalars(select(revisions.c.entry_id).where(touched, forgets)))
    return {
        entry_id
        for entry_id, chain in journal.histories(connection, buried).items()
        if _has_straggler([it for it in chain if is_forgetting(it)][-1], surviving(chain)[:1])
    }


def _has_straggler(tombstone: Revision, later: Sequence[Revision]) -> bool:
    return any(
        each.stamp <= tombstone.stamp or (each.machine_id != tombstone.machine_id and not each.is_fact)
        for each in map(as_first_written, later)
    )
