"""Lessons: what a merged pull request changed and why, in its own words. A project's checkouts share them."""

import json
import re
from collections.abc import Iterable
from sqlite3 import Connection
from typing import Any

from msgspec.structs import asdict

from wherewasi.code_index import paths, triage
from wherewasi.code_index.merged_changes import MergedChange
from wherewasi.code_index.scores import kept_terms
from wherewasi.model.text import one_line, shorten, well_formed

_CLOSES = re.compile(
    r"\b(?:clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)):? +(?:issue )?(?:#|gh-)(\d{1,9})\b\.?",
    re.I,
)
_NAMES_ISSUE = re.compile(r"(?<![\w/&])#(\d{1,9})\b")
_EXPLAINS = re.compile(
    r"\b(?:because|caus(?:e[sd]?|ing)|due to|turn(?:s|ed) out|the (?:problem|issue|bug|reason) (?:is|was)"
    r"|previously|otherwise|instead of|so that|must|never)\b",
    re.I,
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n\s*\n|\n\s*[-*] ")
_LEAST_WORDS = 4
_REASON_CHARS = 300
_NOTE_CHARS = 240


def closed_issues(change: MergedChange) -> list[int]:
    named = map(int, _CLOSES.findall(f"{change.title}\n{change.body}"))
    return list(dict.fromkeys((*(number for number, _ in change.issues), *named)))


def named_issues(change: MergedChange) -> set[int]:
    named = map(int, _NAMES_ISSUE.findall(f"{change.title}\n{change.body}"))
    return {*named, *closed_issues(change)} - {change.number or 0}


def is_fix(change: MergedChange) -> bool:
    kind = triage.triage(change.title, change.body, change.labels).result
    return kind == triage.BUG or (kind != triage.FEATURE and bool(closed_issues(change)))


def reason(change: MergedChange) -> str:
    """The sentences that explain, or failing those the first."""
    split = (
        " ".join(each.split()).lstrip("*- ") for each in _SENTENCE_END.split(_CLOSES.sub("", change.body))
    )
    sentences = [each for each in split if len(each.split()) >= _LEAST_WORDS and each != change.title]
    chosen = [each for each in sentences if _EXPLAINS.search(each)][:2] or sentences[:1]
    return shorten(" ".join(chosen), _REASON_CHARS)


def main_paths(change: MergedChange) -> list[str]:
    """Source before tests, and those before the rest."""
    return sorted(change.paths, key=lambda path: paths.ROLES.index(paths.role(path)))


def save(db: Connection, lessons: Iterable[tuple[str, MergedChange]]) -> None:
    for key, change in lessons:
        note = shorten(
            one_line(f"#{change.number} {change.title.rstrip('.')}. {reason(change)}"), _NOTE_CHARS
        )
        main = [well_formed(each) for each in main_paths(change)[:5]]
        terms = kept_terms(" ".join((note, *(each.rsplit(".", 1)[0] for each in main))))
        row = (key, change.at, json.dumps(asdict(change)), note.strip(), next(iter(main), None), terms)
        db.execute("INSERT OR REPLACE INTO lessons VALUES (?, ?, ?, ?, ?, ?)", row)


def load(db: Connection) -> dict[str, MergedChange]:
    """The newest first."""
    rows = db.execute("SELECT key, lesson FROM lessons ORDER BY at DESC, rowid")
    return {
        key: MergedChange(**{name: _frozen(it) for name, it in json.loads(text).items()})
        for key, text in rows
    }


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
