"""The one wiring point: a home, a clock, and what is built from them on first use."""

import threading
import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar, cast

from wherewasi.config import Settings, load_settings
from wherewasi.store.database import Store
from wherewasi.system.home import Home

if TYPE_CHECKING:
    from wherewasi.config.credentials.lookup import Credentials

_Part = TypeVar("_Part")


class Engine:
    def __init__(
        self, home: Home, clock: Callable[[], float] = time.time, store_file: Path | None = None
    ) -> None:
        """`store_file` is for a team's journal, which is kept apart from the user's own."""
        self.home = home
        self.now = clock
        self._store_file = store_file or home.store_file
        self._shared: dict[object, object] = {}
        self._lock = threading.RLock()

    @cached_property
    def store(self) -> Store:
        return Store(self._store_file)

    @cached_property
    def settings(self) -> Settings:
        return load_settings(self.home.config_file)

    @property
    def has_upgraded_store(self) -> bool:
        return "store" in vars(self) and self.store.was_upgraded

    @property
    def credentials(self) -> "Credentials":
        from wherewasi.config.credentials.lookup import Credentials

        return Credentials(self.home, self.settings.credentials)

    def shared(self, make: Callable[["Engine"], _Part]) -> _Part:
        """Return what `make` builds from this engine. It is built once, and closed with the engine."""
        with self._lock:
            if make not in self._shared:
                self._shared[make] = make(self)
            return cast(_Part, self._shared[make])

    def reload_settings(self) -> Settings:
        self.settings = load_settings(self.home.config_file).following(self.settings)
        return self.settings

    def close(self) -> None:
        for part in self._shared.values():
            if hasattr(part, "close"):
                part.close()
        if "store" in vars(self):
            self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
