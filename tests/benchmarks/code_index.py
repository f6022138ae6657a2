"""Indexing 5,000 files of real Python, and again after one of them has changed."""

import itertools
import os
import statistics
import subprocess
import sysconfig
import time
from pathlib import Path

from tests.benchmarks.figures import Figure
from tests.support.commands import PROGRAM
from tests.support.repos import Repo
from wherewasi.code_index.index_checkout import index_code
from wherewasi.code_index.progress import WorkProgress
from wherewasi.engine import Engine
from wherewasi.projects.from_name import resolve_folder
from wherewasi.system.home import HOME_VARIABLE, Home

FILES = 5_000
_ROUNDS = 5
_SIZES = range(500, 40_000)


def measure(folder):
    repo, sources = Repo.new(folder / "large"), _sources()
    repo.commit("Add the packages", sources)
    print(f"     {len(sources):,} files, {sum(map(len, sources.values())) / 2**20:.0f} MiB")
    edited, edits = repo.path / next(iter(sources)), itertools.count()

    def command():
        environment = os.environ | {HOME_VARIABLE: str(folder / "command")}
        subprocess.run(
            [PROGRAM, "code", "index"], cwd=repo.path, env=environment, capture_output=True, check=True
        )

    def after_an_edit(action):
        with edited.open("a") as file:
            file.write(f"\n\ndef added_{next(edits)}():\n    pass\n")
        return _seconds(action)

    with Engine(Home.at(folder / "server")) as engine:
        ways = {
            "as a tool": lambda: index_code(engine, resolve_folder(engine, repo.path), WorkProgress()),
            "as a command": command,
        }
        for way, action in ways.items():
            first = _seconds(action)
            again = statistics.median(after_an_edit(action) for _ in range(_ROUNDS))
            yield Figure(f"One changed file, {way}", again, "s", first, "the first index", most_ratio=0.05)


def _sources():
    """From the installed packages, which are gone through again under another name if there are too few."""
    root = Path(sysconfig.get_path("purelib"))
    found = [each for each in sorted(root.rglob("*.py")) if each.stat().st_size in _SIZES]
    copies = (
        (f"copy{turn}/{it.relative_to(root).as_posix()}", it) for turn in itertools.count() for it in found
    )
    return {name: file.read_bytes() for name, file in itertools.islice(copies, FILES)}


def _seconds(action):
    started = time.perf_counter()
    action()
    return time.perf_counter() - started
