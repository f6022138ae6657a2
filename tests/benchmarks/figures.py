"""A measurement, its baseline and its limit, and running a group of them."""

import statistics
import tempfile
import time
import traceback
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    baseline: float
    baseline_name: str
    most_ratio: float | None = None
    most_value: float | None = None

    @property
    def holds(self):
        most = self.most_ratio * self.baseline if self.most_ratio else self.most_value
        return most is None or self.value <= most

    def __str__(self):
        limit = f"{self.most_ratio}x" if self.most_ratio else f"{self.most_value} {self.unit}"
        limit = "none" if self.most_ratio is self.most_value is None else limit
        digits = 3 if self.value < self.baseline / 2 else 2
        ratio = f"{self.value / self.baseline:.{digits}f}x" if self.baseline else ""
        return (
            f"{'ok  ' if self.holds else 'MISS'} {self.name:<42}{self.value:7.1f} {self.unit:<4}"
            f"{ratio:>7} of {self.baseline:6.1f} ({self.baseline_name}); limit {limit}"
        )


@dataclass(frozen=True)
class Share:
    """A figure from 0 to 1, where more is better."""

    name: str
    value: float
    beside: dict[str, float]
    least: float = 0

    @property
    def holds(self):
        return self.value >= self.least

    def __str__(self):
        beside = ", ".join(f"{name} {value:.3f}" for name, value in self.beside.items())
        least = f"; at least {self.least}" if self.least else ""
        return f"{'ok  ' if self.holds else 'MISS'} {self.name:<42}{self.value:7.3f} ({beside}){least}"


def median_milliseconds(rounds, *actions):
    """They take turns, so that a slow spell of the machine falls on each alike. The first round warms up."""
    times = [[] for _ in actions]
    for _ in range(rounds + 1):
        for action, taken in zip(actions, times, strict=True):
            started = time.perf_counter()
            action()
            taken.append((time.perf_counter() - started) * 1000)
    return [statistics.median(taken[1:]) for taken in times]


def run_group(name, measure):
    """Print a group's figures, and say whether all hold. One that breaks does not stop the others."""
    started, figures, is_whole = time.monotonic(), [], False
    try:
        with tempfile.TemporaryDirectory(prefix="bench-") as folder:
            for figure in measure(Path(folder)):
                figures.append(figure)
        is_whole = True
    except Exception:
        traceback.print_exc()
    heading = f"{name}, {time.monotonic() - started:.0f} s{'' if is_whole else ', BROKE OFF'}"
    print(f"\n{heading}", *figures, sep="\n", flush=True)
    return is_whole and all(figure.holds for figure in figures)
