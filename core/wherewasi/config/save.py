"""Changing config.toml on the user's behalf, with their comments and layout kept."""

import threading
import tomllib
from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from wherewasi.config.settings import READERS
from wherewasi.config.toml_values import DEFAULTS, Amendment, Value
from wherewasi.model.encodings import NOT_TEXT, decode_text
from wherewasi.model.errors import InvalidError, UnavailableError
from wherewasi.system.atomic_write import replace_file

_Table = MutableMapping[str, Any]

_one_at_a_time = threading.Lock()


def save_settings(path: Path, section: str, values: Mapping[str, Value]) -> None:
    change_settings(path, {f"{section}.{name}": value for name, value in values.items()})


def change_settings(path: Path, changes: Mapping[str, Value | Amendment]) -> None:
    """By dotted key. An empty value removes its line, if that means the same and loses no comment."""
    path = path.resolve()  # it may be a link into a folder of dotfiles
    try:
        with _one_at_a_time:
            raw = path.read_bytes() if path.exists() else b""
            before = decode_text(raw).replace("\r\n", "\n")
            document = tomlkit.parse(before)
            for key, change in changes.items():
                _change(document, key, change)
            if (after := tomlkit.dumps(document)) != before:
                _check_meaning(after, document.unwrap())
                replace_file(path, after.replace("\n", "\r\n" if b"\r\n" in raw else "\n"))
    except UnicodeDecodeError as error:
        raise InvalidError(
            f"{path} is {NOT_TEXT}, so it was left as it is.", "Save it as UTF-8, and try again."
        ) from error
    except (TOMLKitError, ValueError, RecursionError) as error:
        raise InvalidError(
            f"{path} has a mistake, so it was left as it is ({error}).", "Correct it, and try again."
        ) from error
    except OSError as error:
        section = next(iter(changes), "").rpartition(".")[0]
        raise UnavailableError(
            f"Cannot change {path}: {error.strerror}.",
            f"Make it writable, or edit {f'its [{section}]' if section else 'it'} yourself.",
        ) from error


def _change(document: _Table, key: str, change: Value | Amendment) -> None:
    *sections, name = key.split(".")
    table = _find(document, sections)
    if isinstance(change, Amendment):
        if name in table:
            _amend(key, table[name], change)
            return
        usual = DEFAULTS[key]
        change = change.applied_to(usual if isinstance(usual, list) else [])
    if not change and change == DEFAULTS.get(key) and not _has_comment(table, name):
        table.pop(name, None)
    elif name in table:
        # To Python, 1 is True.
        if table[name] != change or isinstance(table[name], bool) != isinstance(change, bool):
            table[name] = change
    else:
        _add(document, sections, name, change)


def _find(table: _Table, sections: list[str]) -> _Table:
    for section in sections:
        if not isinstance(table := table.get(section, {}), MutableMapping):
            raise ValueError(f"`{section}` is not a section")
    return table


def _add(table: _Table, sections: list[str], name: str, value: object) -> None:
    if sections and sections[0] in table:
        _add(table[sections[0]], sections[1:], name, value)
        return
    for section in reversed(sections):
        name, value = section, {name: value}
    table[name] = value


def _amend(key: str, items: object, amendment: Amendment) -> None:
    """In place, since a list may have a comment on each line."""
    if not isinstance(items, list):
        raise ValueError(f"`{key}` is not a list")
    for index in reversed(range(len(items))):
        if _as_read(key, items[index]) in amendment.removed:
            del items[index]
    present = [_as_read(key, each) for each in items]
    for each in amendment.added:
        if _as_read(key, each) not in present:
            items.append(each)


def _as_read(key: str, item: object) -> object:
    try:
        read = READERS[key]([item])
    except ValueError:
        return item
    return read[0] if isinstance(read, tuple) and read else item


def _has_comment(table: Any, name: str) -> bool:
    if name not in table:
        return False
    # Indexing gives a plain bool, without what stood beside it.
    item = table.item(name) if hasattr(table, "item") else table[name]
    return not hasattr(item, "trivia") or bool(item.trivia.comment) or "\n" in item.as_string()


def _check_meaning(text: str, meant: object) -> None:
    """tomlkit can misplace a new key among dotted ones. NaN never equals itself, hence the spelling."""
    if _spelling(tomllib.loads(text)) != _spelling(meant):
        raise ValueError("its layout has no place for this key; add the key yourself")


def _spelling(value: object) -> object:
    if isinstance(value, dict):
        spelled = {name: _spelling(each) for name, each in value.items()}
        return {name: each for name, each in spelled.items() if each != {}}
    return str(value)
