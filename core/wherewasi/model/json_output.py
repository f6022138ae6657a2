"""Values as the JSON that scripts and agents rely on. Fields are only ever added.

A reply is a TypedDict or a Struct, and that type is its only definition: `json_schema` reads it too.
Each field of a Struct is in its JSON under its own name, unless one of the marks below says otherwise.
A float that is named `at`, or whose name ends in `_at`, is written as an ISO 8601 time.
"""

import json
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Generic, NamedTuple, NotRequired, TypedDict, TypeVar, get_args, get_origin

from msgspec import Struct

from wherewasi.model.errors import WherewasiError
from wherewasi.model.text import well_formed
from wherewasi.model.values import declared_types

_Value = TypeVar("_Value")
_Base = TypeVar("_Base", covariant=True)
_Extra = TypeVar("_Extra", covariant=True)

NotInJson = Annotated[_Value, "not in JSON"]
"""Marks a field that is left out."""
InJson = Annotated[_Value, "in JSON"]
"""Marks a property that is written as if it were a field."""
Inlined = Annotated[_Value, "inlined"]
"""Marks a field whose own fields are written in its place."""


class JsonName(NamedTuple):
    """Marks a field or a property that is written under another name."""

    name: str


class SomeFieldsOf(NamedTuple):
    """Marks a plain mapping whose keys are among the fields of `record`."""

    record: object


class Extended(Struct, Generic[_Base, _Extra], frozen=True):
    """A reply with the fields of `base` and those of `extra`, which wins where both have one."""

    base: Inlined[_Base]
    extra: Inlined[_Extra]


class Cause(TypedDict):
    code: str
    message: str
    hint: str
    reason: NotRequired[str]


class JsonField(NamedTuple):
    attribute: str
    name: str
    hint: Any
    is_time: bool
    is_inlined: bool


def iso_time(timestamp: float) -> str:
    return datetime.fromtimestamp(timestamp, UTC).astimezone().isoformat(timespec="milliseconds")


@cache
def json_fields(record: type[Struct]) -> list[JsonField]:
    """Return the fields and properties of a Struct that are in its JSON."""
    hints = declared_types(record)
    for attribute, member in vars(record).items():
        hint = member.fget.__annotations__["return"] if isinstance(member, property) else None
        if _mark_of(hint):
            hints[attribute] = hint
    found = []
    for attribute, hint in hints.items():
        mark = _mark_of(hint)
        name = mark.name if isinstance(mark, JsonName) else attribute
        plain = get_args(hint)[0] if mark else hint
        is_time = name.rpartition("_")[2] == "at" and plain in (float, float | None)
        if mark != "not in JSON":
            found.append(JsonField(attribute, name, hint, is_time, is_inlined=mark == "inlined"))
    return found


def json_object(value: Any) -> dict[str, Any]:
    """Return the top level of the JSON of a Struct, a mapping or an error."""
    if isinstance(value, WherewasiError):
        cause = {"code": value.code, "message": value.message, "hint": value.hint}
        return cause | {"reason": value.reason} if value.reason else cause
    record: type = type(value)
    if not isinstance(value, Struct):
        return dict(value)
    written: dict[str, Any] = {}
    for attribute, name, _, is_time, is_inlined in json_fields(record):
        held = getattr(value, attribute)
        if is_inlined:
            written |= json_object(held)
        else:
            written[name] = iso_time(held) if is_time and held is not None else held
    return written


def valid_json(value: Any) -> Any:
    """Return a reply as plain dicts, lists and valid Unicode.

    A file name that is not UTF-8 would otherwise come out as lone surrogates, which strict parsers refuse.
    """
    if isinstance(value, str | Path):
        return well_formed(str(value))
    if isinstance(value, list | tuple):
        return [valid_json(each) for each in value]
    if isinstance(value, Mapping | WherewasiError | Struct):
        return {valid_json(key): valid_json(each) for key, each in json_object(value).items()}
    return value


def compact_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=_encodable)


def _mark_of(hint: Any) -> object:
    return get_args(hint)[1] if get_origin(hint) is Annotated else None


def _encodable(value: object) -> object:
    return str(value) if isinstance(value, Path) else json_object(value)
