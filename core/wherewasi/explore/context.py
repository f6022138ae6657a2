"""What an explore is about, and what its sources may use."""

import threading
from collections.abc import Callable
from concurrent.futures import Future

from msgspec import Struct, field

from wherewasi.card.upstream_changes import ChangeScan
from wherewasi.config.credentials.lookup import Credentials
from wherewasi.config.settings import ExploreSettings
from wherewasi.forges.context import ForgeContext
from wherewasi.git.repository import Repository
from wherewasi.model.places import Place
from wherewasi.net.fetcher import Fetcher
from wherewasi.projects.from_folder import CheckoutContext
from wherewasi.store.database import Store
from wherewasi.store.web_cache import WebCache


class ExploreContext(Struct, frozen=True):
    place: Place
    local: ChangeScan
    """What has moved, by the refs that were already here. Only `plan` and the git source use it."""
    subject: str
    """The topic, else the typed hypothesis, else empty. Masked, but it may hold code and paths."""
    is_topic: bool
    notes: tuple[str, ...]
    """The topic and the branch's latest notes, the newest first, for their links and issue numbers."""
    pins: tuple[str, ...]
    offline: bool
    """If so, a source may use only what is on this machine."""
    settings: ExploreSettings
    credentials: Credentials
    fetcher: Fetcher
    store: Store
    now: Callable[[], float]
    more_queries: Callable[[str], list[str]] | None = None
    """Other ways to put a query, from the chat model if there is one."""
    cancelled: threading.Event = field(default_factory=threading.Event)
    fetched: Future[ChangeScan] = field(default_factory=Future)

    @property
    def repository(self) -> Repository:
        return self.local.branch_state.repository

    @property
    def checkout(self) -> CheckoutContext:
        state = self.local.branch_state
        return CheckoutContext(state.repository, self.place, state.reflog, state.head)

    @property
    def since(self) -> float:
        """When the user left."""
        return self.local.baseline.at

    @property
    def cache(self) -> WebCache:
        return WebCache(self.store, self.now)

    @property
    def forges(self) -> ForgeContext:
        return ForgeContext(self.repository, self.fetcher, self.credentials, self.settings, self.since)

    def scan(self) -> ChangeScan:
        """What has moved, with what the git source fetches. Waits for that."""
        return self.fetched.result()
