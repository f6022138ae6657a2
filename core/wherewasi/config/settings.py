"""The settings, each declared once: `name: Annotated[type, reader] = default`.

Its key in config.toml is its path from `Settings`, such as `attention.cooldown`, unless another key follows
the reader. A dictionary in place of the reader declares several keys below that path.
"""

import re
import sys
from collections.abc import Iterator, Mapping
from typing import Annotated, get_args, get_origin

from msgspec import Struct, field
from msgspec.structs import fields, replace

from wherewasi.config import readers
from wherewasi.config.readers import Reader
from wherewasi.model.hotkeys import Hotkey
from wherewasi.model.values import Unprintable


class QuietHours(Struct, frozen=True):
    """Minutes after local midnight. The span may cross it."""

    start: int
    end: int

    def covers(self, minute: int) -> bool:
        if self.start <= self.end:
            return self.start <= minute < self.end
        return minute >= self.start or minute < self.end


def _quiet_hours(value: object) -> QuietHours | None:
    if not (text := readers.text(value).strip()):
        return None
    time = r"([01]?\d|2[0-4]):([0-5]\d)"
    if not (found := re.fullmatch(rf"{time}\s*[-–]\s*{time}", text)):
        raise ValueError('must be a span of 24-hour times, such as "22:00-08:00"')
    return QuietHours(int(found[1]) * 60 + int(found[2]), int(found[3]) * 60 + int(found[4]))


class AttentionSettings(Struct, frozen=True):
    away_after: Annotated[float, readers.amount("seconds", 1)] = 600
    nudge_after: Annotated[float, readers.amount("seconds", 0)] = 45
    min_work: Annotated[float, readers.amount("seconds", 0)] = 180
    cooldown: Annotated[float, readers.amount("seconds", 0)] = 1800
    quiet_hours: Annotated[QuietHours | None, _quiet_hours] = None
    end_of_day: Annotated[int | None, readers.time_of_day] = None
    """Minutes after local midnight."""
    discard_notice: Annotated[bool, readers.flag] = True


class CalendarSettings(Unprintable, frozen=True):
    sources: Annotated[tuple[str, ...], readers.texts] = ()
    """ICS files or addresses. An address is often a secret in itself."""
    emails: Annotated[tuple[str, ...], readers.names] = ()
    """The user's own, in lower case, to tell which invitations they declined."""


# On Windows, Ctrl+Alt is AltGr, and the system has Win+Alt+R and Win+Shift+R. On macOS, Ctrl+Option is
# VoiceOver's, and editors use most pairs of modifiers.
_HELD = {"darwin": ("Ctrl", "Alt", "Super"), "win32": ("Ctrl", "Super")}.get(sys.platform, ("Ctrl", "Alt"))


class HotkeySettings(Struct, frozen=True):
    capture: Annotated[Hotkey | None, readers.hotkey] = Hotkey(_HELD, "W")
    resume: Annotated[Hotkey | None, readers.hotkey] = Hotkey(_HELD, "R")
    search: Annotated[Hotkey | None, readers.hotkey] = Hotkey(_HELD, "J")


class AppSettings(Struct, frozen=True):
    """Window classes, bundle ids or program names, in lower case, to add to the built-in ones."""

    calls: Annotated[tuple[str, ...], readers.names] = ()
    terminals: Annotated[tuple[str, ...], readers.names] = ()


class ModelSettings(Struct, frozen=True):
    """Which model to use, and where it runs. An empty `model` or `url` is the provider's usual one."""

    provider: str
    model: Annotated[str, readers.text] = ""
    url: Annotated[str, readers.address] = ""
    key: Annotated[str, readers.text] = ""
    """The name of the stored key to send, if not the provider's own."""


SOURCES = ("git", "dependencies", "forge", "docs", "web")
_SERVICES = ("github", "gitlab", "deps_dev", "osv", "tavily", "brave", "searxng", "stackexchange")
_ENDPOINTS = dict.fromkeys(_SERVICES, readers.address)


class ExploreSettings(Struct, frozen=True):
    sources: Annotated[tuple[str, ...], readers.some_of(*SOURCES)] = SOURCES
    web_consent: Annotated[bool, readers.flag] = False
    background_fetch: Annotated[bool, readers.flag] = False
    public_indexes: Annotated[tuple[str, ...], readers.names] = ()
    """Hosts of package indexes that are known to hold only public packages."""
    endpoints: Annotated[Mapping[str, str], _ENDPOINTS] = {}
    """Base addresses by service, where they are not the usual ones."""


