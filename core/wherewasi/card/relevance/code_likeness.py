"""How much of one edit another holds, when the two are not written alike."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from wherewasi.card.relevance.runs import Run

Traits = dict[str, float]
"""What an edit brings in and takes out, each marked + or -, with how much it says."""

_TOKEN = re.compile(r"\w+|[-+*/%<>=!&|?]+")
_REMARK = re.compile(r"#(?![\[!a-z])|//|/?\*[* ]|\"\"\"")
_PROBE = re.compile(
    r"(?:print(?:ln|f)?!?|eprintln!|dbg!|puts|pp|var_dump|breakpoint|debugger|fmt\.Print\w*|console\.\w+"
    r"|System\.(?:out|err)\.\w+|(?:\w+\.)?_?log(?:ger|ging)?\.\w+|(?:import )?i?pdb)\b"
)
_EVERYWHERE = frozenset(
    """if else elif for in is not and or return def fn func function let const var self this None null nil
    undefined true false True False new pub mut as the a of to t err import from use = * - + > < &""".split()
)
_COMMON_WEIGHT = 0.25
_REMARK_WEIGHT = 0.25
_LINE_WEIGHT = 1.5
_SHORTEST_LINE = 12
# What an edit replaces weighs at most this share of what it adds.
_REMOVED_TO_ADDED = 0.33
_ONE_LINE = 8
_SEVERAL_LINES = 25


def traits_of(runs: Iterable[Run]) -> Traits:
    """Describe edits by what they change on balance, so that moving or reformatting code says nothing."""
    balance, weights = Counter[str](), dict[str, float]()
    for run in runs:
        if run.is_imports:
            continue
        for step, lines in ((1, run.added), (-1, run.removed)):
            for line in lines:
                for piece, weight in _pieces(line):
                    balance[piece] += step
                    weights[piece] = max(weight, weights.get(piece, 0))
    return {
        f"{'+' if count > 0 else '-'}{piece}": weights[piece] for piece, count in balance.items() if count
    }


def is_remark(line: str) -> bool:
    return bool(_REMARK.match(line))


def holds_whole(theirs: Iterable[Run], mine: Iterable[Run]) -> bool:
    """Say whether a commit adds and removes every line that the user did, which needs no weighing."""
    my_lines = _changed_lines(mine)
    return sum(len(line) for *_, line in my_lines) >= _SHORTEST_LINE and my_lines <= _changed_lines(theirs)


def led_by_additions(traits: Traits) -> Traits:
    """Weigh down what an edit replaces. Two people may replace the same lines to quite different ends.

    A deletion with a line at most beside it replaces nothing, and counts in full.
    """
    added = sum(weight for trait, weight in traits.items() if trait.startswith("+"))
    removed = size(traits) - added
    if not added or not removed or (added < _ONE_LINE and removed > _SEVERAL_LINES):
        return traits
    scale = min(_REMOVED_TO_ADDED * added / removed, 1)
    return {trait: weight if trait.startswith("+") else scale * weight for trait, weight in traits.items()}


def discounted(traits: Traits, others: Sequence[Traits]) -> Traits:
    """Weigh each trait less for every further commit that has it."""
    return {
        trait: weight / max(sum(trait in other for other in others), 1) ** 0.5
        for trait, weight in traits.items()
    }


def size(traits: Traits) -> float:
    return sum(traits.values())


def shared_size(mine: Traits, theirs: Traits) -> float:
    return sum(weight for trait, weight in mine.items() if trait in theirs)


def _changed_lines(runs: Iterable[Run]) -> set[tuple[str, str, str]]:
    sides = (
        (run.path, mark, lines) for run in runs for mark, lines in (("+", run.added), ("-", run.removed))
    )
    return {
        (path, mark, line) for path, mark, lines in sides for line in lines if line and not _PROBE.match(line)
    }


def _pieces(line: str) -> list[tuple[str, float]]:
    """A line that only prints or logs is there to find something out, and is no part of the change."""
    if _PROBE.match(line):
        return []
    tokens, scale = _TOKEN.findall(line), _REMARK_WEIGHT if is_remark(line) else 1
    pieces = [(token, scale * (_COMMON_WEIGHT if token in _EVERYWHERE else 1)) for token in tokens]
    if len(line) >= _SHORTEST_LINE and len(tokens) > 1:
        pieces.append((" ".join(tokens), scale * _LINE_WEIGHT))
    return pieces
