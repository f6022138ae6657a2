"""Bringing the keyword index up to date with the entries that were queued as they were written."""

import re
import zlib
from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from sqlalchemy import Connection

from wherewasi.model import limits
from wherewasi.model.entries import Revision, in_effect_order, surviving
from wherewasi.model.memories import MEMORY
from wherewasi.model.text import encode, well_formed
from wherewasi.search import words
from wherewasi.search.embeddings.embedder import Progress
from wherewasi.search.entry_text import Contents, Part, changed_lines, read_contents, without_known_work
from wherewasi.store import blobs, journal, meta, place_names, search_documents, snapshots
from wherewasi.store.database import Store
from wherewasi.store.search_documents import Document

FIELD_WEIGHTS = (1.0, 0.8, 0.4)
"""For each of `documents.FIELDS`."""

_BATCH = 500
# A long read would keep `forget` from emptying the log.
_BATCH_CHARS = 2_000_000
# Either is about a third of a second's work.
_SHORT_BACKLOG = 1_000
_BRIEF_CHARS = 1_000_000
_NEWEST = 200
_PASSAGE_CHARS = 700
_LONGEST_LINE = 500
_PARAGRAPH_END = re.compile(r"(?:(?<=\n\n)|(?<=\n\r\n))(?![\r\n])")
_BREAKS = tuple(map(re.compile, (r"\n", r"[.!?]\s|[。！？]", r"\s")))


def catch_up(store: Store, progress: Progress | None = None) -> int:
    """Index all that waits, and return how many entries that was. The write lock is held only briefly."""
    total, done = _count_waiting(store), 0
    while total:
        with store.reading() as connection:
            if not (queued := search_documents.queued(connection, _BATCH)):
                break
        done += _index(store, queued, _BATCH_CHARS)
        if progress:
            progress("Indexing words", done, max(total, done))
    return done


def catch_up_briefly(store: Store, project_id: str | None = None, kinds: Collection[str] = ()) -> int:
    """Index the newest entries for as long as a person will wait, and return how many are left."""
    if not (total := _count_waiting(store)):
        return 0
    with store.reading() as connection:
        if total <= _SHORT_BACKLOG:
            queued = search_documents.queued_newest_first(connection)
        else:
            # The next search finds these done, so it is not slowed for as long as the backlog lasts.
            project_ids = place_names.project_ids(connection, project_id) if project_id else None
            queued = search_documents.queued_among_newest(connection, project_ids, kinds, _NEWEST)
    return total - _index(store, queued, _BRIEF_CHARS) if queued else total


def load_contents(connection: Connection, values: list[Revision]) -> Contents:
    """`values` ends with the one to read."""
    texts = {role: blobs.load(connection, digest) or "" for role, digest in values[-1].blobs.items()}
    return read_contents(values[-1], values[:-1], texts)


def split_passages(text: str) -> Iterator[str]:
    """Pieces that a small model can read whole. Short paragraphs go together, and a long one stands apart."""
    packed = ""
    for paragraph in _PARAGRAPH_END.split(text):
        if packed and len(packed) + len(paragraph) > _PASSAGE_CHARS:
            yield packed
            packed = ""
        if len(paragraph) > _PASSAGE_CHARS:
            yield from _split_paragraph(paragraph)
        else:
            packed += paragraph
    if packed:
        yield packed


def _split_paragraph(text: str) -> Iterator[str]:
    """Each cut is at the best break in the piece's second half."""
    start = 0
    while len(text) - start > _PASSAGE_CHARS:
        middle, end = start + _PASSAGE_CHARS // 2, start + _PASSAGE_CHARS
        cuts = ([found.end() for found in kind.finditer(text, middle, end)] for kind in _BREAKS)
        end = next(filter(None, cuts), [end])[-1]
        yield text[start:end]
        start = end
    yield text[start:]


