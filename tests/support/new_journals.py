"""New journals as copies of one, since migrating for each of thousands of tests takes a minute."""

import os
import secrets
from contextlib import closing, suppress

import pytest

from wherewasi.store import journal
from wherewasi.store.database import Store

# Their tests are about making, opening and damaging the file itself.
_FOLDERS_THAT_MIGRATE = ("store", "stress")


@pytest.fixture(scope="session")
def migrated_journal(tmp_path_factory):
    """The bytes of a journal that the real migrations made, and its machine's id."""
    file = tmp_path_factory.mktemp("migrated") / "journal.db"
    with closing(Store(file)) as store, store.reading() as connection:
        machine_id = journal.machine_id(connection)
    return file.read_bytes(), machine_id.encode()


@pytest.fixture(autouse=True)
def copied_journals(request, migrated_journal, monkeypatch):
    if request.path.parent.name in _FOLDERS_THAT_MIGRATE:
        return
    content, machine_id = migrated_journal
    prepare = Store._prepare

    def copy_and_prepare(store):
        if not os.path.lexists(store.path):
            _create(store.path, content.replace(machine_id, secrets.token_hex(16).encode()))
        prepare(store)

    monkeypatch.setattr(Store, "_prepare", copy_and_prepare)


def _create(path, content):
    """The file appears whole or not at all. If that fails, the store meets the same fault and explains it."""
    draft = path.with_name(secrets.token_hex(8))
    with suppress(OSError):
        draft.touch(0o600)
        try:
            draft.write_bytes(content)
            path.hardlink_to(draft)
        finally:
            draft.unlink()
