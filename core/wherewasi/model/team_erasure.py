"""The rule, shared by a hub and its clients, for which of a team's revisions erase the ones before them."""

from wherewasi.model.checkpoint import RETRACTED
from wherewasi.model.entries import Revision

ERASES = "erases"
ERASING_FIELDS = (ERASES, RETRACTED)
"""A revision in whose body one of these is true takes the place of its entry's whole history.

It is an ordinary revision and no tombstone, so a client that lacks this rule still reads the team rightly.
"""


def erases_history(revision: Revision) -> bool:
    return any(revision.body.get(name) is True for name in ERASING_FIELDS)
