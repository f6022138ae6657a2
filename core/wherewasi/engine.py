"""The one wiring point: a home, a clock, and what is built from them on first use."""

import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from wherewasi.config import Settings, load_settings
from wherewasi.home import Home
from wherewasi.store.database import Store

if TYPE_CHECKING:
    from wherewasi.credentials import Credentials
    from wherewasi.git.remembering import RememberedRepositories
    from wherewasi.search.catalog import Catalog
    from wherewasi.search.meaning import Meaning


class Engine:
    def __init__(
        self, home: Home, clock: Callable[[], float] = time.time, store_file: Path | None = None
    ) -> None:
        """`store_file` is for a team's journal, which is kept apart from the user's own."""
        self.home = home
        self.now = clock
        self._store_file = store_file or home.store_file

    @cached_property
    def store(self) -> Store:
        return Store(self._store_file)

    @cached_property
    def settings(self) -> Settings:
        return load_settings(self.home.config_file)

    @property
    def credentials(self) -> "Credentials":
        from wherewasi.credentials import Credentials

        return Credentials(self.home, self.settings.credentials)

    @cached_property
    def meaning(self) -> "Meaning":
        from wherewasi.search.meaning import Meaning

        return Meaning(self.store, self.reload_settings, lambda: self.credentials)

    @cached_property
    def catalog(self) -> "Catalog":
        from wherewasi.search.catalog import Catalog

        return Catalog()

    @cached_property
    def repositories(self) -> "RememberedRepositories":
        from wherewasi.git.remembering import RememberedRepositories

        return RememberedRepositories(self.now)

    def reload_settings(self) -> Settings:
        self.settings = load_settings(self.home.config_file).following(self.settings)
        return self.settings

    def close(self) -> None:
        if "meaning" in vars(self):
            self.meaning.close()
        if "repositories" in vars(self):
            self.repositories.close()
        if "store" in vars(self):
            self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
