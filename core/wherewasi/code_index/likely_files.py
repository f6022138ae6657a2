"""The files that an issue is likely to be fixed in, and the past changes that read like it."""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from sqlite3 import Connection

from msgspec import Struct

from wherewasi.code_index import paths, scores
from wherewasi.code_index.merged_changes import MergedChange
from wherewasi.code_index.results import LikelyFile
from wherewasi.model import limits
from wherewasi.model.text import DAY, counted, decode

WEIGHTS = {"text": 1.0, "definition": 0.5, "path": 0.3, "symbol": 0.5, "similar": 0.5, "activity": 0.5}
"""Each signal runs from 0 to 1. They were checked on Flask's and axios's histories."""
_NAMED_WEIGHT = 2.0
_ROLE_WEIGHTS = {paths.SOURCE: 1.0, paths.TEST: 0.45, paths.OTHER: 0.45}
_SIMILAR_CHANGES = 30
_SWEEPING_PATHS = 50
_ACTIVITY_HALF_LIFE_SECONDS = 365 * DAY
_NAMESAKES = 3
_SHOWN_DEFINITIONS = 3
_PATH = re.compile(r"(?<![\w./\\-])[\w./\\-]{1,300}\.[A-Za-z]\w{0,40}")
# Written as only code is: with an underscore or a capital inside, after a dot, called, or in backticks.
_SYMBOL = re.compile(r"\b\w*(?:_\w|[a-z][A-Z])\w*|(?<=[\w)]\.)\w+|\b\w+(?=\()|(?<=`)\w+(?=`)")


class Similar(Struct, frozen=True):
    change: MergedChange
    score: float
    share: float
    """Of the issue's words, by their rarity, those that it has too."""


def issue_terms(title: str, body: str) -> Counter[str]:
    """The title counts twice."""
    return scores.query_terms(f"{title}\n{title}\n{body}", limits.ISSUE_TERMS)


def similar_changes(changes: Sequence[MergedChange], terms: Counter[str]) -> list[Similar]:
    """The most alike first."""
    having, lengths = defaultdict[str, list[tuple[int, int]]](list), []
    for number, change in enumerate(changes):
        lengths.append(len(own := change.terms.split()))
        for term in terms.keys() & own:
            having[term].append((number, own.count(term)))
    usual, whole = sum(lengths) / max(len(lengths), 1), 0.0
    scored, shared = defaultdict[int, float](float), defaultdict[int, float](float)
    for term, found in having.items():
        weight = (1 + math.log(terms[term])) * scores.rarity(len(found), len(changes))
        whole += weight
        for number, count in found:
            scored[number] += weight * scores.saturated(count, lengths[number], usual)
            shared[number] += weight
    order = sorted(scored, key=lambda number: (-scored[number], number))
    return [Similar(changes[each], scored[each], shared[each] / whole) for each in order]


