"""Holding long polls. One query serves them all, and sees what the hub's other processes have written."""

import asyncio
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress

from sqlalchemy import select

from wherewasi.hub.database import HubDatabase
from wherewasi.hub.schema import spaces
from wherewasi.model.errors import WherewasiError

_LOOK_SECONDS = 0.1


class Watcher:
    def __init__(self, hub_database: HubDatabase, is_stopping: Callable[[], bool]) -> None:
        self._hub_database, self._is_stopping = hub_database, is_stopping
        self._waiting: dict[asyncio.Event, Mapping[str, int]] = {}
        self._looking: asyncio.Task[None] | None = None

    async def wait(self, heads: Mapping[str, int], seconds: float) -> None:
        """Until one of these spaces has another head, or may have."""
        self._waiting[moved := asyncio.Event()] = heads
        if self._looking is None or self._looking.done():
            self._looking = asyncio.create_task(self._look())
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(moved.wait(), seconds)
        finally:
            del self._waiting[moved]

    async def _look(self) -> None:
        while waiting := dict(self._waiting):
            found = await asyncio.to_thread(self._heads, {space for it in waiting.values() for space in it})
            for moved, heads in waiting.items():
                if self._is_stopping() or any(found.get(space) != head for space, head in heads.items()):
                    moved.set()
            await asyncio.sleep(_LOOK_SECONDS)

    def _heads(self, space_ids: Collection[str]) -> dict[str, int]:
        query = select(spaces.c.id, spaces.c.head).where(spaces.c.id.in_(space_ids))
        with suppress(WherewasiError), self._hub_database.reading() as connection:
            return {row.id: row.head for row in connection.execute(query)}
        return {}
