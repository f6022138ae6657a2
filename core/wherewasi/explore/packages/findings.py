"""A changed dependency as a finding, led by the release notes that bear on the user's files."""

from wherewasi.explore.packages.changelogs import ChangelogEntry
from wherewasi.explore.packages.releases import Notes, SourceRepository
from wherewasi.explore.packages.usage import Usage
from wherewasi.model.findings import Finding, Kind
from wherewasi.model.text import counted, shorten
from wherewasi.model.upstream_changes import DependencyChange

_NOTES = 6
_NOTE_CHARS = 220
_NAMED = 4


def of_dependency(
    source: str,
    change: DependencyChange,
    usage: Usage | None = None,
    home: SourceRepository | None = None,
    notes: Notes | None = None,
) -> Finding:
    entries = notes.items if notes else []
    used = {entry: usage.names_in(change.name, entry.text) if usage else {} for entry in entries}
    names = {name: path for found in used.values() for name, path in found.items()}
    lines = [_line(entry) for entry in sorted(entries, key=lambda each: not used[each])[:_NOTES]]
    if len(entries) > _NOTES:
        lines.append(f"… and {counted(len(entries) - _NOTES, 'more note')}")
    importers = usage.files_with(change.name) if usage and not change.move else []
    breaking = sum(each.breaking for each in entries)
    if names:
        urgency = 0.9 if any(entry.breaking and used[entry] for entry in entries) else 0.7
    else:
        urgency = 0.4 + 0.2 * bool(breaking) + 0.1 * bool(importers or change.move)
    return Finding(
        source,
        f"dependency {change.ecosystem} {change.name} {change.new or 'removed'}",
        change.text + (f": {counted(breaking, 'breaking change')}" if breaking else ""),
        "\n".join(lines),
        _why(change, names, importers),
        notes.url if notes else f"https://{home.host}/{home.path}" if home else None,
        home.published if home else None,
        urgency=urgency,
        kind=Kind.TOOLING if change.tooling else Kind.DEPENDENCY,
        is_minor=change.tooling or not (names or breaking or importers or change.move),
        reference="" if change.move else change.path,
    )


def _line(entry: ChangelogEntry) -> str:
    return f"{entry.version}{', breaking' if entry.breaking else ''}: {shorten(entry.text, _NOTE_CHARS)}"


def _why(change: DependencyChange, names: dict[str, str], importers: list[str]) -> str:
    if change.move:
        return "It may change how you install the project."
    if names:
        first = next(iter(names.values()))
        there = [name for name, path in names.items() if path == first]
        return f"Its notes name {', '.join(there[:_NAMED])}, which {first} uses."
    return f"{importers[0]} imports it." if importers else f"A direct dependency, in {change.path}."
