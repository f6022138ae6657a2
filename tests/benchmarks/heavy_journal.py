"""A home after three years of heavy use, made from a real repository's commits."""

import re
import subprocess
import time
from itertools import cycle, islice

from msgspec.structs import replace

from tests.benchmarks.drafts import telling_commits
from tests.support.journals import NO_MODEL
from tests.support.repos import Repo
from wherewasi.capture.take_snapshot import capture
from wherewasi.engine import Engine
from wherewasi.model.ids import new_id
from wherewasi.model.notes import read_note
from wherewasi.model.snapshots import DIFF_BLOB, FOCUS
from wherewasi.model.text import DAY, MINUTE
from wherewasi.projects.from_folder import locate
from wherewasi.projects.watch import watch
from wherewasi.search import reindex
from wherewasi.store import snapshots
from wherewasi.system.home import Home

SNAPSHOTS, REPOSITORIES, BRANCHES = 100_000, 200, 2_000
_YEARS_SECONDS = 3 * 365 * DAY
_REAL_DIFFS = 200
_SNAPSHOTS_FOR_A_NOTE = 10
_FIRST_ADDED_LINE = re.compile(r"^\+(?!\+\+).*", re.M)


def make_home(folder):
    (home := Home.at(folder)).data_dir.mkdir()
    home.config_file.write_text(NO_MODEL)
    return home


def fill(home, repo, folder):
    """Give `repo` all the branches, each with a commit and its share of the snapshots."""
    with Engine(make_home(folder / "scratch")) as scratch:
        works = cycle(list(_real_works(scratch, repo)))
    with Engine(home) as engine:
        watch(engine, repo.path)
        places = [(_place(engine, repo, name), tip, at) for name, tip, at in _make_branches(repo)]
        for number in range(1, REPOSITORIES):
            other = Repo.new(folder / f"code/other{number}")
            watch(engine, other.path)
            places.append((_place(engine, other), other.git("rev-parse", "HEAD"), places[number][2]))
        for number, (place, tip, at) in enumerate(places):
            count = len(range(number, SNAPSHOTS, len(places)))
            _add_snapshots(engine, place, tip, at, count, *next(works))
        reindex.split_and_index(engine)


def _place(engine, repo, branch=None):
    return locate(engine, repo.path, branch).place


def _real_works(engine, repo):
    """Yield real commits as uncommitted work: a snapshot with the subject as its note, and its diff."""
    start = repo.git("branch", "--show-current")
    for commit, *_ in list(islice(telling_commits(repo), _REAL_DIFFS)):
        subject = repo.git("show", "--no-patch", "--format=%s", commit)
        repo.git("switch", "--quiet", "--force", "--detach", commit)
        repo.git("reset", "--quiet", "HEAD~")
        captured = capture(engine, repo.path, read_note(subject))
        yield captured.snapshot, repo.git("diff") + "\n"
        repo.git("clean", "--quiet", "--force", "-d")
    repo.git("switch", "--quiet", "--force", start)


def _make_branches(repo):
    """Return each one's name, tip and time. `git commit` would take minutes, and date them all today."""
    base, email = repo.git("rev-parse", "HEAD"), "bench@example.invalid"
    repo.git("config", "user.email", email)
    now = time.time()
    times = {f"work-{it}": int(now - _YEARS_SECONDS * (1 - it / BRANCHES)) for it in range(BRANCHES)}
    script = "".join(
        f"commit refs/heads/{name}\ncommitter bench <{email}> {at} +0000\ndata <<END\nFinish {name}\nEND\n"
        f"from {base}\nM 644 inline {name}.txt\ndata <<END\n{name}\nEND\n"
        for name, at in times.items()
    )
    subprocess.run(["git", "fast-import", "--quiet"], cwd=repo.path, input=script, text=True, check=True)
    tips = repo.git("rev-parse", *times).split()
    for (name, at), tip in zip(times.items(), tips, strict=True):
        who = f"bench <{email}> {at} +0000"
        (repo.path / ".git/logs/refs/heads" / name).write_text(
            f"{'0' * len(base)} {base} {who}\tbranch: Created from HEAD\n"
            f"{base} {tip} {who}\tcommit: Finish {name}\n"
        )
    repo.git("pack-refs", "--all")
    return zip(times, tips, times.values(), strict=True)


def _add_snapshots(engine, place, tip, started_at, count, template, diff):
    """Each differs from the last by one line."""
    with engine.store.writing() as connection:
        for number in range(count):
            at = started_at + number * MINUTE
            note = replace(template.note, at=at) if number % _SNAPSHOTS_FOR_A_NOTE == 0 else None
            snapshot = replace(
                template,
                id=new_id(at),
                at=at,
                position=None,
                trigger=FOCUS,
                note=note,
                commit=tip,
                own_commit=tip,
                project_id=place.checkout.project.id,
                checkout_id=place.checkout.id,
                worktree=str(place.checkout.path),
                branch_id=place.branch.id,
                branch=place.branch.name,
            )
            edited = _FIRST_ADDED_LINE.sub(rf"\g<0> // try {number}", diff, count=1)
            snapshots.save(connection, snapshot, at, {DIFF_BLOB: edited})
