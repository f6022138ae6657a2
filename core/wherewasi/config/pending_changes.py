"""An editing session over config.toml. What cannot be saved yet waits, in the data folder too."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from wherewasi.config.load import load_settings
from wherewasi.config.save import change_settings
from wherewasi.config.settings import READERS
from wherewasi.config.toml_values import Amendment, Value, as_written
from wherewasi.model.errors import WherewasiError
from wherewasi.system.atomic_write import replace_file
from wherewasi.system.home import Home, make_private_folder


class _Waiting(Struct, frozen=True):
    change: Value | Amendment
    over: Value | None
    """What it replaces, unless a mistake in the file may have hidden that."""


class Editing:
    def __init__(self, home: Home) -> None:
        self._home, self._kept = home, home.data_dir / "unsaved-settings.json"
        self._waiting: dict[str, _Waiting] = {}
        self.typed: dict[str, str] = {}
        """Text that was left unfinished, by field."""
        self.failure: WherewasiError | None = None
        """Why changes are waiting."""
        self._recall()
        self.refresh()

    @property
    def unsaved(self) -> list[str]:
        return list(self._waiting)

    def value(self, key: str) -> Value:
        """As it will be once everything is saved."""
        saved = self._saved[key]
        change = self._waiting[key].change if key in self._waiting else saved
        if isinstance(change, Amendment):
            return change.applied_to(saved if isinstance(saved, list) else [])
        return change

    def change(self, key: str, change: Value | Amendment) -> None:
        """Raises ValueError as the key's reader does."""
        _check(key, change)
        self._load()
        earlier = self._waiting.pop(key, None)
        if isinstance(change, Amendment) and earlier and isinstance(earlier.change, Amendment):
            change = earlier.change.then(change)
        faulty = {each.key for each in self.settings.problems}
        if change != self._saved[key] or key in faulty:
            self._waiting[key] = _Waiting(change, None if faulty - {key} else self._saved[key])
        self.refresh()

    def refresh(self) -> None:
        """Reads the file again, and saves what waited for it."""
        self._load()
        self.failure = None
        for key, waiting in list(self._waiting.items()):
            try:
                if not self._is_overtaken(key, waiting):
                    change_settings(self._home.config_file, {key: waiting.change})
                del self._waiting[key]
            except WherewasiError as error:
                self.failure = error
        self._load()
        self.keep(self.typed)

    def discard(self) -> None:
        self._waiting.clear()
        self.refresh()

    def keep(self, typed: Mapping[str, str]) -> bool:
        """For the next session. Whether that worked."""
        self.typed = dict(typed)
        try:
            if self._waiting or typed:
                make_private_folder(self._home.data_dir)
                text = json.dumps({"waiting": self._waiting, "typed": self.typed}, default=asdict)
                if not self._kept.is_file() or self._kept.read_bytes() != text.encode():
                    replace_file(self._kept, text)
            elif self._kept.exists():
                self._kept.unlink()
        except (OSError, WherewasiError):
            return not (self._waiting or typed)
        return True

    def _is_overtaken(self, key: str, waiting: _Waiting) -> bool:
        """By an edit of the same key in the file, which is then the later word."""
        if isinstance(waiting.change, Amendment) or self.settings.problems:
            return False
        return waiting.over not in (None, self._saved[key])

    def _load(self) -> None:
        self.settings = load_settings(self._home.config_file)
        self._saved = as_written(self.settings)

    def _recall(self) -> None:
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            kept = json.loads(self._kept.read_bytes())
            self.typed = {name: str(text) for name, text in kept["typed"].items()}
            for key, waiting in kept["waiting"].items():
                _check(key, change := _change_from(waiting["change"]))
                self._waiting[key] = _Waiting(change, waiting["over"])


def _check(key: str, change: Value | Amendment) -> None:
    READERS[key](list(change.added) if isinstance(change, Amendment) else change)


def _change_from(kept: Any) -> Value | Amendment:
    change: Value | Amendment = (
        Amendment(tuple(kept["added"]), tuple(kept["removed"])) if isinstance(kept, dict) else kept
    )
    return change
