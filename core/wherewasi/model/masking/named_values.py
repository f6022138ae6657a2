"""Finds the values of names such as `password` and `api_key`.

`names` finds the names. Each reader knows one way to write a value beside its name, and `candidates` judges
what the readers find.
"""

from collections.abc import Iterator

from wherewasi.model.masking import assignments, defaults, elements, pairs, phrases
from wherewasi.model.masking.candidates import Candidate, is_secret
from wherewasi.model.masking.names import Name, find_names
from wherewasi.model.masking.patterns import Span
from wherewasi.model.masking.source import Source

_READERS = (
    assignments.assigned_string,
    assignments.assigned_word,
    assignments.yaml_lines,
    phrases.declared_value,
    phrases.directive,
    phrases.setter_argument,
    phrases.stated_in_prose,
    phrases.next_word,
    defaults.fallback,
    defaults.expansion_default,
    pairs.next_argument,
    pairs.typed_into_field,
    elements.xml_value,
    elements.earlier_attribute,
    pairs.sibling_value,
    pairs.block_default,
)
_LONG_VALUE = 200


def secret_values(source: Source) -> Iterator[Span]:
    done = 0
    for name in sorted(find_names(source), key=lambda name: name.end):
        if name.end <= done:
            continue
        for candidate in _candidates(source, name):
            start, end = candidate.span
            if is_secret(source, name, candidate):
                yield candidate.span
            # Names inside a long value are not tried, or hostile text would be read again for each.
            if end - start > _LONG_VALUE:
                done = max(done, end)


def _candidates(source: Source, name: Name) -> Iterator[Candidate]:
    for reader in _READERS:
        yield from reader(source, name)
