"""An aside: a line that is listed under a branch's note until it is ticked off, and replaces nothing."""

from msgspec import Struct

from wherewasi.model.entries import Revision

ASIDE = "aside"
OPEN_ASIDE_KEY = "open aside "
"""The natural key starts so until it is ticked off, which lets a card find the open ones by an index."""


class Aside(Struct, frozen=True):
    id: str
    text: str
    at: float
    branch_ids: tuple[str, ...]
    """The branch that it was typed on, and those that it came along to with `git switch -c`."""
    done_at: float | None = None

    def body(self) -> dict[str, object]:
        return {
            "text": self.text,
            "branch_id": self.branch_ids[0],
            "carried_to": list(self.branch_ids[1:]),
            "done_at": self.done_at,
            "natural_key": None if self.done_at else OPEN_ASIDE_KEY + self.id,
        }

    @classmethod
    def from_revision(cls, revision: Revision) -> "Aside":
        body = revision.body
        carried_to = body["carried_to"] if isinstance(body.get("carried_to"), list) else []
        branch_ids = tuple(map(str, (body.get("branch_id"), *carried_to)))
        return cls(revision.entry_id, str(body.get("text")), revision.at, branch_ids, body.get("done_at"))