def _count_waiting(store: Store) -> int:
    with store.reading() as connection:
        if meta.read(connection, meta.INDEX_RULES) == words.RULES:
            return search_documents.queue_length(connection)
    with store.writing() as connection:
        search_documents.queue_everything(connection)
        meta.save(connection, meta.INDEX_RULES, words.RULES)
        return search_documents.queue_length(connection)


def _index(store: Store, queued: list[str], most_chars: int) -> int:
    """Index entries in turn until so much text has been read, and return how many that was."""
    taken, made = [], []
    with store.reading() as connection:
        chains = journal.histories(connection, queued)
        for entry_id in queued:
            taken.append(entry_id)
            if values := in_effect_order(surviving(chains.get(entry_id, ()))):
                contents = load_contents(connection, values)
                made.append(_document(values, _new_in(connection, entry_id, contents)))
                most_chars -= len(contents.diff) + sum(len(part.text) for part in contents.thoughts)
            if most_chars <= 0:
                break
    # Entries of one time are ranked by the order of their documents, which must be that of their writing.
    made.sort(key=lambda document: min((each.stamp, each.id) for each in chains[document.entry_id]))
    with store.writing() as connection:
        # One that was revised or forgotten meanwhile stays in the queue.
        latest = journal.revision_ids(connection, taken)
        same = {each for each in taken if latest.get(each, set()) == {it.id for it in chains.get(each, ())}}
        search_documents.save(connection, [document for document in made if document.entry_id in same])
        search_documents.remove(connection, same - {document.entry_id for document in made})
        search_documents.unqueue(connection, same)
    return len(taken)


def _new_in(connection: Connection, entry_id: str, contents: Contents) -> Contents:
    if contents.diff and (earlier := snapshots.diff_before(connection, entry_id)):
        return without_known_work(contents, well_formed(earlier))
    return contents


def _document(values: list[Revision], contents: Contents) -> Document:
    current = values[-1]
    fields = (
        _terms([*contents.thoughts, *_titles(contents)]),
        list(_terms(contents.names)),
        [*_terms(contents.details), *_change_terms(contents.diff)],
    )
    length = sum(len(terms) * weight for terms, weight in zip(fields, FIELD_WEIGHTS, strict=True))
    fields[2].extend(map(words.tag_term, contents.tags))
    likeness = zlib.crc32(encode(f"{contents.branch_id} {contents.text}")) if contents.silent else None
    return Document(
        current.entry_id,
        current.kind,
        current.project_id,
        contents.branch_id,
        contents.author,
        first_at=min(each.at for each in values) if current.kind == MEMORY else current.at,
        at=current.at,
        length=length,
        weight=contents.weight,
        likeness=likeness,
        words=(" ".join(fields[0]), " ".join(fields[1]), " ".join(fields[2])),
        passages=tuple(islice(filter(str.strip, _passages(contents)), limits.EMBEDDED_PASSAGES)),
    )


def _terms(parts: Iterable[Part]) -> list[str]:
    return words.terms("\n".join(part.text[: limits.MEMORY_CHARS] for part in parts))


def _titles(contents: Contents) -> list[Part]:
    """The first of several lines usually says what the rest is about, so it counts twice."""
    title, _, rest = contents.text.strip().partition("\n")
    return [Part("title", title[:_LONGEST_LINE])] if rest else []


def _change_terms(diff: str) -> list[str]:
    """Each once: that a word is in a diff says much, and how often says little."""
    found: dict[str, None] = {}
    for _, line in changed_lines(diff):
        found.update(dict.fromkeys(words.terms(line.text[:_LONGEST_LINE])))
        if len(found) >= limits.INDEXED_CHANGE_WORDS:
            break
    return list(found)


def _passages(contents: Contents) -> Iterator[str]:
    if contents.work:
        yield contents.work[:_PASSAGE_CHARS]
    present = [part.text for part in contents.thoughts if part.label != "earlier"]
    earlier = [part.text for part in contents.thoughts if part.label == "earlier"]
    if not present and not contents.work:
        present = [part.text for part in contents.details]
    for text in ("\n".join(present), *earlier):
        yield from split_passages(text)
