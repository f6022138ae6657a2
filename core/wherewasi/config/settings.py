"""The settings, their defaults, and what each key accepts."""

import re
import shlex
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from wherewasi.model.hotkeys import Hotkey


@dataclass(frozen=True)
class QuietHours:
    """Minutes after local midnight. The span may cross it."""

    start: int
    end: int

    def covers(self, minute: int) -> bool:
        if self.start <= self.end:
            return self.start <= minute < self.end
        return minute >= self.start or minute < self.end


@dataclass(frozen=True)
class AttentionSettings:
    away_after: float = 600
    nudge_after: float = 45
    min_work: float = 180
    cooldown: float = 1800
    quiet_hours: QuietHours | None = None
    end_of_day: int | None = None
    """Minutes after local midnight."""


@dataclass(frozen=True)
class CalendarSettings:
    sources: tuple[str, ...] = field(default=(), repr=False)
    """ICS files or addresses. An address is often a secret in itself."""
    emails: tuple[str, ...] = ()
    """The user's own, in lower case, to tell which invitations they declined."""


# On Windows, Ctrl+Alt is AltGr, and the system has Win+Alt+R and Win+Shift+R. On macOS, Ctrl+Option is
# VoiceOver's, and editors use most pairs of modifiers.
_HELD = {"darwin": ("Ctrl", "Alt", "Super"), "win32": ("Ctrl", "Super")}.get(sys.platform, ("Ctrl", "Alt"))


@dataclass(frozen=True)
class HotkeySettings:
    capture: Hotkey | None = Hotkey(_HELD, "W")
    resume: Hotkey | None = Hotkey(_HELD, "R")
    search: Hotkey | None = None


@dataclass(frozen=True)
class AppSettings:
    """Window classes, bundle ids or program names, in lower case, to add to the built-in ones."""

    calls: tuple[str, ...] = ()
    terminals: tuple[str, ...] = ()


@dataclass(frozen=True)
class ModelSettings:
    """Which model to use, and where it runs. An empty `model` or `url` is the provider's usual one."""

    provider: str
    model: str = ""
    url: str = ""
    key: str = ""
    """The name of the stored key to send, if not the provider's own."""


SOURCES = ("git", "dependencies", "forge", "docs", "web")


@dataclass(frozen=True)
class ExploreSettings:
    sources: tuple[str, ...] = SOURCES
    web_consent: bool = False
    background_fetch: bool = False
    public_indexes: tuple[str, ...] = ()
    """Hosts of package indexes that are known to hold only public packages."""
    endpoints: Mapping[str, str] = field(default_factory=dict)
    """Base addresses by service, where they are not the usual ones."""


@dataclass(frozen=True)
class ServeSettings:
    enabled: bool = False
    """Whether the tray runs the server."""
    host: str = "127.0.0.1"
    port: int = 8002
    tls: bool = True
    """Beyond loopback. With no certificate given, a self-signed one is made."""
    tls_cert: str = ""
    tls_key: str = ""
    allow_hosts: tuple[str, ...] = ()


@dataclass(frozen=True)
class SyncSettings:
    diffs: bool = False
    background: bool = True
    """Whether the tray syncs by itself."""


@dataclass(frozen=True)
class JiraSettings:
    url: str = ""
    email: str = ""
    """For Jira Cloud. Without it the key is sent as Data Center's personal access token."""


@dataclass(frozen=True)
class ConfigProblem:
    message: str
    hint: str
    key: str | None = None
    """The one that it is about, or that a misspelled one seems to mean. None if it could be about any."""
    other_keys: tuple[str, ...] = ()
    """Further keys that the line may have been meant for."""

    def may_concern(self, *prefixes: str) -> bool:
        """Say whether the mistake may have cost a setting whose key starts with one of these."""
        return self.key is None or any(key.startswith(prefixes) for key in (self.key, *self.other_keys))


@dataclass(frozen=True)
class Settings:
    attention: AttentionSettings = AttentionSettings()
    hotkeys: HotkeySettings = HotkeySettings()
    apps: AppSettings = AppSettings()
    calendar: CalendarSettings = CalendarSettings()
    editor_command: str = ""
    """Opens a file, in place of the editor that was in use."""
    theme: str = "system"
    presenting: bool = False
    credentials: str = "keyring"
    embeddings: ModelSettings = ModelSettings("local")
    embeddings_chosen: bool = False
    """Whether the file names a provider or a model, with no mistake that a default had to cover."""
    chat: ModelSettings = ModelSettings("off")
    explore: ExploreSettings = field(default_factory=ExploreSettings)
    thin_after_days: float = 0
    """0 keeps every snapshot."""
    serve: ServeSettings = ServeSettings()
    sync: SyncSettings = SyncSettings()
    jira: JiraSettings = JiraSettings()
    problems: tuple[ConfigProblem, ...] = ()

    def following(self, before: "Settings") -> "Settings":
        """Return these as they apply after `before`. A file that is broken must not uncover hidden notes."""
        in_doubt = any(problem.may_concern("appearance.presenting") for problem in self.problems)
        return replace(self, presenting=True) if before.presenting and in_doubt else self


