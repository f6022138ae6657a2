"""The history window, as the journal grows. It paints off screen, in a process of its own."""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

from msgspec.structs import replace

from tests.benchmarks.figures import Figure
from tests.support.repos import Repo
from wherewasi.capture.take_snapshot import capture
from wherewasi.engine import Engine
from wherewasi.model.ids import new_id
from wherewasi.model.notes import read_note
from wherewasi.store import bulk_import, journal, snapshots
from wherewasi.system.home import Home

COUNTS = (100_000, 100)
ROUNDS = 15
DEPTH = 5_000
OPEN, PAGE, DIFF = "History: open to first snapshot", "History: page down and read", "History: 1 MiB diff"


def measure(folder):
    repo = Repo.new(folder / "shop")
    homes = [folder / str(count) for count in COUNTS]
    for home, count in zip(homes, COUNTS, strict=True):
        _fill(home, repo, count)
    command = [sys.executable, "-m", "tests.benchmarks.history_window", *homes]
    found = json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[2]))
    for name, most in (OPEN, 1.5), (PAGE, 2), (DIFF, 1.5):
        yield Figure(name, found[name][0], "ms", found[name][1], "100 snapshots", most)
    yield Figure("History: longest pause in a 1 MiB diff", found["pause"], "ms", 0, "none", most_value=100)


def _fill(home, repo, count):
    """All on one branch, fifty a day, with one note at the start. The second newest has the large diff."""
    with Engine(Home.at(home)) as engine:
        repo.git("clean", "--force")
        repo.write({"new.py": "x = 1\n"})
        first = capture(engine, repo.path, read_note("the only note")).snapshot
        start = first.at - count * 1728
        with engine.store.writing() as connection:
            noted = journal.current(connection, first.id)
            journal.drop(connection, first.id)
            snapshots.save(connection, replace(first, at=start), start)
            bare = replace(noted, body=noted.body | {"note": None}, blobs={})
            times = (start + number * 1728 for number in range(1, count - 2))
            later = (replace(bare, id=new_id(at), entry_id=new_id(at), at=at) for at in times)
            bulk_import.merge(connection, map(bulk_import.pack, later), {})
        lines = "".join(f"value_{number} = compute({number}, 'some words')\n" for number in range(5_500))
        repo.write({f"large{number}.py": lines for number in range(5)})
        capture(engine, repo.path, None)
        repo.git("clean", "--force")
        capture(engine, repo.path, None)


class _Visit:
    def __init__(self, application, home):
        from wherewasi.config import Settings
        from wherewasi_desktop.history.launch import HistoryApp
        from wherewasi_desktop.widgets.theme import Theme

        self._application, self.longest_pause = application, 0.0
        started = time.perf_counter()
        self.app = HistoryApp(Home.at(Path(home)), Settings(), Theme("light"))
        self.window = self.app.window
        self.app.open({})
        self._until(lambda: self.window.details.snapshot)
        self.opening = (time.perf_counter() - started) * 1000
        self._until(lambda: self.app.controller.is_settled)

    def press(self, name):
        """Milliseconds until the snapshot that it leads to is wholly shown."""
        from PySide6.QtCore import Qt
        from PySide6.QtTest import QTest

        self.longest_pause, started = 0.0, time.perf_counter()
        QTest.keyClick(self.window.timeline, getattr(Qt.Key, f"Key_{name}"))
        self._until(lambda: not self.app.controller.is_reading and not self.window.details.reader.is_loading)
        return (time.perf_counter() - started) * 1000

    def close(self):
        self.app.close()
        self.window.hide()

    def _until(self, holds):
        while True:
            started = time.perf_counter()
            self._application.processEvents()
            self.longest_pause = max(self.longest_pause, (time.perf_counter() - started) * 1000)
            if holds():
                return
            time.sleep(0.0005)


def _run(homes):
    from PySide6.QtCore import qInstallMessageHandler
    from PySide6.QtWidgets import QApplication

    qInstallMessageHandler(lambda *_: None)  # the off-screen platform remarks on every window
    application = QApplication(["wherewasi", "-platform", "offscreen"])
    times, pauses = {name: ([], []) for name in (OPEN, PAGE, DIFF)}, []
    for _ in range(ROUNDS):
        for side, home in enumerate(homes):
            visit = _Visit(application, home)
            times[OPEN][side].append(visit.opening)
            times[DIFF][side].append(visit.press("Down"))
            assert visit.window.details.reader.document().characterCount() > 900_000
            pauses.append(visit.longest_pause)
            visit.close()
    visits = [_Visit(application, home) for home in homes]
    while len(visits[0].window.timeline.rows) < DEPTH:
        visits[0].press("End")
    for _ in range(4 * ROUNDS):
        for side, visit in enumerate(visits):
            if visit.window.timeline.currentIndex().row() == len(visit.window.timeline.rows) - 1:
                visit.press("Home")
            times[PAGE][side].append(visit.press("PageDown"))
    for visit in visits:
        visit.close()
    medians = {name: [statistics.median(side) for side in sides] for name, sides in times.items()}
    print(json.dumps(medians | {"pause": statistics.median(pauses)}))


if __name__ == "__main__":
    _run(sys.argv[1:])
