"""Drafting stories from a ticket's memories, by their kinds and their wording."""

import re
from collections.abc import Callable, Iterator, Sequence

from wherewasi.model.text import one_line, shorten
from wherewasi.model.ticket_memories import DECISION, LEARNING, preview
from wherewasi.tickets.replies import Memory, Story

STORY, SPIKE = "story", "spike"
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)\s+|(?<=[。！？])|\n")
_BULLET = re.compile(r"(?:[-*•]|\d{1,3}[.)])\s+")
_OPEN = re.compile(
    r"[?？]$|\b(?:unclear|unknown|not sure|unsure|TBD|open question|investigate|find out)\b", re.IGNORECASE
)
_WORK = re.compile(
    r"^\[ \]|\b(?:TODO|FIXME|must|should|needs? to|ha(?:s|ve) to|still needs?|is missing)\b", re.IGNORECASE
)
_MARKER = re.compile(r"\[ \]\s*|(?:TODO|FIXME)\b:?\s*")
_TITLE_CHARS = 120
_LEAST_SHARED_WORDS = 2

Words = Callable[[str], set[str]]


def draft_stories(memories: Sequence[Memory], words: Words) -> tuple[list[Story], list[str]]:
    """Also returns the source refs that found no place. `words` gives a text's telling words."""
    stories = [story for each in memories if each["kind"] != LEARNING for story in _from(each)]
    stories.sort(key=lambda story: story["type"] != SPIKE)
    used = {story["source_refs"][0] for story in stories}
    about = [words(" ".join([story["title"], *story["criteria"]])) for story in stories]
    unplaced = []
    for memory in (each for each in memories if each["source_ref"] not in used):
        if story := _home_of(memory, stories, about, words(memory["body"])):
            (story["cautions"] if memory["kind"] == LEARNING else story["context"]).append(
                preview(memory["body"])
            )
            story["source_refs"].append(memory["source_ref"])
        else:
            unplaced.append(memory["source_ref"])
    return stories, unplaced


def _from(memory: Memory) -> Iterator[Story]:
    """A spike for each open question. A story for a decision, or for whatever says that work is left."""
    sentences = list(_sentences(memory["body"]))
    questions = [each for each in sentences if _OPEN.search(each)]
    settled = [each for each in sentences if not _OPEN.search(each) and not each.lower().startswith("[x]")]
    work = [each for each in settled if _WORK.search(each)]
    for question in questions:
        yield _story(SPIKE, question, [], settled[:1], memory)
    if leading := settled if memory["kind"] == DECISION else work:
        rest = [each for each in settled if each != leading[0] and not _WORK.search(each)]
        yield _story(STORY, leading[0], [each for each in work if each != leading[0]], rest, memory)


def _story(kind: str, title: str, criteria: list[str], context: list[str], memory: Memory) -> Story:
    whole = _unmarked(title)
    return Story(
        type=kind,
        title=shorten(whole.rstrip(".。"), _TITLE_CHARS),
        criteria=[*map(_unmarked, criteria)],
        context=[whole, *context] if len(whole) > _TITLE_CHARS else context,
        cautions=[],
        source_refs=[memory["source_ref"]],
    )


def _home_of(memory: Memory, stories: list[Story], about: list[set[str]], own: set[str]) -> Story | None:
    """The story whose source ref its own goes on from, or else the one that it shares most words with."""
    parent = memory["source_ref"].rpartition("/")[0]
    if named := next((each for each in reversed(stories) if parent in each["source_refs"]), None):
        return named
    shared, index = max(((len(own & each), index) for index, each in enumerate(about)), default=(0, 0))
    return stories[index] if shared >= _LEAST_SHARED_WORDS else None


def _sentences(text: str) -> Iterator[str]:
    lines = (_without(_BULLET, line.strip()) for line in text.splitlines())
    pieces = (one_line(piece).strip() for line in lines for piece in _SENTENCE_END.split(line))
    return (each for each in pieces if _unmarked(each))


def _unmarked(sentence: str) -> str:
    return _without(_MARKER, sentence)


def _without(start: re.Pattern[str], text: str) -> str:
    return text[found.end() :] if (found := start.match(text)) else text
