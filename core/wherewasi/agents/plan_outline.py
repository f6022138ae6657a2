"""Finding the title and the steps of a plan in its Markdown."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from wherewasi.model import limits
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.text import shorten

_HEADING = re.compile(r" {0,3}(#{1,3})\s+(.*)")
_FENCE = re.compile(r" {0,3}(`{3,}|~{3,})")
_NUMBERED_HEADING = re.compile(
    r"(?:(?:step|phase)\s+\d+[a-z]?\s*[:.)–—-]?|\d+(?:\.\d+)*[.):])\s*(.*)", re.IGNORECASE
)
# With more indent, it would belong to another item.
_NUMBERED_ITEM = re.compile(r" ?\d{1,3}[.)]\s+(\S.*)")
_WRAPPED_LINE = re.compile(r"\s+(?![-*+]\s|\d+[.)]\s)\S")
_NAMES_THE_STEPS = re.compile(r"\b(?:steps|tasks|to-?dos?|implementation(?: plan)?)$|^plan$", re.IGNORECASE)
_NOT_STEPS = ("overview", "context", "verification")


@dataclass
class Section:
    level: int
    """The number of `#` before its heading. What stands before the first heading has 0."""
    heading: str
    items: list[str] = field(default_factory=list)
    """Those of its numbered lists."""


def read_sections(markdown: str) -> list[Section]:
    sections = [Section(0, "")]
    is_in_item = False
    for line in _lines_outside_code(markdown):
        items = sections[-1].items
        if heading := _HEADING.match(line):
            words = " ".join(heading[2].split()).removesuffix(f" {heading[1]}")
            sections.append(Section(len(heading[1]), words))
            is_in_item = False
        elif item := _NUMBERED_ITEM.match(line):
            items.append(item[1])
            is_in_item = True
        elif is_in_item and _WRAPPED_LINE.match(line):
            items[-1] += line
        else:
            is_in_item = False
    return sections


def title_of(sections: list[Section]) -> str | None:
    return next((_cleaned(each.heading) for each in sections if each.level == 1), None)


def steps_of(sections: list[Section]) -> tuple[str, ...]:
    """Return the steps, by the first of three readings that finds any."""
    steps = _numbered_headings(sections) or _listed_steps(sections) or _items_or_headings(sections)
    return tuple(map(_cleaned, steps))


def _numbered_headings(sections: list[Section]) -> list[str]:
    headings = (each.heading for each in sections if each.level > 1)
    return [found[1] or text for text in headings if (found := _NUMBERED_HEADING.match(text))]


def _listed_steps(sections: list[Section]) -> list[str]:
    """Return the items under a heading such as "Steps". Other lists then hold risks, options and the like."""
    named = (each for each in sections if each.level > 1 and _NAMES_THE_STEPS.search(_name(each)))
    return [item for each in named if "verification" not in _name(each) for item in each.items]


def _items_or_headings(sections: list[Section]) -> list[str]:
    """Return each section's numbered items, or its heading where it has none."""
    steps = []
    is_under_other_matter = False
    for section in sections:
        is_other_matter = section.level > 1 and _name(section) in _NOT_STEPS
        if section.level < 3:
            is_under_other_matter = is_other_matter
        if is_other_matter:
            continue
        if section.items and not is_under_other_matter:
            steps += section.items
        elif not section.items and section.level > 1 and section.heading:
            steps.append(section.heading)
    return steps


def _lines_outside_code(markdown: str) -> Iterator[str]:
    """Yield the lines without their marks for bold, but not those of code, where `##` starts a comment."""
    fence = ""
    for line in markdown.splitlines():
        marker = _FENCE.match(line)
        if marker and not fence:
            fence = marker[1]
            yield ""  # it ends the item before it
        elif marker and marker[1].startswith(fence):
            fence = ""
        elif not fence:
            yield line.replace("**", "")


def _name(section: Section) -> str:
    return section.heading.rstrip(":").lower()


def _cleaned(text: str) -> str:
    return shorten(mask_secrets(" ".join(text.split())), limits.SESSION_ITEM_CHARS)
