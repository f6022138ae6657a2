"""Making a short list of many findings: one for each event, and a group for each kind of the rest."""

from collections.abc import Sequence

from msgspec.structs import replace

from wherewasi.model import limits
from wherewasi.model.findings import GROUP_KEY, Finding, Kind
from wherewasi.model.text import counted

# With fewer findings than this to show, minor ones need not be folded.
_FEW = 3
_QUOTED_PARTS = 2
_NOUNS: dict[str, tuple[str, str]] = {
    Kind.WARNING: ("warning", "warnings"),
    Kind.COMMIT: ("commit", "commits"),
    Kind.DEPENDENCY: ("changed dependency", "changed dependencies"),
    Kind.ADVISORY: ("advisory", "advisories"),
    Kind.FORGE: ("comment, check or issue", "comments, checks or issues"),
    Kind.DOCUMENT: ("document", "documents"),
    Kind.PAGE: ("web page", "web pages"),
    Kind.TOOLING: ("tooling update", "tooling updates"),
}


def join_events(findings: Sequence[Finding]) -> list[Finding]:
    """Put the parts of each event, such as a commit and the documents that it changed, into one finding."""
    events: dict[str, list[Finding]] = {}
    for finding in sorted(findings, key=lambda each: bool(each.event)):
        events.setdefault(finding.event or finding.key, []).append(finding)
    return [_joined(lead, parts) for lead, *parts in events.values()]


def fold(ranked: Sequence[Finding]) -> list[Finding]:
    """Keep the first few findings that matter, and name each of the others in the group of its kind."""
    alone = [each for each in ranked if not each.is_minor][: limits.SINGLE_FINDINGS]
    minor = [each for each in ranked if each.is_minor and each.kind != Kind.TOOLING]
    alone += minor[: max(_FEW - len(alone), 0)]
    while len(alone) + len(groups := _by_kind(ranked, alone)) > limits.FINDINGS:
        alone.pop()
    for kind, members in list(groups.items()):
        if len(members) == 1 and len(alone) < limits.SINGLE_FINDINGS:
            alone += groups.pop(kind)
    shown = {each.kind for each in alone}
    return [*alone, *(_group(kind, members, kind in shown) for kind, members in groups.items())]


def _joined(lead: Finding, parts: Sequence[Finding]) -> Finding:
    if not parts:
        return lead
    quoted = [f"{part.title}:\n{part.text}" for part in parts[:_QUOTED_PARTS]]
    named = "\n".join(part.title for part in parts[_QUOTED_PARTS:])
    return replace(
        lead,
        text="\n\n".join(filter(None, (lead.text, *quoted, named))),
        urgency=max(each.urgency for each in (lead, *parts)),
        is_minor=all(each.is_minor for each in (lead, *parts)),
    )


def _by_kind(ranked: Sequence[Finding], alone: Sequence[Finding]) -> dict[str, list[Finding]]:
    taken = {each.key for each in alone}
    groups = {kind: [it for it in ranked if it.kind == kind and it.key not in taken] for kind in _NOUNS}
    return {kind: members for kind, members in groups.items() if members}


def _group(kind: str, members: Sequence[Finding], follows_others: bool) -> Finding:
    nouns = (f"more {noun}" if follows_others else noun for noun in _NOUNS[kind])
    lines = []
    for member in members:
        reference = member.reference or member.url
        lines.append(f"{member.title} ({reference})" if reference else member.title)
    title = counted(len(members), *nouns)
    return Finding(members[0].source, GROUP_KEY + kind, title, "\n".join(lines), "", urgency=0, kind=kind)
