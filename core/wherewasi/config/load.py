"""Reading config.toml as editors really save it."""

import difflib
import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from msgspec.structs import asdict, replace

from wherewasi.config.guards import guarded
from wherewasi.config.settings import DECLARATIONS, READERS, ConfigProblem, HotkeySettings, Settings
from wherewasi.model import limits
from wherewasi.model.encodings import NOT_TEXT, decode_text
from wherewasi.model.text import size

_LINE_END = re.compile(r"\r\n|\r|\n")
_TABLE = re.compile(r"\s*\[([^\[\]]+)\]")
_KEY = re.compile(r"\s*+([\w.\"' -]++)\s*+[=:]")
_LOOKALIKES = {
    "“”‘’": 'It has curly quotes; use straight ones (").',
    "\u00a0\u200b\u3000\ufeff": "It has an invisible character or a non-breaking space; type the line again.",
}
_MOST_BAD_LINES = 20
# A file that cannot be read at all may be the one that sets these.
_PRIVATE_CHOICES = ("appearance.presenting", "embeddings.provider", "sync.background")


def load_settings(path: Path) -> Settings:
    problems: list[ConfigProblem] = []
    lines = _read_lines(path, problems)
    return _settings_in(path, tuple(lines), tuple(problems))


@lru_cache(maxsize=1)  # a server reads the file at each request
def _settings_in(path: Path, read: tuple[str, ...], unread: tuple[ConfigProblem, ...]) -> Settings:
    lines, problems = list(read), list(unread)
    document = _parse(path, lines, problems)
    values: dict[str, Any] = {}
    for key, value in _flatten(document):
        try:
            values[key] = READERS[key](value)
        except KeyError:
            message = f"{_where(path, lines, key)}: `{key}` is not a setting."
            meant = _nearest_key(key)
            problems.append(
                ConfigProblem(message, _suggest(meant), meant or key, (key, *_keys_named_in(key)))
            )
        except ValueError as error:
            hint = "Correct it; its default applies until then."
            problems.append(ConfigProblem(f"{_where(path, lines, key)}: `{key}` {error}.", hint, key))

    # Not from the current folder, which would give each command another model.
    if values.get("embeddings.model", "").startswith(("./", "../")):
        values["embeddings.model"] = str(path.parent / values["embeddings.model"])

    _free_chosen_hotkeys(values)

    names_a_model = any(key.startswith("embeddings.") for key in values)
    settings = Settings(
        embeddings_chosen=names_a_model and not any(it.may_concern("embeddings") for it in problems),
        has_presented="appearance.presenting" in values,
        problems=tuple(problems),
    )
    for each in DECLARATIONS:
        if each.key in values:
            settings = _with_value(settings, each.path, values[each.key])
    return guarded(settings)


def _free_chosen_hotkeys(values: dict[str, Any]) -> None:
    """Turn off each default hotkey whose keys the user gave to another action."""
    chosen = [value for key, value in values.items() if key.startswith("hotkeys.")]
    for name, default in asdict(HotkeySettings()).items():
        if default in chosen:
            values.setdefault(f"hotkeys.{name}", None)


def _with_value(group: Any, path: tuple[str, ...], value: object) -> Any:
    """Return a copy of the settings, or of a group of them, that has `value` at `path`."""
    name = path[0]
    if isinstance(group, Mapping):
        return {**group, name: value} if value else group
    if len(path) > 1:
        value = _with_value(getattr(group, name), path[1:], value)
    return replace(group, **{name: value})


