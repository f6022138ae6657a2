"""The one wiring point: a home, a clock, and what is built from them on first use."""

import time
from collections.abc import Callable
from functools import cached_property
from typing import Self

from wherewasi.config import Settings, load_settings
from wherewasi.home import Home
from wherewasi.store.database import Store


class Engine:
    def __init__(self, home: Home, clock: Callable[[], float] = time.time) -> None:
        self.home = home
        self.now = clock

    @cached_property
    def store(self) -> Store:
        return Store(self.home.store_file)

    @cached_property
    def settings(self) -> Settings:
        return load_settings(self.home.config_file)

    def reload_settings(self) -> Settings:
        self.settings = load_settings(self.home.config_file)
        return self.settings

    def close(self) -> None:
        if "store" in vars(self):
            self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
