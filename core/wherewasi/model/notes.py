"""The note that a user types: a hypothesis and a next step."""

import re

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.model import limits
from wherewasi.model.errors import InvalidError
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.text import shorten, size, well_formed, without_escapes

# The spaces matter: `ptr->next` is code, not a next step.
_ARROW = re.compile(r"(?:^|\s)(?:->|→)(?:\s|$)")
# So does this one: `+1 from the team` is a hypothesis.
_ASIDE = re.compile(r"\s*\+(?:\s|$)")


class TypedNote(Struct, frozen=True):
    """A note that is ready to store. `overflow` is the whole text when a part was too long for a card."""

    hypothesis: str | None
    next: str | None
    overflow: str | None = None
    masked: bool = False
    aside: str | None = None

    @property
    def without_aside(self) -> "TypedNote | None":
        """Return the part that replaces the branch's note, if there is one."""
        return replace(self, aside=None) if self.hypothesis or self.next else None


def read_line(text: str | None, next_step: str | None = None, aside: str | None = None) -> TypedNote | None:
    """Read what was typed at a prompt, where `+ text` is an aside. Blank input is no note."""
    if aside is None and (found := _ASIDE.match(text or "")):
        text, aside = None, (text or "")[found.end() :]
    note = read_note(text, next_step)
    if len(aside or "") > limits.MEMORY_CHARS:
        raise InvalidError(
            f"The aside is over {limits.MEMORY_CHARS:,} characters, so nothing was saved.",
            "Keep long text in a file in the repository, and write one line about it.",
        )
    if not (typed := _plain(aside)):
        return note
    safe, note = mask_secrets(typed), note or TypedNote(None, None)
    return replace(note, aside=safe, masked=note.masked or safe != typed)


def read_note(text: str | None, next_step: str | None = None) -> TypedNote | None:
    """Split `stale cache -> log the key`, unless the next step is given apart. Blank input is no note."""
    parts = [_plain(text), _plain(next_step)]
    if sum(len(part.encode()) for part in parts) > limits.NOTE_INPUT_BYTES:
        raise InvalidError(
            f"The note is over {size(limits.NOTE_INPUT_BYTES)}, so it was not saved.",
            "Keep long text in a file in the repository, and write one line about it.",
        )
    if next_step is None and (arrow := _ARROW.search(parts[0])):
        parts = [parts[0][: arrow.start()].strip(), parts[0][arrow.end() :].strip()]
    if not any(parts):
        return None
    # Mask first: a cut through a secret would leave a part that no rule knows.
    safe = [mask_secrets(part) for part in parts]
    hypothesis, step = (shorten(part, limits.NOTE_CHARS) or None for part in safe)
    too_long = any(len(part) > limits.NOTE_CHARS for part in safe)
    return TypedNote(hypothesis, step, join_note(*safe) if too_long else None, masked=safe != parts)


def _plain(text: str | None) -> str:
    # Pasted colour codes go first, since one that touches a secret would keep it from being recognised.
    return without_escapes(well_formed(text or "")).lstrip("\ufeff").strip()


def join_note(hypothesis: str | None, next_step: str | None) -> str:
    """The line that `read_note` would split into these parts."""
    return f"{hypothesis or ''} -> {next_step}".strip() if next_step else hypothesis or ""
