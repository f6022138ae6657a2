"""Setting up an explore from a branch's snapshots, and what the user has said about exploring."""

import threading
from pathlib import Path

from wherewasi.capture.branch_state import BranchState
from wherewasi.card.upstream_changes import ChangeScan
from wherewasi.config.save import save_settings
from wherewasi.engine import Engine
from wherewasi.explore.context import ExploreContext
from wherewasi.forges.context import fetcher_for
from wherewasi.model import limits
from wherewasi.model.errors import InvalidError, NotFoundError
from wherewasi.model.findings import Baseline, Exploration
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.places import Project
from wherewasi.model.text import DAY, one_line
from wherewasi.net import allowed_addresses
from wherewasi.projects.from_folder import locate, where_checked_out
from wherewasi.store import explorations, project_settings, snapshots

# With no snapshot there is no absence to go by.
_USUAL_LOOK_BACK_SECONDS = 7 * DAY
_NOTES = 10


def prepare(engine: Engine, folder: Path, topic: str | None, branch: str | None) -> ExploreContext:
    settings, found = engine.reload_settings(), where_checked_out(locate(engine, folder, branch))
    place, project_id = found.place, found.place.checkout.project.id
    branch_state = BranchState.read(engine.store, found)
    with engine.store.reading() as connection:
        start = _start(branch_state, explorations.load(connection, place.branch.id), engine.now())
        noted = snapshots.log(connection, project_id, place.branch.id, notes_only=True, most=_NOTES)
        notes = [it.live_note for each in noted if (it := snapshots.load(connection, each.moment.id))]
        offline = bool(project_settings.values(connection, project_id, project_settings.OFFLINE))
        pins = project_settings.values(connection, project_id, project_settings.PIN)
    topic = one_line(mask_secrets((topic or "")[: 2 * limits.QUERY_CHARS])).strip()[: limits.QUERY_CHARS]
    typed = [text for note in notes if note for text in (note.hypothesis, note.next) if text]
    cancelled = threading.Event()
    return ExploreContext(
        place,
        ChangeScan(engine.store, branch_state, start),
        topic or (notes[0].hypothesis if notes and notes[0] else None) or "",
        bool(topic),
        tuple(dict.fromkeys(filter(None, (topic, *typed)))),
        tuple(pins),
        offline,
        settings.explore,
        engine.credentials,
        fetcher_for(engine, cancelled, offline=True),
        engine.store,
        engine.now,
        cancelled=cancelled,
    )


def allow_web(engine: Engine) -> None:
    """Only for a person's own yes, in the app or a terminal."""
    save_settings(engine.home.config_file, "explore", {"web_consent": True})


def offline(engine: Engine, project: Project, wanted: bool | None) -> bool:
    """Whether the project is now offline. None only asks."""
    with engine.store.writing() as connection:
        if wanted is not None:
            project_settings.mark(connection, project.id, project_settings.OFFLINE, "", wanted)
        return bool(project_settings.values(connection, project.id, project_settings.OFFLINE))


def pins(engine: Engine, project: Project, address: str | None = None, wanted: bool = True) -> list[str]:
    """The project's pinned pages, after pinning or unpinning `address`."""
    url = None if address is None else str(allowed_addresses.parse(address.strip()))
    if url and mask_secrets(url) != url:
        raise InvalidError("That address seems to hold a secret.", "Pin the page's public address.")
    with engine.store.writing() as connection:
        if (
            url
            and not project_settings.mark(connection, project.id, project_settings.PIN, url, wanted)
            and not wanted
        ):
            raise NotFoundError(f"{url} is not pinned.", "`wherewasi pin` lists the pages that are.")
        return project_settings.values(connection, project.id, project_settings.PIN)


def _start(branch_state: BranchState, last: Exploration | None, now: float) -> Baseline:
    """A second run looks back as far as the first, to revise its findings or ask a source that was down."""
    seen = branch_state.baseline(last)
    patience = _USUAL_LOOK_BACK_SECONDS if last and last.unreached else DAY
    if last and now - last.first_at < patience and (seen is None or seen.at <= last.at):
        return last.start
    return seen or Baseline(now - _USUAL_LOOK_BACK_SECONDS)
