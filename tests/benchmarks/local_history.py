"""What local history costs: on disk, in processor time and memory, and under a build or a growing log."""

import os
import random
import shutil
import statistics
import time
import zlib
from contextlib import contextmanager
from pathlib import Path

import psutil

from tests.benchmarks.figures import Figure
from tests.support.desktop import Screen, eventually
from tests.support.desktop_desk import FILE, Desk
from tests.support.disk import sql
from tests.support.hubs import quiet_home
from tests.support.repos import Repo
from wherewasi.capture.save import CaptureRequest
from wherewasi.capture.take_snapshot import capture
from wherewasi.capture.tracker import Tracker
from wherewasi.engine import Engine
from wherewasi.local_history.keeper import Keeper
from wherewasi.local_history.loss_rules import Witness
from wherewasi.model.snapshots import FOCUS
from wherewasi.search.reindex import reindex
from wherewasi.system.home import Home

SAVES_A_DAY = 2_000
DAY_SECONDS = 8 * 3_600
TIMED_SAVES = 150
QUIET_SECONDS = 90
LOG_SECONDS = 60
TYPING = Witness(is_attended=True)


def measure(folder, repository):
    source = repository or Path(__file__).parents[2]
    yield _one_more_line(folder / "line")
    yield _a_day_on_disk(folder / "disk", source)
    yield from _a_day_in_the_tray(folder / "tray", source)
    yield from _in_a_huge_repository(folder / "huge")


def _clone(source, folder):
    folder.mkdir(parents=True)
    return Repo(source.resolve()).clone(folder / "shop")


def _settled_size(engine):
    reindex(engine)
    return engine.store.size()


def _one_more_line(folder):
    library = sorted(Path(os.__file__).parent.glob("[d-h]*.py"))
    text = "".join(each.read_text(errors="replace") for each in library)
    files = {f"part{number}.py": text[number * 15_000 :][:15_000] + "\n" for number in range(10)}
    repo, rounds = Repo.new(folder / "shop"), 100
    with Engine(quiet_home(Home.at(folder / "home"))) as engine:
        repo.write(files)
        capture(engine, repo.path, None)
        before = _settled_size(engine)
        for number in range(rounds):
            files["part3.py"] += f"result_{number} = add({number})\n"
            repo.write({"part3.py": files["part3.py"]})
            capture(engine, repo.path, None)
        each = (_settled_size(engine) - before) / rounds / 1000
    whole = len(zlib.compress("".join(files.values()).encode())) / 1000
    return Figure("One more line on a 150 KB diff", each, "KB", whole, "that diff, compressed", None, 6)


class _Typist:
    """Edits a few source files at a time, with lines from the rest of the repository."""

    def __init__(self, repo):
        self._repo, self._chance = repo, random.Random(19)
        tracked = (
            repo.path / each for each in repo.git("ls-files", "*.py", "*.go", "*.rs", "*.js").split("\n")
        )
        self._files = [each for each in tracked if each.stat().st_size > 2_000]
        self.move_on()

    def move_on(self):
        self._in_hand = self._chance.sample(self._files, 6)

    def edited(self, text):
        lines = text.split("\n")
        others = self._chance.choice(self._files).read_text().split("\n")
        start, at = self._chance.randrange(len(others)), self._chance.randrange(len(lines))
        lines[at : at + self._chance.randrange(2)] = [
            *others[start : start + self._chance.randrange(4)],
            f"x = {self._chance.random()}",
        ]
        return "\n".join(lines)

    def save(self):
        file = self._chance.choice(self._in_hand)
        file.write_text(self.edited(file.read_text()))
        return file.relative_to(self._repo.path).as_posix()


def _a_day_on_disk(folder, source):
    """With a snapshot at every 25th save, and a commit at every 200th."""
    repo, whole = _clone(source, folder), 0
    typist = _Typist(repo)
    with Engine(quiet_home(Home.at(folder / "home"))) as engine:
        keeper = Keeper(engine, Tracker(engine, repo.path))
        before = _settled_size(engine)
        for number in range(1, SAVES_A_DAY + 1):
            keeper.read([path := typist.save()], path)
            keeper.follow(TYPING)
            whole += len(zlib.compress((repo.path / path).read_bytes()))
            if number % 25 == 0:
                keeper.tracker.snapshot(CaptureRequest(FOCUS))
            if number % 200 == 0:
                repo.commit("More")
                keeper.tracker.catch_up(attended=True)
                typist.move_on()
        used = _settled_size(engine) - before
        assert (kept := _versions(engine.home)) == SAVES_A_DAY, kept
    return Figure(
        f"A day of {SAVES_A_DAY:,} saves", used / 1e6, "MB", whole / 1e6, "each file compressed", None, 10
    )


def _versions(home):
    return sql(home.store_file, "SELECT count(*) FROM versions")[0][0]


def _processor_seconds(desk):
    return sum(psutil.Process(desk.tray.pid).cpu_times()[:4])  # git's too


