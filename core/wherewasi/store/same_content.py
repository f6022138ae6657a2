"""Finding the other snapshots that hold what a given one holds."""

import re
from collections.abc import Collection

from sqlalchemy import Connection, func, select

from wherewasi.model.entries import Revision
from wherewasi.model.patches import hunk_lines
from wherewasi.model.snapshots import DIFF_BLOB, SNAPSHOT, Snapshot
from wherewasi.model.text import encode
from wherewasi.store import blobs
from wherewasi.store.schema import revisions

_WORD = re.compile(r"\w+")
_DIFF_LINE = re.compile(rb"\n[-+ ]([^\n]*)")
_FEW_LINES = 8
_FEWEST_LETTERS = 3
_KEYWORDS = frozenset(
    {
        *("begin", "break", "case", "catch", "continue", "default", "do", "done", "else", "end", "endif"),
        *("esac", "except", "false", "fi", "finally", "nil", "none", "null", "pass", "raise", "return"),
        *("self", "then", "this", "true", "try"),
    }
)


def added_lines(connection: Connection, chain: Collection[Revision]) -> set[bytes]:
    """Return the lines that a snapshot's diffs add, without their indents and without trivial ones."""
    diffs = [blobs.load(connection, each.blobs[DIFF_BLOB]) or "" for each in chain if DIFF_BLOB in each.blobs]
    return lines_added_by(diffs)


def lines_added_by(diffs: Collection[str]) -> set[bytes]:
    added = {line.text for diff in diffs for line in hunk_lines(diff) if line.mark == "+"}
    return {encode(line).strip() for line in added if not _is_trivial(line)}


def with_lines(connection: Connection, lines: set[bytes]) -> list[str]:
    """Return the snapshots whose diffs hold any of the lines, even as context. The newest come first."""
    if not lines:
        return []
    digests = blobs.matching(connection, lambda diff: holds_any(diff, lines))
    return sorted(blobs.entries_using(connection, digests, DIFF_BLOB), reverse=True)


def with_note(connection: Connection, chain: Collection[Revision]) -> list[str]:
    """Return the snapshots that have had one of a snapshot's hypotheses or next steps, the newest first."""
    notes = [note for each in chain if (note := Snapshot.from_revision(each).note)]
    if not (texts := {text for note in notes for text in (note.hypothesis, note.next) if text}):
        return []
    hypothesis, step = (func.json_extract(revisions.c.body, f"$.note.{it}") for it in ("hypothesis", "next"))
    query = select(revisions.c.entry_id).where(revisions.c.kind == SNAPSHOT)
    return sorted(set(connection.scalars(query.where(hypothesis.in_(texts) | step.in_(texts)))), reverse=True)


def _is_trivial(line: str) -> bool:
    words = [word for word in _WORD.findall(line.lower()) if word not in _KEYWORDS]
    return sum(map(len, words)) < _FEWEST_LETTERS


def holds_any(diff: bytes, lines: set[bytes]) -> bool:
    # Looking for a few lines is many times quicker than taking the diff apart.
    if len(lines) <= _FEW_LINES and not any(line in diff for line in lines):
        return False
    return not lines.isdisjoint(map(bytes.strip, _DIFF_LINE.findall(diff)))
