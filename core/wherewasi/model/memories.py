"""A memory: something the user said to keep, in their own words."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from wherewasi.model import limits
from wherewasi.model.entries import FACT_KEY, Revision
from wherewasi.model.errors import InvalidError
from wherewasi.model.ids import derived_id
from wherewasi.model.json_output import NotInJson
from wherewasi.model.masking.mask import MASK, mask_secrets
from wherewasi.model.text import well_formed

MEMORY = "memory"
USUAL_TYPE = "fact"
_LASTING_TYPES = ("fact", "decision", "preference", "learning", "state", "summary")
_LABELS = ("type", "about", "attribute", "source", "ref", "author")


class Memory(Struct, frozen=True):
    text: str
    type: str = ""
    """`checked` makes an empty one the usual."""
    tags: tuple[str, ...] = ()
    entities: tuple[str, ...] = ()
    importance: float | None = None
    """From 0 to 1. None leaves it to the type."""
    about: str | None = None
    attribute: str | None = None
    source: str | None = None
    ref: str | None = None
    """The user's own name for it, such as an id in another system."""
    author: str | None = None
    branch: str | None = None
    branch_id: NotInJson[str | None] = None
    planned_at: float | None = None
    """For a plan, when it is meant to take effect. Nothing tells whether it then did."""

    @property
    def fact_key(self) -> str | None:
        """Equal for `Shop`, `job_queue` and `shop`, `Job queue`."""
        if self.about and self.attribute:
            return FACT_KEY + derived_id(_plain(self.about), _plain(self.attribute))
        return None

    @property
    def effective_importance(self) -> float:
        if self.importance is not None:
            return self.importance
        return 0.7 if self.type in _LASTING_TYPES else 0.5

    def body(self) -> dict[str, Any]:
        lists = {"tags": list(self.tags), "entities": list(self.entities)}
        return asdict(self) | lists | ({"natural_key": self.fact_key} if self.fact_key else {})

    @classmethod
    def from_revision(cls, revision: Revision) -> "Memory":
        known = {
            name: value for name, value in revision.body.items() if name in _FIELDS and value is not None
        }
        lists = {name: tuple(known.get(name, ())) for name in ("tags", "entities")}
        return cls(**{"text": "", "type": USUAL_TYPE, **known, **lists})


_FIELDS = frozenset(Memory.__struct_fields__)


class Value(Struct, frozen=True):
    """What a memory said at one time."""

    text: str
    at: float


def earlier_values(values: Sequence[Revision]) -> tuple[Value, ...]:
    """`values` ends with the present one. The newest come first, and a repeat is no new value."""
    if values[-1].kind != MEMORY:
        return ()
    said = [Value(Memory.from_revision(each).text, each.at) for each in values]
    changes = [
        value for number, value in enumerate(said) if not number or value.text != said[number - 1].text
    ]
    return tuple(reversed(changes[:-1]))


def checked(memory: Memory) -> Memory:
    """Ready to store. The text stays as it was given, but for its secrets."""
    if not memory.text.strip():
        raise InvalidError("There is nothing to remember.", "Give the words to keep.")
    if len(memory.text) > limits.MEMORY_CHARS:
        raise InvalidError(
            f"The text is over {limits.MEMORY_CHARS:,} characters, so it was not saved.",
            "Split it, or keep it in a file and remember where that is.",
        )
    if memory.importance is not None and not 0 <= memory.importance <= 1:
        raise InvalidError(f"The importance cannot be {memory.importance}.", "Give a number from 0 to 1.")
    labels: dict[str, Any] = {name: _label(name, getattr(memory, name)) for name in _LABELS}
    if labels["attribute"] and not labels["about"]:
        raise InvalidError("An attribute needs something to be about.", "Say what it is about as well.")
    labels["type"] = (labels["type"] or USUAL_TYPE).lower()
    return replace(
        memory,
        **labels,
        text=MASK if _is_bare_secret(memory) else mask_secrets(well_formed(memory.text)),
        tags=_distinct("tag", memory.tags),
        entities=_distinct("entity", [*memory.entities, labels["about"]]),
    )


def as_plan(memory: Memory, planned_at: float) -> Memory:
    """Return it as a memory of its own, since a fact's planned value must not replace the present one."""
    valid = checked(memory)  # while it has its attribute, which may show that the text is a secret
    entities = (*valid.entities, valid.attribute) if valid.attribute else valid.entities
    return replace(memory, text=valid.text, entities=entities, attribute=None, planned_at=planned_at)


def _is_bare_secret(memory: Memory) -> bool:
    """`hunter2` looks like any word, until it is the value of `password`."""
    if not memory.attribute or len(memory.text.split()) != 1:
        return False
    return MASK in mask_secrets(
        f'{"_".join(memory.attribute.split())} = "{well_formed(memory.text.strip())}"'
    )


def _label(name: str, text: str | None) -> str | None:
    if not text:
        return None
    if len(text) > limits.LABEL_CHARS:
        raise InvalidError(f"The {name} is over {limits.LABEL_CHARS} characters.", "Give a shorter one.")
    return mask_secrets(well_formed(text).strip()) or None


def _distinct(name: str, texts: Iterable[str | None]) -> tuple[str, ...]:
    found: dict[str, str] = {}
    for label in filter(None, (_label(name, text) for text in texts)):
        found.setdefault(label.casefold(), label)
    if len(found) > limits.LABELS:
        raise InvalidError(
            f"A memory may have {limits.LABELS} of each label; `{name}` has more.", "Give fewer."
        )
    return tuple(found.values())


def _plain(text: str) -> str:
    """`+` and `#` stay, since C, C++ and C# are three things."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    spaced = "".join(" " if unicodedata.category(each)[0] == "P" and each != "#" else each for each in folded)
    return re.sub(r"\s+", " ", spaced).strip() or folded