def _memory(desk):
    return psutil.Process(desk.tray.pid).memory_info().rss / 2**20


def _timed_save(desk, path, text):
    """Return the seconds until the save is a version."""
    before, started = _versions(desk.home), time.monotonic()
    desk.repo.write({path: text})
    eventually(lambda: _versions(desk.home) > before, "the save is kept")
    return time.monotonic() - started


def _a_day_in_the_tray(folder, source):
    repo = _clone(source, folder)
    typist = _Typist(repo)
    with Screen() as screen:
        desk = Desk(screen, Home.at(folder / "home"), repo)
        text = (repo.path / typist.save()).read_text()
        repo.commit("Fill the file", {FILE: text})
        time.sleep(1.1)  # git reads again every file that is no older than its index
        repo.git("status")
        for _ in range(30):
            typist.save()
        desk.sit_down()
        desk.join_call()
        desk.await_snapshot("focus")
        desk.return_to_editor()
        desk.linger(65)  # so that what a snapshot and the first housekeeping load is not counted
        memory, waits, started, since = _memory(desk), [], _processor_seconds(desk), time.monotonic()
        for _ in range(TIMED_SAVES):
            waits.append(_timed_save(desk, FILE, text := typist.edited(text)))
            desk.linger(0.25)
        saved, quiet_since = _processor_seconds(desk), time.monotonic()
        desk.linger(QUIET_SECONDS)
        resting = (_processor_seconds(desk) - saved) / (time.monotonic() - quiet_since)
        a_save = (saved - started - resting * (quiet_since - since)) / TIMED_SAVES
        grown = _memory(desk)
    share = resting + a_save * SAVES_A_DAY / DAY_SECONDS
    yield Figure("Of one core, over eight hours", share * 100, "%", resting * 100, "with no saves", None, 1)
    yield Figure(
        "Slowest save to its version", max(waits), "s", statistics.median(waits), "the median", None, 2
    )
    yield Figure(
        f"Memory after {TIMED_SAVES} saves", grown, "MiB", memory, "before them", None, round(memory + 3, 1)
    )


@contextmanager
def _spied_tray(folder, repo):
    """Give a desk with nobody at it, and a function that returns the git commands since its last call."""
    spy, calls = folder / "bin/git", folder / "calls"
    spy.parent.mkdir()
    spy.write_text(f'#!/bin/sh\necho "$*" >>{calls}\nexec {shutil.which("git")} "$@"\n')
    spy.chmod(0o755)

    def commands():
        lines = calls.read_text().splitlines()
        calls.write_text("")
        return lines

    with Screen() as screen:
        desk = Desk(screen, Home.at(folder / "home"), repo)
        desk.configure()
        desk.command("watch")
        desk.start_tray(PATH=f"{spy.parent}:{os.environ['PATH']}")
        eventually(
            lambda: calls.exists() and "ls-files -z -t" in calls.read_text(), "the tray has had a look"
        )
        commands()
        yield desk, commands


def _in_a_huge_repository(folder):
    """An agent works, so there is no regular look, and every `git status` is a save's doing."""
    repo = Repo.new(folder / "shop")
    built = [f"out/{number // 100}/m{number}.py" for number in range(10_000)]
    sources = [f"src/{number // 100}/m{number}.py" for number in range(40_000)]
    repo.commit("Fill it", dict.fromkeys(built + sources, "x = 0\n"))
    with _spied_tray(folder, repo) as (desk, commands):
        waits = [_timed_save(desk, sources[0], "x = 1\n" * number) for number in range(1, 12)]
        full = sum(" status " in each and each.endswith(" --") for each in commands())
        yield Figure("Full `git status` for 11 saves in 50,000", full, "", 11, "saves", None, 0)
        yield Figure(
            "The slowest of the last ten",
            max(waits[1:]),
            "s",
            waits[0],
            "the first, of a clean file",
            None,
            2,
        )

        before, started = _versions(desk.home), _processor_seconds(desk)
        for second in range(LOG_SECONDS):
            for name in ("server.log", "progress.txt"):
                with (repo.path / "src/0" / name).open("a") as log:
                    log.write(f"step {second}\n")
            time.sleep(1)
        yield Figure(
            f"Versions of two logs in {LOG_SECONDS} s",
            _versions(desk.home) - before,
            "",
            2 * LOG_SECONDS,
            "writes",
            0.25,
        )

        time.sleep(25)
        commands()
        before, started = _versions(desk.home), _processor_seconds(desk)
        repo.write(dict.fromkeys([*built, *sources[1:100]], "x = 2\n"))
        time.sleep(60)
        spent, count = _processor_seconds(desk) - started, len(commands())
        kept = _versions(desk.home) - before
        yield Figure("Versions of a build of 10,000 files", kept, "", len(built), "files", 0.02)
        yield Figure("git processes in the next minute", count, "", len(built), "files", 0.01)
        yield Figure("Processor time in that minute", spent, "s", 60, "the minute", 0.1)
