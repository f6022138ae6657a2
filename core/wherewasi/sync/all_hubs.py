"""Bringing this machine and its hubs up to date with each other."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout
from msgspec import Struct
from msgspec.structs import replace

from wherewasi.engine import Engine
from wherewasi.model import limits
from wherewasi.model.errors import NotFoundError, UnavailableError, WherewasiError
from wherewasi.store import erasure
from wherewasi.sync import hub_client, known_hubs
from wherewasi.sync.hub_client import HubClient
from wherewasi.sync.known_hubs import KnownHub
from wherewasi.sync.run import Progress, run
from wherewasi.system.home import make_private_folder


class Synced(Struct, frozen=True):
    sent: int = 0
    added: int = 0
    revised: int = 0
    erased: int = 0
    team_news: int = 0
    unreadable: int = 0
    """Records that no key of the user's opens. They are passed over."""
    journal: bool = False
    """Whether personal sync is on."""


def sync(engine: Engine, progress: Progress = lambda *_: None) -> Synced:
    """A hub that is down does not keep the others from syncing. Its error comes after they have."""
    done, faults = sync_each(engine, progress)
    if faults:
        raise next(iter(faults.values()))
    return done


def sync_each(
    engine: Engine, progress: Progress = lambda *_: None
) -> tuple[Synced, dict[str, WherewasiError]]:
    """What the hubs that answered gave, and the error of each other one, by its address."""
    joined = [each for each in known_hubs.every(engine.home) if each.url] or [
        known_hubs.choose(engine.home, None)
    ]
    counts, faults = Counter[str](), {}
    for hub in joined:
        try:
            with alone(engine, hub) as client:
                counts += run(client, True, progress)
        except WherewasiError as error:
            faults[hub.url] = error
    erasure.finish(engine.store)
    return replace(Synced(journal=any(each.ring for each in joined)), **counts), faults


def fault_of(engine: Engine, hub: KnownHub) -> WherewasiError | None:
    """Why the hub would not take a sync now, or give the journal back. It is sent nothing of that."""
    try:
        with hub_client.opened(engine, hub) as client:
            has_recovery = client.call("list_machines")["has_recovery"]
    except WherewasiError as error:
        return error
    if hub.ring and not has_recovery:
        return NotFoundError("Your recovery code has ended.", "`wherewasi hub recovery` makes a new one.")
    return None


@contextmanager
def alone(engine: Engine, hub: KnownHub) -> Iterator[HubClient]:
    """For whatever moves the journal's bookmark or its key."""
    with (
        one_at_a_time(engine),
        hub_client.opened(engine, known_hubs.with_id(engine.home, hub.id) or hub) as client,
    ):
        yield client


@contextmanager
def one_at_a_time(engine: Engine) -> Iterator[None]:
    make_private_folder(engine.home.data_dir)
    try:
        held = FileLock(engine.home.data_dir / "sync.lock", limits.SYNC_SECONDS, mode=0o600).acquire()
    except Timeout as error:
        raise UnavailableError("Another sync is still running.", "Try again once it has ended.") from error
    with held:
        yield