class ServeSettings(Struct, frozen=True):
    enabled: Annotated[bool, readers.flag] = False
    """Whether the tray runs the server."""
    host: Annotated[str, readers.host] = "127.0.0.1"
    port: Annotated[int, readers.port] = 8002
    tls: Annotated[bool, readers.flag] = True
    """Beyond loopback. With no certificate given, a self-signed one is made."""
    tls_cert: Annotated[str, readers.text] = ""
    tls_key: Annotated[str, readers.text] = ""
    allow_hosts: Annotated[tuple[str, ...], readers.names] = ()


class SyncSettings(Struct, frozen=True):
    diffs: Annotated[bool, readers.flag] = False
    background: Annotated[bool, readers.flag] = True
    """Whether the tray syncs by itself."""


class JiraSettings(Struct, frozen=True):
    url: Annotated[str, readers.address] = ""
    email: Annotated[str, readers.text] = ""
    """For Jira Cloud. Without it the key is sent as Data Center's personal access token."""


class ConfigProblem(Struct, frozen=True):
    message: str
    hint: str
    key: str | None = None
    """The one that it is about, or that a misspelled one seems to mean. None if it could be about any."""
    other_keys: tuple[str, ...] = ()
    """Further keys that the line may have been meant for."""

    def may_concern(self, *prefixes: str) -> bool:
        """Say whether the mistake may have cost a setting whose key starts with one of these."""
        return self.key is None or any(key.startswith(prefixes) for key in (self.key, *self.other_keys))


_EMBEDDING_PROVIDER = readers.one_of("local", "off", "openai", "ollama")
_CHAT_PROVIDER = readers.one_of("off", "openai", "ollama")


class Settings(Struct, frozen=True):
    attention: AttentionSettings = AttentionSettings()
    hotkeys: HotkeySettings = HotkeySettings()
    apps: AppSettings = AppSettings()
    calendar: CalendarSettings = CalendarSettings()
    editor_command: Annotated[str, readers.command, "editor.command"] = ""
    """Opens a file, in place of the editor that was in use."""
    theme: Annotated[str, readers.one_of("system", "light", "dark"), "appearance.theme"] = "system"
    presenting: Annotated[bool, readers.flag, "appearance.presenting"] = False
    has_presented: bool = False
    """The file names `presenting`, on or off, so the user has a use for it."""
    credentials: Annotated[str, readers.one_of("keyring", "file")] = "keyring"
    embeddings: Annotated[ModelSettings, {"provider": _EMBEDDING_PROVIDER}] = ModelSettings("local")
    embeddings_chosen: bool = False
    """Whether the file names a provider or a model, with no mistake that a default had to cover."""
    chat: Annotated[ModelSettings, {"provider": _CHAT_PROVIDER}] = ModelSettings("off")
    explore: ExploreSettings = field(default_factory=ExploreSettings)
    thin_after_days: Annotated[float, readers.amount("days", 0), "retention.thin_after_days"] = 0
    """0 keeps every snapshot."""
    version_days: Annotated[float, readers.amount("days", 0), "retention.version_days"] = 14
    """0 keeps no version."""
    version_megabytes: Annotated[float, readers.amount("megabytes", 1), "retention.version_megabytes"] = 250
    record_agents: Annotated[bool, readers.flag, "agents.record"] = True
    """Whether agents' hooks record their tasks, replies and turns."""
    serve: ServeSettings = ServeSettings()
    sync: SyncSettings = SyncSettings()
    jira: JiraSettings = JiraSettings()
    problems: tuple[ConfigProblem, ...] = ()

    def following(self, before: "Settings") -> "Settings":
        """Return these as they apply after `before`. A file that is broken must not uncover hidden notes."""
        in_doubt = any(problem.may_concern("appearance.presenting") for problem in self.problems)
        return replace(self, presenting=True) if before.presenting and in_doubt else self


class Declaration(Struct, frozen=True):
    key: str
    """As config.toml has it, with dots."""
    path: tuple[str, ...]
    """The attributes that lead to its value from `Settings`."""
    read: Reader


def _declarations(group: type, above: tuple[str, ...] = ()) -> Iterator[Declaration]:
    for each in fields(group):
        path = (*above, each.name)
        key = ".".join(path)
        kind, *notes = get_args(each.type) if get_origin(each.type) is Annotated else (each.type,)
        if isinstance(kind, type) and issubclass(kind, Struct):
            yield from _declarations(kind, path)
        match notes:
            case [dict(members)]:
                yield from (Declaration(f"{key}.{name}", (*path, name), members[name]) for name in members)
            case [read, str(other_key)]:
                yield Declaration(other_key, path, read)
            case [read]:
                yield Declaration(key, path, read)


DECLARATIONS = tuple(_declarations(Settings))
READERS: Mapping[str, Reader] = {each.key: each.read for each in DECLARATIONS}
