"""The cost of a snapshot: on a large repository, and from a cold process."""

import itertools
import os
import subprocess
import sys
import time

from tests.benchmarks.figures import Figure, median_milliseconds
from tests.support.desktop_desk import PROGRAM
from tests.support.repos import Repo
from wherewasi.capture.save import CaptureRequest
from wherewasi.capture.take_snapshot import capture
from wherewasi.capture.tracker import Tracker
from wherewasi.engine import Engine
from wherewasi.model.notes import read_note
from wherewasi.system.home import Home

SOURCE = "".join(
    f"def step_{number}(order):\n    return order.total + {number}\n\n\n" for number in range(10)
)


def measure(folder):
    yield _large(folder)
    yield _cold(folder)


def _large(folder):
    """What the tray does on leaving: catch up, take the picture, and store it."""
    repo = Repo.new(folder / "large")
    repo.git("config", "gc.auto", "0")
    names = [f"pkg{n // 1000}/mod{n // 10}/file{n}.py" for n in range(50_000)]
    repo.write(dict.fromkeys(names, SOURCE))
    time.sleep(1.1)  # git reads again every file that is no older than its index
    repo.commit("Add 50,000 files")
    repo.git("switch", "--create", "fix")
    edits = itertools.count()

    def edit():
        repo.write(dict.fromkeys(names[::5000], f"{SOURCE}edit = {next(edits)}\n") | {"new.py": SOURCE})

    def plain_git():
        edit()
        repo.git("--no-optional-locks", "status")
        repo.git("diff-index", "-p", "HEAD")

    def snapshot():
        edit()
        tracker.catch_up(attended=True)
        assert tracker.snapshot(CaptureRequest("focus", leaving=True)).stored

    with Engine(Home.at(folder / "home")) as engine:
        capture(engine, repo.path, read_note("a note to measure work from"))
        tracker = Tracker(engine, repo.path)
        ours, gits = median_milliseconds(15, snapshot, plain_git)
    return Figure("Snapshot of 50,000 files", ours, "ms", gits, "git status and diff-index -p", 1.5)


def _cold(folder):
    repo = Repo.new(folder / "small")
    repo.write({"README.md": SOURCE, "new.py": SOURCE})
    variables = os.environ | {"WHEREWASI_HOME": str(folder / "cold-home")}

    def run(*command):
        return lambda: subprocess.run(command, cwd=repo.path, env=variables, capture_output=True, check=True)

    ours, imports = median_milliseconds(
        15, run(PROGRAM, "capture", "an idea"), run(sys.executable, "-c", "import click, git, sqlalchemy")
    )
    return Figure(
        "`wherewasi capture`, cold process", ours, "ms", imports, "its libraries' imports", None, 1000
    )