def _read_lines(path: Path, problems: list[ConfigProblem]) -> list[str]:
    try:
        with path.open("rb") as file:
            raw = file.read(limits.CONFIG_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        hint = "Make it a file that you can read; the defaults apply until then."
        problems.append(
            ConfigProblem(f"Cannot read {path}: {error.strerror}.", hint, other_keys=_PRIVATE_CHOICES)
        )
        return []
    if len(raw) > limits.CONFIG_BYTES:
        hint = "Remove what is not settings; the defaults apply until then."
        problems.append(
            ConfigProblem(f"{path} is over {size(limits.CONFIG_BYTES)}.", hint, other_keys=_PRIVATE_CHOICES)
        )
        return []
    try:
        return _LINE_END.split(decode_text(raw).rstrip("\x1a\0"))
    except UnicodeDecodeError as error:
        number = len(_LINE_END.split(decode_text(error.object[: error.start], "replace")))
        message = f"{path}, line {number}: this is {NOT_TEXT}."
        hint = "Save the file as UTF-8; the defaults apply until then."
        problems.append(ConfigProblem(message, hint, other_keys=_PRIVATE_CHOICES))
        return []


def _parse(path: Path, lines: list[str], problems: list[ConfigProblem]) -> dict[str, Any]:
    """Set aside each line that is not TOML, so that one slip does not undo every setting."""
    usable = list(lines)
    for _ in range(_MOST_BAD_LINES):
        try:
            return tomllib.loads("\n".join(usable) + "\n")
        except tomllib.TOMLDecodeError as error:
            cause, _, position = str(error).rpartition(" (at ")
            found = re.match(r"line (\d+)", position)
            index = min(int(found[1]), len(usable)) - 1 if found else len(usable) - 1
            while index > 0 and not usable[index].strip():
                index -= 1
            problems.append(_syntax_problem(path, lines, index, cause))
            usable[index] = ""
        except (RecursionError, ValueError):
            message = f"{path} nests too deeply, or has a number too long to read."
            problems.append(ConfigProblem(message, "Remove what is not settings."))
            break
    return {}


def _syntax_problem(path: Path, lines: list[str], index: int, cause: str) -> ConfigProblem:
    key = dict(_keys_by_line(lines)).get(index + 1)
    hint = next(
        (hint for characters, hint in _LOOKALIKES.items() if set(characters) & set(lines[index])),
        'Write it as `key = 600`, `key = "text"` or `[section]`; the line is ignored until then.',
    )
    meant = key and (_nearest_key(key) or key)
    subject = f"`{key}`" if key else "this"
    return ConfigProblem(
        f"{path}, line {index + 1}: {subject} is not valid TOML ({cause}).",
        hint,
        meant,
        _keys_named_in(lines[index]),
    )


def _flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in table.items():
        if isinstance(value, dict) and prefix + name not in READERS:
            yield from _flatten(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _keys_by_line(lines: list[str]) -> Iterator[tuple[int, str]]:
    prefix = ""
    for number, line in enumerate(lines, 1):
        if table := _TABLE.match(line[:200]):
            prefix = re.sub(r"[\"'\s]", "", table[1]) + "."
        elif key := _KEY.match(line[:200]):
            yield number, prefix + re.sub(r"[\"'\s]", "", key[1])


def _where(path: Path, lines: list[str], key: str) -> str:
    """tomllib keeps no positions. A key in an inline table is placed on that table's line."""
    numbers = (number for number, found in _keys_by_line(lines) if f"{key}.".startswith(f"{found}."))
    return f"{path}, line {number}" if (number := next(numbers, None)) else str(path)


def _keys_named_in(text: str) -> tuple[str, ...]:
    """Return the keys whose last part is a word of the text, in whichever section they belong."""
    words = set(re.findall(r"\w+", text[:200].lower()))
    return tuple(key for key in READERS if key.rpartition(".")[2] in words)


def _nearest_key(key: str) -> str | None:
    if key in READERS:
        return key
    name = key.rpartition(".")[2].lower()
    namesakes = [known for known in READERS if known.rpartition(".")[2] == name]
    near = difflib.get_close_matches(key.lower(), namesakes or READERS, n=1, cutoff=0 if namesakes else 0.6)
    return near[0] if near else None


def _suggest(meant: str | None) -> str:
    if not meant:
        return "Remove it; it is ignored until then."
    section, _, name = meant.rpartition(".")
    return f"Did you mean `{name}` {f'under [{section}]' if section else 'above the first section'}?"
