"""What outside services last said, so that the next explore can tell what has changed."""

import hashlib
import json
import zlib
from collections.abc import Callable
from typing import Any

from msgspec import Struct
from sqlalchemy import delete, select
from sqlalchemy.dialects import sqlite

from wherewasi.model.text import DAY
from wherewasi.store.database import Store
from wherewasi.store.journal import masked
from wherewasi.store.schema import web_cache

_KEPT_SECONDS = 180 * DAY


class WebCache(Struct, frozen=True):
    store: Store
    now: Callable[[], float]

    def load(self, key: str) -> Any:
        with self.store.reading() as connection:
            packed = connection.scalar(select(web_cache.c.compressed).filter_by(key=_hashed(key)))
            return packed and json.loads(zlib.decompress(packed))

    def save(self, key: str, value: Any) -> None:
        """Any JSON value. Its strings are masked."""
        row = {
            "key": _hashed(key),
            "at": self.now(),
            "compressed": zlib.compress(json.dumps(masked(value)).encode()),
        }
        with self.store.writing() as connection:
            connection.execute(sqlite.insert(web_cache).prefix_with("OR REPLACE"), row)

    def drop_old(self) -> None:
        with self.store.writing() as connection:
            connection.execute(delete(web_cache).where(web_cache.c.at < self.now() - _KEPT_SECONDS))


def _hashed(key: str) -> str:
    return hashlib.sha256(key.encode("utf-8", "surrogatepass")).hexdigest()
