"""The journal's side of a sync: what to ask the hub, and what to do with its answer."""

from collections import Counter
from typing import Any

from msgspec.structs import asdict

from wherewasi.editors import last_command
from wherewasi.model.hub_protocol import REKEYED, REWOUND
from wherewasi.store import meta, outbox
from wherewasi.store.outbox import Bookmark
from wherewasi.sync import incoming, key_rotation, outgoing
from wherewasi.sync.hub_client import HubClient


class PersonalSync:
    """One at a time for a journal. Each step is one transaction, so a killed one is only repeated."""

    def __init__(self, client: HubClient) -> None:
        self._client, self._engine, self._ring = client, client.engine, client.ring
        self._page = outgoing.OutgoingPage()
        self._is_behind = False
        self.counts = Counter[str]()
        with self._engine.store.reading() as connection:
            is_started = outbox.bookmark(connection) is not None
        if not is_started:
            self._start_over()

    def request(self) -> dict[str, Any]:
        """It reads all before it writes, so that it is not sent its own records back."""
        with self._engine.store.reading() as connection:
            mark = outbox.bookmark(connection) or Bookmark()
            if not self._is_behind:
                self._page = outgoing.next_page(connection, self._ring, self._engine.settings.sync.diffs)
        asked = {"cursor": mark.cursor, "acknowledged": list(mark.acknowledged)}
        return asked | {"key_id": self._ring.key_id, "records": self._page.records}

    def take(self, answer: dict[str, Any]) -> bool:
        """Whether there is more to do."""
        page, self._page = self._page, outgoing.OutgoingPage()
        if answer["state"] == REKEYED:
            self._ring = key_rotation.agree(self._client, self._ring)
            return True
        if answer["state"] == REWOUND:
            self._start_over()
            return True
        arrived, now = incoming.open_page(self._ring, answer["records"]), self._engine.now()
        self._is_behind = answer["more"]
        with self._engine.store.writing() as connection:
            outbox.clear_until(connection, page.until)
            outbox.save_places(connection, page.places)
            merged = incoming.merge(connection, arrived, now)
            before = outbox.bookmark(connection) or Bookmark()
            ahead = (answer["acknowledged"],) if "acknowledged" in answer else before.acknowledged
            outbox.save_bookmark(connection, Bookmark(answer["cursor"], ahead if answer["more"] else ()))
            # Joining what arrived to what is here may have given us more to say.
            goes_on = answer["more"] or bool(arrived.places or page.is_full or outbox.oldest(connection, 1))
            if not goes_on:
                meta.save(connection, meta.SYNCED_AT, repr(now))
        if not goes_on:
            self._clear_caches()
        self.counts.update(sent=page.revisions, unreadable=arrived.unreadable, **asdict(merged))
        return bool(goes_on)

    def _clear_caches(self) -> None:
        """Clear what lies outside the journal, if a text that another machine erased may be in it."""
        with self._engine.store.reading() as connection:
            if meta.read(connection, meta.TEXT_IN_CACHES) is None:
                return
        from wherewasi.code_index.erase import erase_text

        erase_text(self._engine.home, None)
        last_command.discard(None)
        with self._engine.store.writing() as connection:
            meta.clear(connection, meta.TEXT_IN_CACHES)

    def _start_over(self) -> None:
        """The hub keeps each record once, so offering everything again restores what it has lost."""
        with self._engine.store.writing() as connection:
            outbox.start(connection)
        self._is_behind = False
