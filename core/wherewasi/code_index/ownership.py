"""Who knows which files: each commit counts for its authors, less as it ages and less if it is sweeping."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Self

from msgspec import Struct
from msgspec.structs import asdict

from wherewasi.code_index import files
from wherewasi.code_index.commits import Commit
from wherewasi.code_index.results import Owner
from wherewasi.git.repository import Repository
from wherewasi.model.text import DAY, one_line

HALF_LIFE_SECONDS = 365 * DAY
_IGNORED_COMMITS = ".git-blame-ignore-revs"
_CONTACT = re.compile(r"([^<>]{0,120}?)\s*<([^<>]{0,120})>")
_BOT = re.compile(r"\[bot\]|^(?:dependabot|renovate|github[- ]actions|pre-commit-ci)\b|[-_ ]bot$", re.I)
_BATCH = 100


class Person(Struct, frozen=True):
    name: str
    email: str


def _identify(repository: Repository, contacts: Iterable[str]) -> dict[str, Person]:
    """Bots are left out. Contacts that share an address are one person, named as the first of them."""
    wanted = [each for each in dict.fromkeys(contacts) if _CONTACT.fullmatch(each)]
    people: dict[str, Person] = {}
    by_address: dict[str, Person] = {}
    for start in range(0, len(wanted), _BATCH):
        batch = wanted[start : start + _BATCH]
        answers = repository.git.read("check-mailmap", "--", *batch).split("\n")
        for contact, answer in zip(batch, answers, strict=False):
            found = _CONTACT.fullmatch(one_line(answer))
            if found and not _BOT.search(found[1]):
                person = Person(found[1] or found[2], found[2].lower())
                people[contact] = by_address.setdefault(person.email or person.name, person)
    return people


class Ownership(Struct, frozen=True):
    at: float
    since: float | None
    people: list[Person]
    commits: list[tuple[float, float, list[int]]]
    """When each was made, what it counts for in each of its files, and the numbers of its people."""
    files: dict[str, list[int]]
    """The numbers of the commits that changed each."""

    def owners(self, paths: Iterable[str]) -> list[Owner]:
        """The largest share first."""
        weights, made = defaultdict[int, float](float), defaultdict[int, set[int]](set)
        for number in (each for path in paths for each in self.files.get(path, ())):
            _, weight, authors = self.commits[number]
            for author in authors:
                weights[author] += weight / len(authors)
                made[author].add(number)
        total = sum(weights.values()) or 1
        return [
            Owner(
                self.people[author].name,
                self.people[author].email,
                round(weights[author] / total, 3),
                len(made[author]),
                max(self.commits[each][0] for each in made[author]),
            )
            for author in sorted(weights, key=lambda each: -weights[each])
        ]

    def packed(self) -> str:
        return json.dumps(asdict(self) | {"people": [(each.name, each.email) for each in self.people]})

    @classmethod
    def unpacked(cls, text: str) -> Self:
        fields = json.loads(text)
        return cls(**fields | {"people": [Person(*each) for each in fields["people"]]})


def analyse(
    repository: Repository, history: Sequence[Commit], paths: Collection[str], since: float | None, now: float
) -> Ownership:
    """Merges, bots, plain renames and the commits that blame is told to ignore count for nobody."""
    ignored = _ignored(repository)
    wanted = [
        it
        for it in history
        if len(it.parents) < 2 and it.id not in ignored and (since is None or it.at >= since)
    ]
    known = _identify(repository, (contact for each in wanted for contact in each.people))
    numbers, commits, changed = dict[Person, int](), [], defaultdict[str, list[int]](list)
    for commit in wanted:
        authors = dict.fromkeys(known[each] for each in commit.people if each in known)
        touched = [each for each in dict.fromkeys(commit.paths) if each in paths and each not in commit.moved]
        if authors and touched:
            weight = 0.5 ** (max(now - commit.at, 0) / HALF_LIFE_SECONDS) / math.sqrt(len(commit.paths))
            commits.append((commit.at, weight, [numbers.setdefault(each, len(numbers)) for each in authors]))
            for path in touched:
                changed[path].append(len(commits) - 1)
    return Ownership(now, since, list(numbers), commits, dict(changed))


def _ignored(repository: Repository) -> set[str]:
    try:
        lines = files.read_text(repository.root, _IGNORED_COMMITS).split("\n")
    except files.LeftOutError:
        return set()
    return {line.partition("#")[0].strip() for line in lines}