# A reader returns the value to use, or raises ValueError with the rest of the sentence "`key` ...".
Reader = Callable[[object], object]


def _amount(unit: str, least: float) -> Reader:
    def read(value: object) -> float:
        if (
            isinstance(value, bool)
            or not isinstance(value, int | float)
            or not least <= value <= sys.float_info.max
        ):
            raise ValueError(f"must be a number of {unit}, {least:g} or more, without quotes")
        return value

    return read


def _one_of(*choices: str) -> Reader:
    def read(value: object) -> object:
        if value not in choices:
            raise ValueError("must be one of " + ", ".join(f'"{choice}"' for choice in choices))
        return value

    return read


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError("must be text in quotes")
    return value


def _address(value: object) -> str:
    if (text := _text(value).strip().rstrip("/")) and not re.fullmatch(r"https?://[^\s/]\S*", text):
        raise ValueError('must be a web address, such as "http://localhost:11434"')
    if re.match(r"https?://[^/]*@|[^?]*\?", text):
        raise ValueError("must hold no password and no `?`; `wherewasi keys set` keeps a key")
    return text


def _host(value: object) -> str:
    if not re.fullmatch(r"[\w.:%-]+", text := _text(value).strip()):
        raise ValueError('must be an address to listen on, such as "127.0.0.1" or "0.0.0.0"')
    return text


def _port(value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or not 0 <= value < 2**16:
        raise ValueError("must be a whole number up to 65535, without quotes")
    return value


def _flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError("must be true or false, without quotes")
    return value


def _names(value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(name, str) for name in value):
        raise ValueError('must be a list of names, such as ["one", "two"]')
    return tuple(name.lower() for name in value)


def _texts(value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
        raise ValueError('must be a list, such as ["one", "two"]')
    return tuple(each.strip() for each in value if each.strip())


def _command(value: object) -> str:
    try:
        shlex.split(text := _text(value).strip())
    except ValueError as error:
        raise ValueError('must be a command with paired quotes, such as "hx {path}:{line}"') from error
    return text


def _sources(value: object) -> tuple[str, ...]:
    if unknown := [name for name in _names(value) if name not in SOURCES]:
        raise ValueError(f"has “{unknown[0]}”, which is not one of {', '.join(SOURCES)}")
    return _names(value)


def _hotkey(value: object) -> Hotkey | None:
    return Hotkey.parse(text) if (text := _text(value).strip()) else None


def _quiet_hours(value: object) -> QuietHours | None:
    if not (text := _text(value).strip()):
        return None
    time = r"([01]?\d|2[0-4]):([0-5]\d)"
    if not (found := re.fullmatch(rf"{time}\s*[-–]\s*{time}", text)):
        raise ValueError('must be a span of 24-hour times, such as "22:00-08:00"')
    return QuietHours(int(found[1]) * 60 + int(found[2]), int(found[3]) * 60 + int(found[4]))


def _time_of_day(value: object) -> int | None:
    if not (text := _text(value).strip()):
        return None
    if not (found := re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d)", text)):
        raise ValueError('must be a 24-hour time, such as "17:30"')
    return int(found[1]) * 60 + int(found[2])


_SERVICES = ("github", "gitlab", "deps_dev", "osv", "tavily", "brave", "searxng", "stackexchange")

READERS: dict[str, Reader] = {
    "attention.away_after": _amount("seconds", 1),
    "attention.nudge_after": _amount("seconds", 0),
    "attention.min_work": _amount("seconds", 0),
    "attention.cooldown": _amount("seconds", 0),
    "attention.quiet_hours": _quiet_hours,
    "attention.end_of_day": _time_of_day,
    "calendar.sources": _texts,
    "calendar.emails": _names,
    "editor.command": _command,
    "appearance.presenting": _flag,
    "hotkeys.capture": _hotkey,
    "hotkeys.resume": _hotkey,
    "hotkeys.search": _hotkey,
    "apps.calls": _names,
    "apps.terminals": _names,
    "appearance.theme": _one_of("system", "light", "dark"),
    "credentials": _one_of("keyring", "file"),
    "embeddings.provider": _one_of("local", "off", "openai", "ollama"),
    "embeddings.model": _text,
    "embeddings.url": _address,
    "embeddings.key": _text,
    "chat.provider": _one_of("off", "openai", "ollama"),
    "chat.model": _text,
    "chat.url": _address,
    "chat.key": _text,
    "retention.thin_after_days": _amount("days", 0),
    "sync.diffs": _flag,
    "sync.background": _flag,
    "jira.url": _address,
    "jira.email": _text,
    "serve.enabled": _flag,
    "serve.host": _host,
    "serve.port": _port,
    "serve.tls": _flag,
    "serve.tls_cert": _text,
    "serve.tls_key": _text,
    "serve.allow_hosts": _names,
    "explore.sources": _sources,
    "explore.web_consent": _flag,
    "explore.background_fetch": _flag,
    "explore.public_indexes": _names,
    **{f"explore.endpoints.{service}": _address for service in _SERVICES},
}
