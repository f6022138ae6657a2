"""Checking an export's fields against the types of the records that will read them."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from msgspec import Struct
from msgspec.structs import fields

from wherewasi.model.entries import FORGET, Revision
from wherewasi.model.errors import InvalidError
from wherewasi.model.memories import MEMORY, Memory
from wherewasi.model.sessions import SESSION, Session, identity_of
from wherewasi.model.snapshots import SNAPSHOT, Snapshot
from wherewasi.model.times import is_moment

REMEDY = "Correct the line, or export again."
_ID = re.compile(r"\w[\w.:-]{0,127}", re.ASCII)
_COMMIT = re.compile(r"[0-9a-f]{4,64}")
_SURROGATE = re.compile("[\ud800-\udfff]")
# The other surrogates stand for bytes that are not UTF-8.
_NOT_A_BYTE = re.compile("[\ud800-\udc7f\udd00-\udfff]")
_LARGEST = 2**53

_Check = Callable[[Any, str], None]


def check(record: type, given: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the fields that `record` has."""
    _checker(record)(given, "")
    return {name: given[name] for name in _fields(record) if name in given}


def check_revision(revision: Revision) -> None:
    """A kind that is not known here may hold anything."""
    body = revision.body
    _expect(revision.stamp >= 0, "stamp", "0 or more")
    for name in ("action", "kind"):
        _id(getattr(revision, name), name)
    for role in revision.blobs:
        _id(role, "blobs")
    _unicode(revision.natural_key, "body.natural_key")
    if revision.action == FORGET:
        _expect(not body and not revision.blobs, "body", "empty in a tombstone")
    elif revision.kind == SNAPSHOT:
        _checker(Snapshot)({**body, "id": revision.entry_id, "at": revision.at}, "body")
        _check_snapshot(body)
    elif revision.kind == MEMORY:
        _checker(Memory)({name: value for name, value in body.items() if value is not None}, "body")
        _check_memory(body)
    elif revision.kind == SESSION:
        _checker(Session)({**body, **identity_of(revision)}, "body")


def check_commit(commit: str | None, path: str) -> None:
    """It will be handed to git, which must not take it for an option."""
    _expect(not commit or _COMMIT.fullmatch(commit), path, "a commit's id")


def _check_snapshot(body: Mapping[str, Any]) -> None:
    note = body.get("note") or {}
    for name, text in ("trigger", body["trigger"]), ("note.hypothesis", note.get("hypothesis")):
        _unicode(text, f"body.{name}")
    for name in ("commit", "own_commit"):
        check_commit(body.get(name), f"body.{name}")
    for tip in body.get("default_tips", {}).values():
        check_commit(tip, "body.default_tips[]")


def _check_memory(body: Mapping[str, Any]) -> None:
    _expect(0 <= (body.get("importance") or 0) <= 1, "body.importance", "from 0 to 1")
    _unicode(body["text"], "body.text")


@cache
def _checker(kind: Any) -> _Check:
    if isinstance(kind, type) and issubclass(kind, Struct):
        return _record(kind)
    if get_origin(kind) is UnionType:
        return _optional(_checker(get_args(kind)[0]))
    if get_origin(kind) is tuple:
        return _each(list, "a list", _checker(get_args(kind)[0]))
    if get_origin(kind) is Mapping:
        return _each(dict, "an object", _checker(get_args(kind)[1]))
    return {str: _text, int: _whole, float: _number, bool: _flag, Any: lambda *_: None}[kind]


@cache
def _fields(record: type) -> dict[str, _Check]:
    hints = get_type_hints(record)
    checks = {name: _checker(kind) for name, kind in hints.items()}
    for name in hints:
        if name in ("id", "merged_into") or name.endswith("_id"):
            checks[name] = _id if hints[name] is str else _optional(_id)
    return checks


def _record(record: type) -> _Check:
    checks, hints = _fields(record), get_type_hints(record)
    bare = (each.name for each in fields(record) if each.required)
    required = [name for name in bare if NoneType not in get_args(hints[name])]

    def check_record(value: Any, path: str) -> None:
        _expect(isinstance(value, dict), path, "an object")
        prefix = f"{path}." if path else ""
        for name in required:
            if name not in value:
                raise InvalidError(f"`{prefix}{name}` is missing.", REMEDY)
        for name, each in value.items():
            if name in checks:
                checks[name](each, prefix + name)

    return check_record


def _optional(inner: _Check) -> _Check:
    return lambda value, path: None if value is None else inner(value, path)


def _each(container: type, called: str, inner: _Check) -> _Check:
    def check_each(value: Any, path: str) -> None:
        _expect(isinstance(value, container), path, called)
        for each in value.values() if isinstance(value, dict) else value:
            inner(each, f"{path}[]")

    return check_each


def _text(value: Any, path: str) -> None:
    _expect(isinstance(value, str), path, "text")
    _expect(value.isascii() or not _NOT_A_BYTE.search(value), path, "valid Unicode")


def _unicode(value: str | None, path: str) -> None:
    _expect(not value or not _SURROGATE.search(value), path, "valid Unicode")


def _id(value: Any, path: str) -> None:
    _expect(isinstance(value, str) and _ID.fullmatch(value), path, "a short name of letters and digits")


def _whole(value: Any, path: str) -> None:
    _expect(type(value) is int and abs(value) < _LARGEST, path, "a whole number")


def _number(value: Any, path: str) -> None:
    """All but one of them are times."""
    _expect(type(value) in (int, float) and is_moment(value), path, "a number in range")


def _flag(value: Any, path: str) -> None:
    _expect(isinstance(value, bool), path, "true or false")


def _expect(holds: object, path: str, wanted: str) -> None:
    if not holds:
        raise InvalidError(f"`{path}` must be {wanted}.", REMEDY)
