"""The notes for the versions between two, from releases or a changelog, with what breaks first."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct
from packaging.version import InvalidVersion, Version

_NUMBER = r"\d+(?:\.\d+)+(?:[-.]?(?:alpha|beta|rc|dev|post|a|b)[.-]?\d*\b)?"
_VERSION = re.compile(rf"(?<![\w.])v?({_NUMBER})")
_UNDERLINE = re.compile(r"[-=~^*+#]{3,}\s*")
_BULLET = re.compile(r" {0,3}[-*+•] +")
_SUBHEADING = re.compile(r"#+ +(.*)|\*\*([^*]{1,60})\*\*:?\s*|([A-Z][\w ]{2,40}):\s*")
_BREAKING_SECTION = re.compile(r"\b(?:breaking|removed|removals?|incompatib\w+|major changes)\b", re.I)
_BREAKING_ITEM = re.compile(
    r"\bbreaking\b|\bincompatib|^\w+(?:\([^)]*\))?!:|^(?:\W*)(?:remove[ds]?|drop(?:ped|s)?)\b"
    r"|\bno longer (?:support|accept|available|expose)"
    r"|\b(?:is|are|been|was|were)(?: now)? (?:removed|dropped|renamed)",
    re.I,
)
_NOT_BREAKING = re.compile(
    r"\b(?:no|non|not|without)[- ](?:any )?breaking|\b(?:never|fix(?:e[ds])?) breaking", re.I
)
_WARNING_ITEM = re.compile(r"deprecat|security|CVE-\d|GHSA-", re.I)
_LINK = re.compile(r"!?\[([^\]\n]{0,200})\]\([^)\n]{0,500}\)")
_ROLE = re.compile(r":(?:pr|issue|ghsa|cve):`([^`\n]{1,40})`|:\w{1,12}:`~?([^`\n]{1,100})`")
_MARKUP = re.compile(r"<!--.{0,2000}?-->|</?(?:details|summary|p|br|b|img|a)\b[^>]{0,500}>|\*\*", re.S)
_LONGEST_HEADING = 100


class ChangelogEntry(Struct, frozen=True):
    version: str
    text: str
    breaking: bool
    warning: bool
    """A deprecation, or a fix for security."""


def version_in(text: str) -> Version | None:
    """From a tag, a heading or a lockfile: `v1.2.3`, `pkg-1.2.3`, `Version 1.2 (May)`."""
    if not (found := _VERSION.search(text[:_LONGEST_HEADING].replace("_", "-"))):
        return None
    try:
        return Version(found[1])
    except InvalidVersion:
        return None


def sections(changelog: str) -> Iterator[tuple[Version, str]]:
    """Under each heading that names a version, in Markdown or reStructuredText."""
    lines, current, body = changelog.splitlines(), None, list[str]()
    for line, below in zip(lines, [*lines[1:], ""], strict=True):
        is_heading = line.startswith("#") or (_UNDERLINE.fullmatch(below) and not _BULLET.match(line))
        # A version further in is part of a sentence, as in "Upgrading from 2.0".
        starts = len(line.lstrip("# [").split(None, 2)[:2]) and " ".join(line.lstrip("# [").split()[:2])
        if is_heading and starts and (version := version_in(starts)):
            if current:
                yield current, "\n".join(body)
            current, body = version, []
        else:
            body.append(line)
    if current:
        yield current, "\n".join(body)


def between(notes: Iterable[tuple[Version, str]], old: Version, new: Version) -> list[ChangelogEntry]:
    """What breaks comes first, and then the newest. A downgrade gives what it takes away."""
    low, high = sorted((old, new))
    wanted = sorted((it for it in notes if low < it[0] <= high), key=lambda it: it[0], reverse=True)
    items = {item.text: item for version, text in wanted for item in _items(str(version), text)}
    return sorted(items.values(), key=lambda item: (not item.breaking, not item.warning))


def _items(version: str, text: str) -> Iterator[ChangelogEntry]:
    section = ""
    lines = _MARKUP.sub(lambda found: "**" if found[0] == "**" else "", text[:200_000]).splitlines()
    blocks: list[tuple[str, list[str]]] = []
    is_open = is_code = False
    for line, below in zip(lines, [*lines[1:], ""], strict=False):
        is_code ^= line.lstrip().startswith("```")
        heading = _SUBHEADING.fullmatch(line)
        if is_code or not line.strip() or line.lstrip().startswith("```") or _UNDERLINE.fullmatch(line):
            is_open = False
        elif heading or (_UNDERLINE.fullmatch(below) and not is_open):
            section, is_open = line, False
        elif is_open and not _BULLET.match(line):
            blocks[-1][1].append(line)
        else:
            blocks.append((section, [_BULLET.sub("", line, count=1)]))
            is_open = True
    for heading_text, block in blocks:
        plain = _plain(" ".join(block))
        if plain and not re.match(r"Released? \d|Full Changelog|Unreleased$", plain):
            breaks = _BREAKING_SECTION.search(heading_text) or _BREAKING_ITEM.search(plain)
            is_denied = _NOT_BREAKING.search(f"{heading_text} {plain}")
            yield ChangelogEntry(
                version,
                plain,
                bool(breaks and not is_denied),
                bool(_WARNING_ITEM.search(heading_text + plain)),
            )


def _plain(text: str) -> str:
    text = _ROLE.sub(lambda found: f"#{found[1]}" if found[1] else found[2], _LINK.sub(r"\1", text[:2000]))
    return " ".join(text.replace("**", "").replace("``", "`").split())
