"""Reading one plain line, `{text, at?, ref?, author?, kind?, branch?}`, as a memory or a typed note."""

import json
from typing import Any

from msgspec import Struct

from wherewasi.model import limits
from wherewasi.model.errors import InvalidError
from wherewasi.model.masking.mask import MASK, mask_secrets
from wherewasi.model.memories import MEMORY, USUAL_TYPE, Memory, checked
from wherewasi.model.notes import TypedNote, read_note
from wherewasi.model.snapshots import IMPORT, SNAPSHOT
from wherewasi.model.text import one_line, shorten, well_formed
from wherewasi.model.times import read_moment
from wherewasi.transfer.clean_json import cleaned
from wherewasi.transfer.json_lines import ONE_OBJECT_A_LINE

_SHARED = ("text", "at", "ref", "author", "kind", "branch")
_KNOWN = {
    MEMORY: frozenset((*_SHARED, "type", "tags", "entities", "importance", "source")),
    SNAPSHOT: frozenset((*_SHARED, "next")),
}
_ANY_KNOWN = _KNOWN[MEMORY] | _KNOWN[SNAPSHOT]
_QUOTED_CHARS = 60


class PlainLine(Struct, frozen=True):
    content: Memory | TypedNote
    at: float | None
    branch: str | None
    extras: dict[str, Any]
    """For the revision's body, beside what the content gives."""


def read_plain(given: dict[str, Any]) -> PlainLine:
    fields = _named(cleaned(given, well_formed))
    kind = (_label(fields, "kind") or MEMORY).lower()
    if kind not in _KNOWN:
        raise InvalidError(f"`kind` is {_quoted(kind)}.", 'Give "memory" or "snapshot", or leave it out.')
    extras: dict[str, Any] = {}
    if unknown := {name: value for name, value in fields.items() if name not in _KNOWN[kind]}:
        # An entry too large to sync would hold up all that came after it.
        if len(json.dumps(unknown, ensure_ascii=False)) > limits.IMPORT_ATTRIBUTE_CHARS:
            cause = f"Its other fields are over {limits.IMPORT_ATTRIBUTE_CHARS:,} characters."
            raise InvalidError(cause, "Shorten or remove them.")
        extras["attributes"] = _attributes(unknown)
    if kind == MEMORY:
        return PlainLine(_memory(fields), _moment(fields), _label(fields, "branch"), extras)
    extras |= {name: mask_secrets(label) for name in ("ref", "author") if (label := _label(fields, name))}
    return PlainLine(_note(fields), _moment(fields), _label(fields, "branch"), extras)


def _named(given: dict[str, Any]) -> dict[str, Any]:
    """`Text` is `text`, as a spreadsheet's heading would have it."""
    fields: dict[str, Any] = {}
    for name, value in given.items():
        usual = name.strip().lower()
        fields[usual if usual in _ANY_KNOWN and usual not in given else name] = value
    return fields


def _memory(fields: dict[str, Any]) -> Memory:
    memory = Memory(
        _text(fields),
        type=_label(fields, "type") or USUAL_TYPE,
        tags=_labels(fields, "tags"),
        entities=_labels(fields, "entities"),
        importance=_importance(fields.get("importance")),
        source=_label(fields, "source") or IMPORT,
        ref=_label(fields, "ref"),
        author=_label(fields, "author"),
    )
    return checked(memory)


def _note(fields: dict[str, Any]) -> TypedNote:
    note = read_note(_text(fields), _string("next", fields.get("next")))
    if note is None or note.hypothesis is None:
        raise InvalidError("`text` is blank.", "Give the hypothesis, or remove the line.")
    return note


def _text(fields: dict[str, Any]) -> str:
    if "text" not in fields:
        has = f", only {_quoted(', '.join(fields))}" if fields else ""
        raise InvalidError(f"There is no `text`{has}.", ONE_OBJECT_A_LINE)
    if not (text := _string("text", fields["text"])).strip():
        raise InvalidError("`text` is blank.", "Give the words to keep, or remove the line.")
    return text


def _string(name: str, value: Any) -> str:
    """A number becomes text, since other systems number their records."""
    if isinstance(value, bool | list | dict):
        raise InvalidError(f"`{name}` is not text.", "Give it in double quotes.")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)


def _label(fields: dict[str, Any], name: str) -> str | None:
    if len(text := _string(name, fields.get(name)).strip()) > limits.LABEL_CHARS:
        raise InvalidError(f"`{name}` is over {limits.LABEL_CHARS} characters.", "Give a shorter one.")
    return text or None


def _labels(fields: dict[str, Any], name: str) -> tuple[str, ...]:
    value = fields.get(name)
    if isinstance(value, list):
        return tuple(_string(name, each) for each in value)
    return tuple(text.split(",")) if (text := _string(name, value)) else ()


def _importance(value: Any) -> float | None:
    text = _string("importance", value).strip()
    try:
        return float(text) if text else None
    except ValueError as error:
        raise InvalidError(f"`importance` is {_quoted(text)}.", "Give a number from 0 to 1.") from error


def _moment(fields: dict[str, Any]) -> float | None:
    text = _label(fields, "at")
    try:
        return round(read_moment(text), 6) if text else None
    except ValueError as error:
        raise InvalidError(
            f"The time {_quoted(text or '')} {error}.", "Write it as 2025-03-14 or 2025-03-14T09:30:00+01:00."
        ) from error


def _attributes(value: Any, name: str = "") -> Any:
    """A field's name can be all that shows its value to be a secret."""
    if isinstance(value, dict):
        return {mask_secrets(key): _attributes(each, key) for key, each in value.items()}
    if isinstance(value, list):
        return [_attributes(each, name) for each in value]
    if not isinstance(value, str):
        return value
    if (masked := mask_secrets(value)) != value:
        return masked
    pair = json.dumps({mask_secrets(name): value}, ensure_ascii=False)
    return value if mask_secrets(pair) == pair else MASK


def _quoted(text: str) -> str:
    return f"“{shorten(one_line(mask_secrets(text)), _QUOTED_CHARS)}”"
