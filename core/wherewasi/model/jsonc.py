"""Changing one member of a JSON text that may have comments and trailing commas, and no other character."""

import json
import re
from collections.abc import Sequence
from typing import Any

from msgspec import Struct

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_COMMENT = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*.*?\*/)", re.S)
_TRAILING_COMMA = re.compile(rf"{_STRING}|[{{\[]\s*,|(,)(?=\s*[}}\]])")
_PUNCTUATION = re.compile(r"[\s,:]*")
_INDENT = re.compile(r'^([ \t]+)"', re.M)
_DECODER = json.JSONDecoder()

Key = str | int
"""A name in an object, or a place in an array. `put` takes the place after the last for a new item."""


class _Member(Struct, frozen=True):
    name: Key
    start: int
    value_start: int
    end: int


def parse(text: str) -> Any:
    """Raises ValueError."""
    plain = _blank(_TRAILING_COMMA, _blank(_COMMENT, text))
    return json.loads(plain) if plain.strip() else {}


def put(text: str, path: Sequence[Key], value: object) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    if not _blank(_COMMENT, text).strip():
        text += newline * bool(text and not text.endswith("\n")) + "{}" + newline
    members, opening, closing, rest = _follow(text, path)
    if found := _last_named(members, rest[0]):
        return text[: found.value_start] + _inline(_nested(rest[1:], value)) + text[found.end :]

    value, bare = _nested(rest[1:], value), _blank(_COMMENT, text)
    last = members[-1].end if members else opening + 1
    ends_in_comma = "," in bare[last:closing]
    at = len(text[:closing].rstrip())
    label = f"{_inline(rest[0])}: " if isinstance(rest[0], str) else ""
    if members and "\n" not in text[opening:closing]:
        added = f" {label}{_inline(value)}" + ("," if ends_in_comma else "")
    else:
        step = indented[1] if (indented := _INDENT.search(bare)) else "  "
        outer = _margin(text, opening)
        is_on_own_line = members and "\n" in text[opening : members[-1].start]
        margin = _margin(text, members[-1].start) if is_on_own_line else outer + step
        member = f"\n{label}{json.dumps(value, indent=step, ensure_ascii=False)}"
        added = member.replace("\n", newline + margin) + ("," if ends_in_comma else "")
        added += "" if "\n" in text[at:closing] else newline + outer
    return text[:last] + ("," if members and not ends_in_comma else "") + text[last:at] + added + text[at:]


def drop(text: str, path: Sequence[Key]) -> str:
    members, opening, closing, rest = _follow(text, path)
    if len(rest) > 1 or not (found := _last_named(members, rest[0])):
        return text
    bare, place = _blank(_COMMENT, text), members.index(found)
    start, end = found.start, found.end
    comma = bare.find(",", end, members[place + 1].start if found != members[-1] else closing)
    if comma < 0 and place:
        comma = bare.index(",", members[place - 1].end, start)
    if comma >= 0:
        text, closing = text[:comma] + text[comma + 1 :], closing - 1
        start, end = (start - 1, end - 1) if comma < start else (start, end)
    before, after = text[:start].rstrip(" \t"), text[end:]
    if before.endswith("\n"):
        if re.match(r"[ \t]*\r?\n", after):
            # The line break before it goes, since that is the one that `put` added.
            before, after = before.removesuffix("\n").removesuffix("\r"), after.lstrip(" \t")
        else:
            before = text[:start]
    if not (before[opening + 1 :] + text[end:closing]).strip():
        return text[: opening + 1] + text[closing:]
    return drop(before + after, path) if isinstance(rest[0], str) else before + after  # a name may repeat


def _follow(text: str, path: Sequence[Key]) -> tuple[list[_Member], int, int, Sequence[Key]]:
    """The deepest object on the way: its members, its braces, and what is left of the path."""
    plain = _blank(_TRAILING_COMMA, _blank(_COMMENT, text))
    opening = plain.index("{")
    while True:
        members, closing = _members(plain, opening)
        found = _last_named(members, path[0])
        if len(path) == 1 or not found:
            return members, opening, closing, path
        if plain[found.value_start] != ("[" if isinstance(path[1], int) else "{"):
            return members, opening, closing, path
        opening, path = found.value_start, path[1:]


def _members(plain: str, opening: int) -> tuple[list[_Member], int]:
    members, end = list[_Member](), opening + 1
    while plain[start := _next_token(plain, end)] not in "}]":
        name, end = _DECODER.raw_decode(plain, start) if plain[opening] == "{" else (len(members), start)
        _, end = _DECODER.raw_decode(plain, value_start := _next_token(plain, end))
        members.append(_Member(name, start, value_start, end))
    return members, start


def _next_token(plain: str, at: int) -> int:
    return skipped.end() if (skipped := _PUNCTUATION.match(plain, at)) else at


def _last_named(members: list[_Member], name: Key) -> _Member | None:
    return next((each for each in reversed(members) if each.name == name), None)


def _blank(pattern: re.Pattern[str], text: str) -> str:
    """With spaces, so that every position stays true."""
    return pattern.sub(lambda found: re.sub(r"[^\r\n]", " ", found[1]) if found[1] else found[0], text)


def _margin(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _nested(path: Sequence[Key], value: object) -> object:
    if not path:
        return value
    inner = _nested(path[1:], value)
    return [inner] if isinstance(path[0], int) else {path[0]: inner}


def _inline(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
