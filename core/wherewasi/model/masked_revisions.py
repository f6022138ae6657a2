"""The revisions that take the place of those from which a text was erased.

The text is never stored or sent, nor is a hash of it. A replacement only says where it stood in the revision
before. Whoever still has that revision reads the text there, and erases it from all else that they hold.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from wherewasi.model import drafts
from wherewasi.model.entries import FORGET, Revision
from wherewasi.model.erased_text import ErasedText, sides_of
from wherewasi.model.ids import derived_id
from wherewasi.model.masking.mask import MASK
from wherewasi.model.snapshots import DIFF_BLOB, SNAPSHOT

ERASURE = "text_erasure"
"""The field of a replacement's body that holds its `places`, and the `stamp` and `machine_id` that it had."""
ERASER = "eraser"
"""The machine id of replacements and their tombstones, which every machine must make alike."""

_FREE_FIELDS = ("attributes", "metadata", "extras")
"""They hold whatever the user gave, under any names."""
_OWN_FIELDS = frozenset(
    {
        *("natural_key", "branch_id", "checkout_id", "session_id", "carried_to", ERASURE),
        *("trigger", "state", "status", "mark", "left_out", "lost", "retired_by", "draft_source"),
        *("commit", "own_commit", "default_tips", "upstream_tips", "fingerprint", "anchor", "digest"),
    }
)
"""They hold the journal's own ids and keywords, which a text can match only by chance."""


class Place(Struct, frozen=True):
    """Where a text stood."""

    revision_id: str
    field: str
    length: int
    """Of the whole field. It tells when the field has been changed, as an import's masking may do."""
    start: int
    end: int


def masked_body(revision: Revision, text: ErasedText, is_in_blobs: bool) -> dict[str, Any]:
    body: dict[str, Any] = _masked(revision.body, text, is_free=False)
    if revision.kind == SNAPSHOT and is_in_blobs:
        # It is a hash of the changes, and would let one confirm a guess.
        body["fingerprint"] = ""
        body["snippet"] = [it | {"text": text.mask_excerpt(it["text"])} for it in body.get("snippet", ())]
        body["draft"] = body.get("draft") and text.mask_excerpt(body["draft"])
        # These drafts reword the diff's lines, so that a part of the text could stay there unmatched.
        if body.get("draft_source") in drafts.REWORDED:
            body["draft"] = MASK
        if body.get("draft_once_passing"):
            body["draft_once_passing"] = body["draft_once_passing"] | {"text": MASK}
    # And these reword the name of a test or a branch.
    if body.get("draft_source") in (drafts.FAILING_TEST, drafts.BRANCH) and body != revision.body:
        body["draft"] = MASK
    return body


def masked_blob(role: str, content: str, text: ErasedText) -> str:
    return text.mask_diff(content) if role == DIFF_BLOB else text.mask(content)


def place_of(text: ErasedText, revision: Revision, blobs: Mapping[str, str]) -> Place | None:
    """Find the text in a revision. The diff and its snippet come last, since they may not have synced."""
    fields = _fields(revision, blobs)
    for name in sorted(fields, key=lambda it: it.startswith(("body.snippet", DIFF_BLOB))):
        if span := text.first_span(fields[name]):
            return Place(revision.id, name, len(fields[name]), *span)
    return None


def places_in(revision: Revision) -> list[Place]:
    """Return where erased texts stood in the revisions that this one replaces."""
    with suppress(TypeError, KeyError):  # an import may hold anything here
        places = [Place(**each) for each in revision.body[ERASURE]["places"]]
        return [it for it in places if list(map(type, asdict(it).values())) == [str, str, int, int, int]]
    return []


def text_at(place: Place, revision: Revision, blobs: Mapping[str, str]) -> str | None:
    content = _fields(revision, blobs).get(place.field, "")
    found = content[place.start : place.end]
    return found if len(content) == place.length and ErasedText(found).is_erasable else None


def as_first_written(revision: Revision) -> Revision:
    """Return a replacement with the stamp and the machine of its original, and any other as it is."""
    if revision.machine_id == ERASER:
        with suppress(TypeError, KeyError, ValueError):
            erasure = revision.body[ERASURE]
            return replace(revision, stamp=int(erasure["stamp"]), machine_id=erasure["machine_id"])
    return revision


def replacement(original: Revision, masked: Revision, place: Place | None, stamp: int) -> Revision:
    """Make the revision that replaces `original`. Two machines that erase one text make the same."""
    first = as_first_written(original)
    places = [*places_in(original), place] if place else places_in(original)
    erasure = {"stamp": first.stamp, "machine_id": first.machine_id, "places": [asdict(it) for it in places]}
    return replace(
        masked,
        id=derived_id(ERASER, original.id, str(stamp)),
        stamp=stamp,
        machine_id=ERASER,
        body={**masked.body, ERASURE: erasure},
    )


def tombstone(last: Revision) -> Revision:
    """Make the tombstone for a chain's originals. It reaches no further, so it erases no later edit."""
    name = derived_id(ERASER, FORGET, last.id)
    return replace(last, id=name, action=FORGET, project_id=None, machine_id=ERASER, body={}, blobs={})


def is_forgetting(revision: Revision) -> bool:
    """Say whether a revision is the tombstone of a `forget`, and not one that makes way for replacements."""
    return revision.action == FORGET and revision.machine_id != ERASER


def _masked(value: Any, text: ErasedText, is_free: bool) -> Any:
    if isinstance(value, str):
        return text.mask(value)
    if isinstance(value, list):
        return [_masked(each, text, is_free) for each in value]
    if not isinstance(value, Mapping):
        return value
    if is_free:
        return {text.mask(name): _masked(each, text, is_free) for name, each in value.items()}
    return {
        name: each if name in _OWN_FIELDS else _masked(each, text, is_free=name in _FREE_FIELDS)
        for name, each in value.items()
    }


def _fields(revision: Revision, blobs: Mapping[str, str]) -> dict[str, str]:
    """Return each of a revision's texts, by a name that holds none of the user's words."""
    fields = dict(blobs)
    if DIFF_BLOB in blobs:
        fields[f"{DIFF_BLOB}.new"], fields[f"{DIFF_BLOB}.old"] = sides_of(fields.pop(DIFF_BLOB))
    for name, value in revision.body.items():
        if name not in _OWN_FIELDS:
            fields |= {f"body.{name}.{number}": each for number, each in enumerate(_strings(value))}
    return fields


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for each in value:
            yield from _strings(each)
    elif isinstance(value, Mapping):
        for name in sorted(value):
            yield from _strings(value[name])
