"""The edit trail: which functions were edited, in what order."""

from collections import Counter
from collections.abc import Iterable, Sequence

from wherewasi.model import limits
from wherewasi.model.patches import hunk_lines
from wherewasi.model.snapshots import SnippetLine, TrailStep
from wherewasi.model.text import DAY


def fresh_runs(before: str, after: str) -> list[list[SnippetLine]]:
    """The runs of changed lines that a file's patch has gained. Lines that only moved are not among them."""
    known = Counter((line.mark, line.text) for line in hunk_lines(before) if line.mark != " ")
    runs: list[list[SnippetLine]] = []
    for line in hunk_lines(after):
        if line.mark == " " or not line.text.strip():
            continue
        if known[line.mark, line.text]:
            known[line.mark, line.text] -= 1
        elif runs and line.number - runs[-1][-1].number <= 1:
            runs[-1].append(line)
        else:
            runs.append([line])
    return runs


def extended(trail: Sequence[TrailStep], steps: Iterable[TrailStep]) -> tuple[TrailStep, ...]:
    """Each place stands once, where it was last edited. Another day's work drops off as today's begins."""
    latest: dict[tuple[str, str | None], TrailStep] = {}
    for step in (*trail, *steps):
        latest.pop((step.path, step.symbol), None)
        latest[step.path, step.symbol] = step
    newest = max((step.at for step in latest.values()), default=0)
    return tuple(step for step in latest.values() if newest - step.at < DAY / 2)[-limits.TRAIL_STEPS :]


def trail_label(trail: Sequence[TrailStep], most: int) -> str:
    """`refresh() → validate()`, the last edit last. A single step would only repeat the first file."""
    names = [step.symbol or step.path.rpartition("/")[2] for step in trail[-most:]]
    return " → ".join(names) if len(names) > 1 else ""
