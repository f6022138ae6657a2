"""What a forge's client needs to know, and to reach it with."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

from msgspec import Struct

from wherewasi.config.credentials.lookup import Credentials
from wherewasi.config.settings import ExploreSettings
from wherewasi.engine import Engine
from wherewasi.git.repository import Repository
from wherewasi.net.fetcher import Fetcher
from wherewasi.store import project_settings
from wherewasi.store.web_cache import WebCache


class ForgeContext(Struct, frozen=True):
    repository: Repository
    fetcher: Fetcher
    credentials: Credentials
    settings: ExploreSettings
    since: float = 0
    """Lists of comments and issues go back no further than this time."""


@contextmanager
def forge_context(
    engine: Engine, repository: Repository, project_id: str, cancelled: threading.Event
) -> Iterator[ForgeContext]:
    """Open a context outside an explore. For a project that is offline, it sends nothing."""
    settings = engine.reload_settings().explore
    with engine.store.reading() as connection:
        offline = bool(project_settings.values(connection, project_id, project_settings.OFFLINE))
    with closing(fetcher_for(engine, cancelled, offline)) as fetcher:
        yield ForgeContext(repository, fetcher, engine.credentials, settings)


def fetcher_for(engine: Engine, cancelled: threading.Event, offline: bool) -> Fetcher:
    """Return a fetcher that trusts the user's own endpoints, wherever they are."""
    trusted = list(engine.settings.explore.endpoints.values())
    return Fetcher(WebCache(engine.store, engine.now), trusted, cancelled, offline)
