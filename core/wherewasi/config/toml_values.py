"""Settings as config.toml spells them: the way back from what the readers return."""

from collections.abc import Mapping

from msgspec import Struct

from wherewasi.config import readers
from wherewasi.config.settings import DECLARATIONS, Declaration, QuietHours, Settings
from wherewasi.model.hotkeys import Hotkey

Value = str | bool | float | list[str]


class Amendment(Struct, frozen=True):
    """A change to a list that leaves its other items alone, whatever they are by the time it is saved."""

    added: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()

    def then(self, later: "Amendment") -> "Amendment":
        return Amendment(
            tuple(later.applied_to(list(self.added))),
            tuple(each for each in (*self.removed, *later.removed) if each not in later.added),
        )

    def applied_to(self, items: list[str]) -> list[str]:
        kept = [each for each in items if each not in self.removed]
        return kept + [each for each in self.added if each not in kept]


def as_written(settings: Settings) -> dict[str, Value]:
    return {each.key: _spelled(each, _held(settings, each.path)) for each in DECLARATIONS}


def _held(settings: Settings, path: tuple[str, ...]) -> object:
    found: object = settings
    for name in path:
        found = found.get(name) if isinstance(found, Mapping) else getattr(found, name)
    return found


def _spelled(setting: Declaration, value: object) -> Value:
    match value:
        case QuietHours(start, end):
            return f"{_clock(start)}-{_clock(end)}"
        case int() if setting.read is readers.time_of_day:
            return _clock(value)
        case tuple():
            return list(value)
        case Hotkey():
            return str(value)
        case str() | int() | float():
            return value
    return ""


def _clock(minute: int) -> str:
    return f"{minute // 60:02}:{minute % 60:02}"


DEFAULTS: Mapping[str, Value] = as_written(Settings())
