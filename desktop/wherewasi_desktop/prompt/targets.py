"""The places that the prompt offers for a note, and what it calls them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct

from wherewasi.model.places import Place

Target = Place | Path
"""A path is a repository that is not watched, where nothing is saved without a note."""

_MOST_TARGETS = 6


class TargetName(Struct, frozen=True):
    label: str
    remark: str = ""


def list_targets(first: Target, others: Iterable[Target | None]) -> list[Target]:
    """Return the first few of some places, each once."""
    targets = [first]
    for other in others:
        if other and not any(is_same(other, each) for each in targets):
            targets.append(other)
    return targets[:_MOST_TARGETS]


def name_targets(targets: Sequence[Target], here: Target | None) -> list[TargetName]:
    """Name each place. Two that would read alike, as in two clones, are told apart by their folders."""
    labels = [label_of(each) for each in targets]
    uses = Counter(labels)
    names = []
    for target, label in zip(targets, labels, strict=True):
        folder = target.checkout.path if isinstance(target, Place) else target
        whole = f"{label} ({folder.parent.name}/{folder.name})" if uses[label] > 1 else label
        names.append(TargetName(whole, "current" if is_same(target, here) else ""))
    return names


def label_of(target: Target) -> str:
    return target.label if isinstance(target, Place) else target.name


def is_same(one: Target, other: Target | None) -> bool:
    """Compare places by their ids, since names change."""
    if isinstance(one, Place) and isinstance(other, Place):
        return (one.checkout.id, one.branch.id) == (other.checkout.id, other.branch.id)
    return one == other
