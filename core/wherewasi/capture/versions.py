"""Storing the changed files as versions, and dropping those that are past their age or the size cap."""

from collections.abc import Iterable

from wherewasi.engine import Engine
from wherewasi.git.changed_files import Edit, is_editors_own
from wherewasi.model import limits
from wherewasi.model.ids import new_id
from wherewasi.model.places import Place
from wherewasi.model.text import DAY, MINUTE, encode
from wherewasi.store import meta, pieces, versions

_PRUNING_SECONDS = 10 * MINUTE
_PRUNED_AT_ONCE = 500


def keep_versions(engine: Engine, place: Place, commit: str | None, edits: Iterable[Edit]) -> list[str]:
    """Store each edit that differs from its file's last version, and return their paths."""
    whole = [edit for edit in edits if edit.is_whole and not is_editors_own(edit.file.path)]
    if not whole or not engine.settings.version_days:
        return []
    now = engine.now()
    with engine.store.writing() as connection:
        latest = versions.latest_hashes(connection, place.checkout.id, [edit.file.path for edit in whole])
        new = [edit for edit in whole if latest.get(edit.file.path) != pieces.hash_of(encode(edit.patch))]
        if len(new) > limits.FLOOD_FILES:  # a tool wrote them, and can write them again
            new = [edit for edit in new if edit.is_open or edit.file.path in latest][: limits.FLOOD_FILES]
        for edit in reversed(new):  # the most relevant is the newest
            versions.add(connection, new_id(now), now, place, commit, edit.file, edit.patch)
    return [edit.file.path for edit in new]


def prune_if_due(engine: Engine) -> None:
    """Prune, unless that was lately done under the same settings."""
    settings = engine.settings
    mark = f"{engine.now() // _PRUNING_SECONDS} {settings.version_days} {settings.version_megabytes}"
    with engine.store.reading() as connection:
        if meta.read(connection, meta.VERSIONS_PRUNED) == mark or not versions.oldest(connection, 1):
            return
    while _drop_some(engine):
        pass
    with engine.store.writing() as connection:
        meta.save(connection, meta.VERSIONS_PRUNED, mark)


def _drop_some(engine: Engine) -> bool:
    """Drop a batch of versions that have expired, or else of the oldest if all take too much room."""
    settings = engine.settings
    with engine.store.reading() as connection:
        expired_before = engine.now() - settings.version_days * DAY if settings.version_days else None
        surplus = versions.oldest(connection, _PRUNED_AT_ONCE, expired_before)
        if not surplus:
            used = versions.usage(connection)
            excess = used.bytes - settings.version_megabytes * limits.MIB
            if excess <= 0:
                return False
            # Versions differ in size, so go half of the way by their mean, and measure again.
            share = int(used.count * excess / used.bytes / 2) + 1
            surplus = versions.oldest(connection, min(share, _PRUNED_AT_ONCE))
    with engine.store.writing() as connection:
        versions.remove(connection, surplus)
    return True
