"""The kinds of value that a setting can take, each as a function that checks and converts one."""

import re
import shlex
import sys
from collections.abc import Callable

from wherewasi.model.hotkeys import Hotkey

# A reader returns the value to use, or raises ValueError with the rest of the sentence "`key` ...".
Reader = Callable[[object], object]


def amount(unit: str, least: float) -> Reader:
    def read(value: object) -> float:
        if (
            isinstance(value, bool)
            or not isinstance(value, int | float)
            or not least <= value <= sys.float_info.max
        ):
            raise ValueError(f"must be a number of {unit}, {least:g} or more, without quotes")
        return value

    return read


def one_of(*choices: str) -> Reader:
    def read(value: object) -> object:
        if value not in choices:
            raise ValueError("must be one of " + ", ".join(f'"{choice}"' for choice in choices))
        return value

    return read


def text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError("must be text in quotes")
    return value


def address(value: object) -> str:
    if (written := text(value).strip().rstrip("/")) and not re.fullmatch(r"https?://[^\s/]\S*", written):
        raise ValueError('must be a web address, such as "http://localhost:11434"')
    if re.match(r"https?://[^/]*@|[^?]*\?", written):
        raise ValueError("must hold no password and no `?`; `wherewasi keys set` keeps a key")
    return written


def host(value: object) -> str:
    if not re.fullmatch(r"[\w.:%-]+", written := text(value).strip()):
        raise ValueError('must be an address to listen on, such as "127.0.0.1" or "0.0.0.0"')
    return written


def port(value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or not 0 <= value < 2**16:
        raise ValueError("must be a whole number up to 65535, without quotes")
    return value


def flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError("must be true or false, without quotes")
    return value


def names(value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(name, str) for name in value):
        raise ValueError('must be a list of names, such as ["one", "two"]')
    return tuple(name.lower() for name in value)


def texts(value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
        raise ValueError('must be a list, such as ["one", "two"]')
    return tuple(each.strip() for each in value if each.strip())


def command(value: object) -> str:
    try:
        shlex.split(written := text(value).strip())
    except ValueError as error:
        raise ValueError('must be a command with paired quotes, such as "hx {path}:{line}"') from error
    return written


def some_of(*choices: str) -> Reader:
    def read(value: object) -> tuple[str, ...]:
        if unknown := [name for name in names(value) if name not in choices]:
            raise ValueError(f"has “{unknown[0]}”, which is not one of {', '.join(choices)}")
        return names(value)

    return read


def hotkey(value: object) -> Hotkey | None:
    return Hotkey.parse(written) if (written := text(value).strip()) else None


def time_of_day(value: object) -> int | None:
    if not (written := text(value).strip()):
        return None
    if not (found := re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d)", written)):
        raise ValueError('must be a 24-hour time, such as "17:30"')
    return int(found[1]) * 60 + int(found[2])
