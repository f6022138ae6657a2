"""Erasing one text from every entry of the journal, while all else in those entries stays."""

import json
import secrets
from collections.abc import Callable, Collection

from msgspec.structs import replace
from sqlalchemy import Connection, delete, func, select

from wherewasi.model import masked_revisions
from wherewasi.model.entries import Revision, surviving
from wherewasi.model.erased_text import ErasedText
from wherewasi.model.masked_revisions import Place
from wherewasi.model.text import encode
from wherewasi.store import blobs, bodies, journal, meta, pieces, schema, version_erasure
from wherewasi.store.schema import revisions

_NAMES = (
    schema.projects.c.name,
    schema.project_aliases.c.value,
    schema.branches.c.name,
    schema.checkouts.c.path,
    schema.project_marks.c.value,
)


def entries_holding(connection: Connection, text: ErasedText) -> list[str]:
    """Return the entries that hold the text in any revision."""
    masker = _Masker(connection, text)
    return [
        entry_id
        for entry_id in _candidates(connection, text)
        if any(masker.masked(each) != each for each in surviving(journal.history(connection, entry_id)))
    ]


def erase(connection: Connection, text: ErasedText) -> list[str]:
    """Mask the text in entries and versions, and return the entries that held it.

    `erasure.finish` then gets it off the disk.
    """
    masker = _Masker(connection, text)
    held = [each for each in _candidates(connection, text) if _rewrite(connection, each, masker)]
    version_erasure.erase_text(connection, text)
    # What only the search index, the web cache or a backup still holds must go too.
    cause = secrets.token_hex(8)
    for mark in (meta.ERASURE_DUE, meta.TEXT_IN_BACKUPS, meta.TEXT_IN_CACHES):
        meta.save(connection, mark, cause)
    _drop_explorations(connection, text)
    return held


def is_in_names(connection: Connection, text: ErasedText) -> bool:
    """Return whether the text is in a name by which a project, a branch or a folder is known."""
    names = [name for column in _NAMES for name in connection.scalars(select(column)).all() if name]
    return any(map(text.first_span, names))


def texts_erased_elsewhere(
    revisions_known: Collection[Revision], load_blob: Callable[[str], str | None]
) -> set[str]:
    """Read the texts that replacements among these revisions point to, in originals among them."""
    by_id = {each.id: each for each in revisions_known}
    places = {place for each in revisions_known for place in masked_revisions.places_in(each)}
    found = set()
    for place in places:
        if original := by_id.get(place.revision_id):
            contents = {role: load_blob(digest) or "" for role, digest in original.blobs.items()}
            if text := masked_revisions.text_at(place, original, contents):
                found.add(text)
    return found


class _Masker:
    """Masks revisions, and remembers which blobs it has seen, since many snapshots share a diff."""

    def __init__(self, connection: Connection, text: ErasedText) -> None:
        self._connection = connection
        self._text = text
        self._new_digests: dict[tuple[str, str], str] = {}

    def masked(self, revision: Revision) -> Revision:
        """Return the revision as it will be. Nothing is written."""
        digests = {role: self._new_digest(role, digest) for role, digest in revision.blobs.items()}
        body = masked_revisions.masked_body(revision, self._text, is_in_blobs=digests != revision.blobs)
        return replace(revision, body=body, blobs=digests)

    def save_blobs(self, revision: Revision) -> Place | None:
        """Store a revision's masked blobs, and return where the text stood in it."""
        contents = {role: self._load(digest) for role, digest in revision.blobs.items()}
        for role, digest in revision.blobs.items():
            if self._new_digest(role, digest) != digest:
                blobs.save(self._connection, masked_revisions.masked_blob(role, contents[role], self._text))
        return masked_revisions.place_of(self._text, revision, contents)

    def _new_digest(self, role: str, digest: str) -> str:
        if (role, digest) not in self._new_digests:
            content = self._load(digest)
            masked = masked_revisions.masked_blob(role, content, self._text)
            self._new_digests[role, digest] = digest if masked == content else blobs.hash_of(masked)
        return self._new_digests[role, digest]

    def _load(self, digest: str) -> str:
        return blobs.load(self._connection, digest) or ""


def _rewrite(connection: Connection, entry_id: str, masker: _Masker) -> bool:
    """Replace an entry's whole chain, if any of it holds the text."""
    chain = surviving(journal.history(connection, entry_id))
    masked = [masker.masked(each) for each in chain]
    if masked == chain:
        return False
    replacements = []
    for number, (original, changed) in enumerate(zip(chain, masked, strict=True), 1):
        place = masker.save_blobs(original) if changed != original else None
        replacements.append(masked_revisions.replacement(original, changed, place, chain[-1].stamp + number))
    # The tombstone goes last, so that another machine still has the originals when the places arrive.
    journal.merge(connection, [*replacements, masked_revisions.tombstone(chain[-1])])
    return True


def _candidates(connection: Connection, text: ErasedText) -> list[str]:
    """Return the entries that may hold the text, by a search that is quick and misses none."""
    in_json = json.dumps(text.first_word)[1:-1]
    in_body = func.instr(revisions.c.body, in_json) > 0
    found = set(connection.scalars(select(revisions.c.entry_id).where(in_body)))
    lists = {piece_id for piece_id, content in pieces.every(connection) if in_json.encode() in content}
    found.update(bodies.entries_listing(connection, lists))
    words = [encode(word) for word in text.longest_words]
    digests = blobs.matching(connection, lambda raw: any(word in raw for word in words))
    return sorted(found | blobs.entries_using(connection, digests))


def _drop_explorations(connection: Connection, text: ErasedText) -> None:
    """Drop the record of an explore whose remarks quote the text. Its findings are entries, and stay."""
    table = schema.explorations
    for branch_id, body in connection.execute(select(table)).all():
        if text.first_span(json.dumps(json.loads(body), ensure_ascii=False)):
            connection.execute(delete(table).filter_by(branch_id=branch_id))
