"""What a text says now that it did not before, and the reverse.

Sentences are counted, not aligned. That takes linear time, and text that only moved is no change.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from wherewasi.explore.text.passages import Sentence, sentences
from wherewasi.model.text import counted
from wherewasi.search.telling_terms import shared_terms

# Punctuation is style, but for the signs that change what a setting or a version means.
_MEANT = re.compile(r"[^\W_]+|[<>=+%≤≥]|!=|(?<!\w)-(?=\d)|(?<=\d)\.(?=\d)")
_SHOWN_CHARS = 1_000
_SHOWN_OF_A_SECTION = {"-": 2, "+": 4}

_Keyed = list[tuple[str, Sentence]]


@dataclass
class SectionChange:
    heading: str
    removed: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join([self.heading, *self.removed, *self.added])


def compare(before: str, after: str) -> list[SectionChange]:
    """Of two texts in prose form."""
    if before == after:
        return []
    old, new = ([(key, it) for it in sentences(text) if (key := _key(it.text))] for text in (before, after))
    # Within a section first, so that of two like sentences the right one is left over.
    old, new = _unmatched(old, new, lambda key, sentence: f"{sentence.heading}\n{key}")
    old, new = _unmatched(old, new, lambda key, _: key)
    sections: dict[str, SectionChange] = defaultdict(lambda: SectionChange(""))
    for _, each in new:
        sections[each.heading].added.append(each.text)
    for _, each in old:
        sections[each.heading].removed.append(each.text)
    return [
        SectionChange(heading, it.removed, it.added)
        for heading, it in sections.items()
        if _key(" ".join(it.removed)) != _key(" ".join(it.added))  # else only split differently
    ]


def describe(changes: Sequence[SectionChange], wanted: frozenset[str]) -> str:
    """The changes closest to the wanted terms first, as `- old` and `+ new` under their headings."""
    lines: list[str] = []
    left, room = 0, _SHOWN_CHARS
    for section in sorted(changes, key=lambda each: -len(shared_terms(wanted, each.text))):
        sides = {
            mark: [each for each in texts if each != section.heading] or texts
            for mark, texts in (("-", section.removed), ("+", section.added))
        }
        shown = _excerpt(section.heading, sides, wanted, room) if room > 0 else []
        if shown and section.heading:
            lines.append(f"{section.heading}:")
        lines += shown
        left += sum(map(len, sides.values())) - len(shown)
        room = room - len(section.heading) - sum(map(len, shown)) if shown else 0
    if left:
        lines.append(f"… and {counted(left, 'more change')}")
    return "\n".join(lines)


def _key(text: str) -> str:
    return " ".join(_MEANT.findall(text.casefold()))


def _unmatched(old: _Keyed, new: _Keyed, identity: Callable[[str, Sentence], str]) -> tuple[_Keyed, _Keyed]:
    def without(these: _Keyed, those: _Keyed) -> _Keyed:
        spare, kept = Counter(identity(*each) for each in those), []
        for each in these:
            spare[name := identity(*each)] -= 1
            if spare[name] < 0:
                kept.append(each)
        return kept

    return without(old, new), without(new, old)


def _excerpt(heading: str, sides: dict[str, list[str]], wanted: frozenset[str], room: int) -> list[str]:
    """Room goes to each side's closest sentence first, and to new text before old."""
    offers = [
        (rank, mark, index)
        for mark, texts in sides.items()
        for rank, index in enumerate(_closest(texts, wanted)[: _SHOWN_OF_A_SECTION[mark]])
    ]
    chosen, room = [], room - len(heading)
    for _, mark, index in sorted(offers):
        if (room := room - len(sides[mark][index]) - 2) >= 0:
            chosen.append((mark == "+", index, f"{mark} {sides[mark][index]}"))
    return [line for _, _, line in sorted(chosen)]


def _closest(texts: list[str], wanted: frozenset[str]) -> list[int]:
    return sorted(range(len(texts)), key=lambda index: -len(shared_terms(wanted, texts[index])))