def likely_files(
    db: Connection,
    files: Collection[str],
    text: str,
    terms: Counter[str],
    changes: Sequence[MergedChange],
    similar: Sequence[Similar],
    most: int,
) -> list[LikelyFile]:
    scored, named, symbols = scores.score(db, terms), _named_files(text, files), _symbols(db, text)
    pieces_of = defaultdict[str, list[int]](list)
    for piece in sorted(scored.pieces, key=lambda each: -scored.pieces[each]):
        pieces_of[scored.file_of[piece]].append(piece)
    alike = [each for each in similar if 0 < len(each.change.paths) <= _SWEEPING_PATHS][:_SIMILAR_CHANGES]
    changed_alike, times_alike = defaultdict[str, float](float), Counter[str]()
    for each in alike:
        for path in each.change.paths:
            changed_alike[path] += each.score**2 / math.sqrt(len(each.change.paths))
            times_alike[path] += 1
    signals: dict[str, Mapping[str, float]] = {
        "text": scored.files,
        "definition": {path: scored.pieces[own[0]] for path, own in pieces_of.items()},
        "path": scored.paths,
        "symbol": {path: sum(names.values()) for path, names in symbols.items()},
        "similar": {path: math.sqrt(value) for path, value in changed_alike.items()},
        "activity": _activity(changes),
    }
    candidates = [it for it in files if it in scored.files or it in changed_alike or it in named]
    totals = dict.fromkeys(candidates, 0.0)
    for name, values in signals.items():
        if top := max((values.get(path, 0) for path in candidates), default=0):
            for path in candidates:
                totals[path] += WEIGHTS[name] * values.get(path, 0) / top
    for path in candidates:
        totals[path] = (totals[path] + _NAMED_WEIGHT * named.get(path, 0)) * _ROLE_WEIGHTS[paths.role(path)]

    def described(path: str) -> LikelyFile:
        places = [scores.place(db, each) for each in pieces_of[path][: 3 * _SHOWN_DEFINITIONS]]
        reasons = (
            path in named and "the issue names it",
            path in symbols and f"defines {', '.join(list(symbols[path])[:3])}",
            path in scored.files
            and "has the issue's words" + (" in its path" if path in scored.paths else ""),
            path in times_alike and f"touched by {counted(times_alike[path], 'similar change')}",
        )
        definitions = tuple(each for each in places if each.name)[:_SHOWN_DEFINITIONS]
        return LikelyFile(path, round(totals[path], 3), tuple(it for it in reasons if it), definitions)

    return [described(path) for path in heapq.nlargest(most, candidates, totals.__getitem__)]


def _named_files(text: str, files: Collection[str]) -> dict[str, float]:
    """As a traceback or a link gives them, from any root, or as `shop.cart` names a module."""
    by_name = defaultdict[str, list[str]](list)
    for path in files:
        by_name[path.rpartition("/")[2]].append(path)
    named: dict[str, float] = {}
    for written in dict.fromkeys(each.replace("\\", "/") for each in _PATH.findall(text)):
        dotted = written.split(".") if "/" not in written else []
        modules = ([*dotted[: end - 1], f"{dotted[end - 1]}.py"] for end in range(len(dotted), 1, -1))
        for parts, least in ((written.split("/"), 1), *((each, 2) for each in modules)):
            depths = {path: _shared_ending(path.split("/"), parts) for path in by_name.get(parts[-1], ())}
            best = [path for path, depth in depths.items() if depth == max(least, *depths.values())]
            if 0 < len(best) <= _NAMESAKES:
                # A library's file in a traceback may share no more than its name with one of ours.
                is_whole = depths[best[0]] >= min(len(parts), best[0].count("/") + 1, 2)
                named |= {it: max(named.get(it, 0), (1 if is_whole else 0.25) / len(best)) for it in best}
                break
    return named


def _shared_ending(one: Sequence[str], other: Sequence[str]) -> int:
    pairs = list(zip(reversed(one), reversed(other), strict=False))
    return next((number for number, (left, right) in enumerate(pairs) if left != right), len(pairs))


def _symbols(db: Connection, text: str) -> dict[str, dict[str, float]]:
    """The names in the text that each file defines. A name that several define counts for less."""
    wanted, homes = set(_SYMBOL.findall(text)), defaultdict[str, set[str]](set)
    query = "SELECT name, path FROM pieces JOIN files ON files.id = file_id WHERE name NOTNULL"
    for name, path in db.execute(query) if wanted else ():
        if (last := name.rpartition(".")[2]) in wanted:
            homes[last].add(decode(path))
    found = defaultdict[str, dict[str, float]](dict)
    for name, own in homes.items():
        for path in own if len(own) <= _NAMESAKES else ():
            found[path][name] = 1 / len(own)
    return dict(found)


def _activity(changes: Sequence[MergedChange]) -> dict[str, float]:
    """A file that was changed often and lately is likely to be changed again."""
    newest, heat = changes[0].at if changes else 0, defaultdict[str, float](float)
    for change in changes:
        for path in change.paths if len(change.paths) <= _SWEEPING_PATHS else ():
            age = max(newest - change.at, 0) / _ACTIVITY_HALF_LIFE_SECONDS
            heat[path] += 0.5**age / math.sqrt(len(change.paths))
    return {path: math.log1p(value) for path, value in heat.items()}
