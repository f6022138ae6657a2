"""Who is who, by the repository's mailmap."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from wherewasi.git.repository import Repository
from wherewasi.model.text import one_line

_CONTACT = re.compile(r"([^<>]{0,120}?)\s*<([^<>]{0,120})>")
_BOT = re.compile(r"\[bot\]|^(?:dependabot|renovate|github[- ]actions|pre-commit-ci)\b|[-_ ]bot$", re.I)
_BATCH = 100


@dataclass(frozen=True)
class Person:
    name: str
    email: str


def identify(repository: Repository, contacts: Iterable[str]) -> dict[str, Person]:
    """Bots are left out. Contacts that share an address are one person, named as the first of them."""
    wanted = [each for each in dict.fromkeys(contacts) if _CONTACT.fullmatch(each)]
    people, by_address = {}, dict[str, Person]()
    for start in range(0, len(wanted), _BATCH):
        batch = wanted[start : start + _BATCH]
        answers = repository.git.read("check-mailmap", "--", *batch).split("\n")
        for contact, answer in zip(batch, answers, strict=False):
            found = _CONTACT.fullmatch(one_line(answer))
            if found and not _BOT.search(found[1]):
                person = Person(found[1] or found[2], found[2].lower())
                people[contact] = by_address.setdefault(person.email or person.name, person)
    return people
