"""Asking OSV which advisories apply to the versions before and after a change."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from msgspec.structs import replace

from wherewasi.explore.packages.changelogs import version_in
from wherewasi.model import limits
from wherewasi.model.errors import NotFoundError
from wherewasi.model.findings import Finding, Kind
from wherewasi.model.text import shorten
from wherewasi.model.times import read_moment
from wherewasi.model.upstream_changes import DependencyChange
from wherewasi.net.fetcher import Endpoint, Fetcher

_QUERIES_AT_ONCE = 1_000
# Only its record says how grave an advisory is, so many are read.
_READ = 200
_SEVERITIES = {"CRITICAL": 1.0, "HIGH": 0.95}
_PASSAGE_CHARS = 500


def queries(change: DependencyChange) -> list[tuple[bool, dict[str, Any]]]:
    """Each with whether it is for a new version. A range or a link is no version."""
    package = {"name": change.name, "ecosystem": change.ecosystem}
    sides = ((True, change.new), (False, change.old if change.new else None))
    versions = (
        (is_new, each.removeprefix("v")) for is_new, side in sides for each in (side or "").split(", ")
    )
    return [
        (is_new, {"package": package, "version": it})
        for is_new, it in versions
        if it[:1].isdigit() and "*" not in it
    ]


def find(
    fetcher: Fetcher, osv: Endpoint, changes: Sequence[DependencyChange], source: str
) -> Iterator[Finding]:
    asked = [(change, is_new, query) for change in changes for is_new, query in queries(change)]
    hits: dict[str, tuple[DependencyChange, bool]] = {}
    for (change, is_new, _), ids in zip(asked, _ids(fetcher, osv, [each[2] for each in asked]), strict=True):
        hits |= {each: (change, is_new) for each in ids if is_new or each not in hits}
    # Those that still apply first, and GitHub's record of one first, since it has a summary.
    wanted = sorted(
        hits, key=lambda it: (not hits[it][1], not hits[it][0].direct, not it.startswith("GHSA"))
    )[:_READ]
    named, found = set[str](), list[Finding]()
    with ThreadPoolExecutor(4) as pool:
        for name, record in zip(wanted, pool.map(lambda it: _record(fetcher, osv, it), wanted), strict=True):
            aliases = {name, *record.get("aliases", ())}
            if not record.get("withdrawn") and named.isdisjoint(aliases):
                found.append(_finding(source, name, record, *hits[name]))
            named |= aliases
    found.sort(key=lambda each: -each.urgency)
    yield from found
    for name in (each for each in hits if each not in named):
        title = f"{name} in {hits[name][0].name}"
        yield Finding(
            source, f"advisory {name}", title, "", "It was not read.", kind=Kind.ADVISORY, is_minor=True
        )


def _ids(fetcher: Fetcher, osv: Endpoint, asked: list[dict[str, Any]]) -> list[list[str]]:
    found: list[list[str]] = [[] for _ in asked]
    osv = replace(osv, seconds=limits.ADVISORY_BATCH_SECONDS)
    for start in range(0, len(asked), _QUERIES_AT_ONCE):
        pending = dict(enumerate(asked[start : start + _QUERIES_AT_ONCE], start))
        for _ in range(limits.API_PAGES):
            results = fetcher.post(osv, "/v1/querybatch", {"queries": list(pending.values())})["results"]
            answered, pending = zip(pending.items(), results, strict=True), {}
            for (number, query), result in answered:
                found[number] += [each["id"] for each in result.get("vulns") or ()]
                if token := result.get("next_page_token"):
                    pending[number] = query | {"page_token": token}
            if not pending:
                break
    return found


def _record(fetcher: Fetcher, osv: Endpoint, name: str) -> dict[str, Any]:
    try:
        return dict(fetcher.get(osv, f"/v1/vulns/{quote(name, safe='')}"))
    except NotFoundError:
        return {}


def _finding(
    source: str, name: str, record: dict[str, Any], change: DependencyChange, applies: bool
) -> Finding:
    details = (record.get("details") or "").strip().partition("\n\n")[0]
    severity = str((record.get("database_specific") or {}).get("severity") or "").upper()
    if applies:
        fixed = _fixed_in(record, change)
        why = f"It affects {change.name} {change.new}, which {change.path} now has. "
        why += f"Fixed in {fixed}." if fixed else "No fixed version is listed."
    else:
        why = f"It affects {change.name} {change.old}. The update to {change.new} in {change.path} fixes it."
    at = None
    with suppress(ValueError):
        at = read_moment(record.get("published") or "")
    grade = f" ({severity.lower()})" if severity else ""
    return Finding(
        source,
        f"advisory {min({name, *record.get('aliases', ())})}",
        f"{name} in {change.name}{grade}: {record.get('summary') or shorten(details, 120)}",
        shorten(details, _PASSAGE_CHARS),
        why,
        f"https://osv.dev/vulnerability/{quote(name, safe='')}",
        at,
        urgency=(_SEVERITIES.get(severity, 0.85) if applies else 0.4) - 0.1 * (not change.direct),
        kind=Kind.ADVISORY,
        is_minor=not applies or (change.tooling and severity not in _SEVERITIES),
    )


def _fixed_in(record: dict[str, Any], change: DependencyChange) -> str | None:
    """In a GIT range, `fixed` is a commit."""
    current = version_in(change.new or "")
    affected = (
        it
        for it in record.get("affected", ())
        if it.get("package", {}).get("name", "").lower() == change.name.lower()
    )
    ranges = (it for each in affected for it in each.get("ranges", ()) if it.get("type") != "GIT")
    fixes = {
        event["fixed"]: version_in(event["fixed"])
        for it in ranges
        for event in it["events"]
        if "fixed" in event
    }
    later = [
        (version, text) for text, version in fixes.items() if version and (not current or version > current)
    ]
    return min(later)[1] if later else None
