"""What a person waits for: a first search over a backlog, a capture during an import, and a model's start."""

import json
import random
import subprocess
from functools import partial

from tests.benchmarks.figures import Figure, median_milliseconds
from tests.benchmarks.search import library_text, longest_wait, timed
from tests.support.commands import PROGRAM
from tests.support.journals import NO_MODEL, Journal
from tests.support.repos import Repo
from wherewasi.capture.take_snapshot import capture
from wherewasi.engine import Engine
from wherewasi.model.entries import PERSONAL_SPACE, PUT, Revision
from wherewasi.model.ids import new_id
from wherewasi.model.notes import read_note
from wherewasi.model.patches import new_file_patch
from wherewasi.model.snapshots import COMMIT, DIFF_BLOB, SNAPSHOT, ChangedFile, Snapshot
from wherewasi.search.reindex import reindex, worker_lock
from wherewasi.store import blobs, bulk_import
from wherewasi.system.home import HOME_VARIABLE, Home

UNINDEXED = 20_000
FILES_IN_A_DIFF = 12
IMPORTED = 50_000


def measure(folder):
    chance, (code, prose) = random.Random(0), library_text()
    repo = Repo.new(folder / "shop")
    yield from _model(folder, repo, chance.sample(prose, 40))
    yield _first_search(folder, repo, chance, code, prose)
    yield _import(folder, repo, chance, prose)


def _run(home, repo, *arguments):
    command = ["env", f"{HOME_VARIABLE}={home}", PROGRAM, "-C", repo.path, *arguments]
    return subprocess.run(command, capture_output=True, check=True, text=True).stdout


def _model(folder, repo, texts):
    for name, settings in ("model", ""), ("no model", NO_MODEL):
        with Engine(Home.at(folder / name)) as engine:
            Journal(engine, repo).configure(settings).remember_apart(*texts)
            capture(engine, repo.path, read_note("the socket is never closed"))
            reindex(engine)
    for command in ("search", "open a file"), ("briefing",):
        runs = (partial(_run, folder / name, repo, *command) for name in ("model", "no model"))
        ours, floor = median_milliseconds(15, *runs)
        yield Figure(f"`{command[0]}` with a model, a new process", ours, "ms", floor, "with none", 1.35)


def _first_search(folder, repo, chance, code, prose):
    # While the lock is held no worker runs, so none outlives the benchmark.
    with Engine(Home.at(folder / "backlog")) as engine, worker_lock(engine):
        place, packed, texts = Journal(engine, repo).place, [], {}
        for age in range(UNINDEXED, 0, -1):
            at, files = engine.now() - 900 * age, dict(chance.sample(code, FILES_IN_A_DIFF))
            diff = "".join(new_file_patch(path, "\n".join(lines), "100644") for path, lines in files.items())
            digest, texts[digest] = blobs.pack(diff)
            changed = tuple(ChangedFile(path, "added", len(lines)) for path, lines in files.items())
            entry_id, project_id, subject = new_id(at), place.checkout.project.id, chance.choice(prose)
            body = Snapshot(
                entry_id, at, project_id, COMMIT, place.branch.id, "main", files=changed, subject=subject
            ).body()
            revision = Revision(
                entry_id,
                entry_id,
                PERSONAL_SPACE,
                1,
                PUT,
                SNAPSHOT,
                project_id,
                at,
                "",
                body,
                {DIFF_BLOB: digest},
            )
            packed.append(bulk_import.pack(revision))
        with engine.store.writing() as connection:
            bulk_import.merge(connection, packed, texts)
        first = timed(_run, folder / "backlog", repo, "search", "--", subject)
        reply = json.loads(_run(folder / "backlog", repo, "search", f"find {subject}", "--json"))
        assert entry_id in [each["id"] for each in reply["results"]]
        assert reply["notices"]
    [floor] = median_milliseconds(5, partial(_run, folder / "model", repo, "search", "--", subject))
    return Figure(
        f"First search, {UNINDEXED:,} unindexed snapshots", first, "ms", floor, "40 indexed notes", 3
    )


def _import(folder, repo, chance, prose):
    lines = (json.dumps({"text": " ".join(chance.sample(prose, 2))}) + "\n" for _ in range(IMPORTED))
    (file := folder / "lines.jsonl").write_text("".join(lines))
    with Engine(Home.at(folder / "import")) as engine, worker_lock(engine):
        journal = Journal(engine, repo).configure(NO_MODEL)
        [floor] = median_milliseconds(20, partial(journal.remember, "meanwhile"))
        waited = longest_wait(journal, partial(_run, folder / "import", repo, "import", file))
    name = f"Slowest save while importing {IMPORTED:,} lines"
    return Figure(name, waited, "ms", floor, "a save alone", None, 1000)
