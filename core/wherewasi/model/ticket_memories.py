"""What a hub and its clients agree on about ticket memory: its entries, and what may go in them."""

import re
import unicodedata
from collections.abc import Iterable

from wherewasi.model import limits
from wherewasi.model.entries import Revision
from wherewasi.model.errors import InvalidError, NotFoundError
from wherewasi.model.ids import derived_id
from wherewasi.model.text import one_line, printable, shorten

TICKET = "ticket"
"""Its body has `title`, `status` and `url`. In all three kinds, `topic` is the ticket's id."""
TICKET_MEMORY = "ticket_memory"
"""Its body has `ref`, `type`, `text`, `deleted`, and the `author`, who is not the `actor` of an approval."""
TICKET_REVIEW = "ticket_review"
"""A request to override. Its body has the `changes`, and their `status`."""

RESEARCH, DECISION, NOTE, LEARNING = TYPES = ("research", "decision", "note", "learning")
PENDING, APPROVED, REJECTED = STATUSES = ("pending", "approved", "rejected")
PREVIEW_CHARS = 240


def ticket_id(team_id: str, key: str) -> str:
    return derived_id(TICKET, team_id, key)


def memory_id(team_id: str, key: str, ref: str) -> str:
    return derived_id(TICKET_MEMORY, team_id, key, ref)


def living(memories: Iterable[Revision]) -> list[Revision]:
    return [each for each in memories if not each.body["deleted"]]


def preview(text: str) -> str:
    return shorten(" ".join(one_line(text[: 4 * PREVIEW_CHARS]).split()), PREVIEW_CHARS)


def read_type(given: str) -> str:
    if (kind := given.strip().lower()) not in TYPES:
        raise InvalidError("That is not a kind of memory.", f"Give one of {', '.join(TYPES)}.").because(
            "INVALID_KIND"
        )
    return kind


def read_text(given: str) -> str:
    if len(given) > limits.TICKET_BODY_CHARS:
        cause = f"The text has {len(given):,} characters, so nothing was shared."
        hint = f"Keep it to {limits.TICKET_BODY_CHARS:,}, or make several memories of it."
        raise InvalidError(cause, hint).because("BODY_TOO_LONG")
    if not (text := given.replace("\r\n", "\n").strip()):
        raise InvalidError("There is no text to remember.", "Say what you found.").because("BODY_REQUIRED")
    return text


def read_ref(given: str) -> str:
    """What cannot be seen is refused, or one ref could pass for another."""
    ref = unicodedata.normalize("NFC", given.strip())
    if not ref or not ref.isprintable() or len(ref) > limits.TICKET_REF_CHARS:
        hint = f"Give a line of 1 to {limits.TICKET_REF_CHARS} visible characters, such as PAY-123#retries."
        raise InvalidError("That cannot be a source ref.", hint).because("INVALID_SOURCE_REF")
    return ref


def read_label(given: str, what: str) -> str:
    if len(label := " ".join(one_line(given).split())) > limits.LABEL_CHARS:
        raise InvalidError(f"The {what} is too long.", f"Keep it to {limits.LABEL_CHARS} characters.")
    return label


def read_link(given: str) -> str:
    link = given.strip()
    is_plain = printable(link) == link and re.fullmatch(r"https?://[^\s/@?#]+([/?#]\S*)?", link)
    if link and not (is_plain and len(link) <= limits.LABEL_CHARS):
        hint = f"Give an http or https address of up to {limits.LABEL_CHARS} characters, with no password."
        raise InvalidError("That cannot be a ticket's link.", hint).because("INVALID_URL")
    return link


def no_such_memory(key: str, ref: str) -> NotFoundError:
    hint = f"`wherewasi ticket recall --ticket {key}` lists the source refs."
    return NotFoundError(f"{key} has no memory at “{ref}” in this team.", hint).because("MEMORY_NOT_FOUND")


def no_such_review() -> NotFoundError:
    hint = "`wherewasi ticket reviews` lists them."
    return NotFoundError("This team has no such review.", hint).because("REVIEW_NOT_FOUND")
