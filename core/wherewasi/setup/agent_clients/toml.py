"""Changing one table of a TOML text.

tomlkit takes a comment above a table for the end of the one before, and would move or delete it with that. So
a table is added and cut out as text, wherever the result reads right.
"""

import re
import tomllib
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

parse = tomllib.loads

_REMARKS_AT_END = re.compile(r"(?:^[ \t]*(?:#.*)?\r?\n|^[ \t]*#.*\Z)*\Z", re.M)


def put(text: str, path: Sequence[str], value: object) -> str:
    return _keeping_line_ends(text, lambda text: _put(text, path, value))


def drop(text: str, path: Sequence[str]) -> str:
    return _keeping_line_ends(text, lambda text: _drop(text, path))


def _put(text: str, path: Sequence[str], value: object) -> str:
    document = tomlkit.parse(text)
    table, rest = _follow(document, path)
    if isinstance(value, dict) and rest[0] not in table:
        gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
        lines = (f"{name} = {_inline(each).as_string()}\n" for name, each in value.items())
        appended = f"{text}{gap}[{'.'.join(path)}]\n{''.join(lines)}"
        with suppress(tomllib.TOMLDecodeError):  # its parent is an inline table
            parse(appended)
            return appended
    for name in reversed(rest[1:]):
        value = {name: value}
    table[rest[0]] = _inline(value)
    return document.as_string()


def _drop(text: str, path: Sequence[str]) -> str:
    document = tomlkit.parse(text)
    table, rest = _follow(document, path)
    del table[rest[0]]
    name = r"[ \t]*\.[ \t]*".join(f"[\"']?{re.escape(each)}[\"']?" for each in path)
    tables = rf"(?:^\n)?^[ \t]*\[[ \t]*{name}[ \t]*[.\]].*\n?(?:(?![ \t]*\[).+\n?|\n)*"
    cut = re.sub(tables, lambda found: _remarks_at_end(found[0]), text, flags=re.M)
    with suppress(tomllib.TOMLDecodeError):
        if _filled(parse(cut)) == _filled(document.unwrap()):
            return cut
    return document.as_string()


def _follow(table: Any, path: Sequence[str]) -> tuple[Any, Sequence[str]]:
    while len(path) > 1 and isinstance(table.get(path[0]), dict):
        table, path = table[path[0]], path[1:]
    return table, path


def _inline(value: object) -> Any:
    if not isinstance(value, dict):
        return tomlkit.item(value)
    table: InlineTable = tomlkit.inline_table()
    table.update({name: _inline(each) for name, each in value.items()})
    return table


def _remarks_at_end(table: str) -> str:
    return found[0] if (found := _REMARKS_AT_END.search(table)) else ""


def _filled(settings: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value != {}}


def _keeping_line_ends(text: str, change: Callable[[str], str]) -> str:
    if 0 < text.count("\r\n") == text.count("\n"):
        return change(text.replace("\r\n", "\n")).replace("\n", "\r\n")
    return change(text)
