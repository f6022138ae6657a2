"""Choosing, among the words that the user has just written, those that best say what the work is for."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec import Struct

from wherewasi.drafts import sentences
from wherewasi.drafts.new_lines import FileLines, identifiers, stems
from wherewasi.drafts.new_tests import new_tests
from wherewasi.model import drafts, limits
from wherewasi.model.file_kinds import is_changelog

# How far each kind is likely to speak of the purpose, and not of a detail.
_WORTH = {
    drafts.TODO: 9.0,
    drafts.CHANGELOG: 6.0,
    drafts.NEW_TEST: 3.0,
    drafts.MESSAGE: 1.5,
    drafts.COMMENT: 1.5,
    drafts.DOCUMENT: 1.0,
}
_COMMON_STEMS = stems("the and for with when from that this not are can has should will its use all was")
_OF_A_KIND_IN_A_FILE = 6
_TELLING_STEMS = 4


class Words(Struct, frozen=True):
    text: str
    source: str
    file: FileLines
    line: int


def best_words(files: Sequence[FileLines]) -> Words | None:
    """Return the best of them: by their kind, and by how much they share with the code that changed."""
    if not (candidates := [words for file in files for words in _words_in(file)]):
        return None
    spread = _spread_of_new_stems(files)
    return max(candidates, key=lambda words: _worth(words, spread))


def _words_in(file: FileLines) -> Iterator[Words]:
    kinds = {drafts.TODO: sentences.todos}
    if is_changelog(file.path):
        kinds[drafts.CHANGELOG] = sentences.prose
    elif file.is_prose:
        kinds[drafts.DOCUMENT] = sentences.prose
    elif file.is_code:
        kinds |= {drafts.NEW_TEST: new_tests, drafts.COMMENT: sentences.comments}
        if not file.is_test:
            kinds[drafts.MESSAGE] = sentences.error_messages
    for source, find in kinds.items():
        for line, text in islice(find(file), _OF_A_KIND_IN_A_FILE):
            yield Words(text, source, file, line)


def _spread_of_new_stems(files: Sequence[FileLines]) -> Counter[str]:
    """Count the files in whose new lines each stem is. One that runs through the change is its subject."""
    spread: Counter[str] = Counter()
    for file in files:
        spread.update(stems(" ".join({file.name, *identifiers(file.marked("+"))})))
    return spread


def _worth(words: Words, spread: Counter[str]) -> float:
    own = stems(words.text) - _COMMON_STEMS
    shared = sum(spread[stem] > 1 for stem in own)
    worth = _WORTH[words.source] + 0.5 * min(len(own), _TELLING_STEMS) + 0.3 * min(shared, _TELLING_STEMS)
    if words.file.is_test and words.source == drafts.COMMENT:
        worth -= 1
    if len(words.text) > limits.DRAFT_CHARS:
        worth -= 0.5
    return worth
