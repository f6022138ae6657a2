"""Cutting a calendar into its events, unparsed.

The parser gives up on a whole file for one bad line, and takes minutes over ten years of meetings. So it
gets one series at a time, and only those that may fall in the coming days.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from wherewasi.model.encodings import decode_text
from wherewasi.model.errors import InvalidError

Properties = dict[str, list[str]]
"""Whole content lines, by their name."""

_FOLD = re.compile(r"(?<!\n)\n+[ \t]")
_NAME = re.compile(r"[\w-]*")
_HEAD = re.compile(r'(?:[^":]|"[^"]*")*+:')


@dataclass
class Outline:
    own: Properties = field(default_factory=dict)
    zones: list[str] = field(default_factory=list)
    events: list[Properties] = field(default_factory=list)

    def series(self) -> list[list[Properties]]:
        """Each event with its changed occurrences."""
        by_id: dict[str | int, list[Properties]] = defaultdict(list)
        for number, event in enumerate(self.events):
            by_id[value(event, "UID") or number].append(event)
        return list(by_id.values())


def value(properties: Properties, name: str) -> str:
    return value_of(properties[name][0]) if name in properties else ""


def value_of(line: str) -> str:
    return line[head.end() :].strip() if (head := _HEAD.match(line)) else ""


def read_outlines(content: bytes, label: str) -> list[Outline]:
    """A file may hold several calendars, one after another."""
    text = decode_text(content, "replace").replace("\r", "\n").lstrip()
    outlines: list[Outline] = []
    inside: list[str] = []
    zone: list[str] = []
    for line in filter(None, map(str.strip, _FOLD.sub("", text).split("\n"))):
        name = found[0].upper() if (found := _NAME.match(line)) else ""
        part = value_of(line).upper() if name in ("BEGIN", "END") else ""
        if name == "BEGIN" and part == "VCALENDAR":
            outlines.append(Outline())
            inside = [part]
        elif name == "BEGIN" and inside:
            # These never nest, so one that lacks its END does not swallow the rest.
            inside = [inside[0], part] if part in ("VEVENT", "VTIMEZONE") else [*inside, part]
            outlines[-1].events += [{}] if part == "VEVENT" else []
            zone = [] if part == "VTIMEZONE" else zone
        if "VTIMEZONE" in inside:
            zone.append(line)
        if name == "END" and part in inside:
            del inside[inside.index(part) :]
            outlines[-1].zones += ["\r\n".join(zone)] if part == "VTIMEZONE" else []
        elif not part and inside[-1:] in (["VCALENDAR"], ["VEVENT"]):
            owner = outlines[-1].events[-1] if inside[1:] else outlines[-1].own
            owner.setdefault(name, []).append(line)
    if not outlines:
        raise _not_a_calendar(content, text, label)
    if inside:
        raise InvalidError(
            f"The calendar {label} is cut short.", "Export it again, or wait for its sync to end."
        )
    return outlines


def _not_a_calendar(content: bytes, text: str, label: str) -> InvalidError:
    if content.startswith(b"PK\3\4"):
        return InvalidError(
            f"The calendar {label} is a zip archive.", "Unpack it, and name the .ics file inside."
        )
    if text.startswith("<"):
        return InvalidError(
            f"The calendar {label} is a web page, not an ICS file.",
            "Use its secret or published ICS address, which needs no signing in.",
        )
    return InvalidError(
        f"The calendar {label} is {'not an ICS file' if text else 'empty'}.",
        "Export or publish it in iCalendar format.",
    )
