"""How long a search takes in a large journal, whose words come from Python's own library."""

import random
import subprocess
import sysconfig
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import numpy as np

from tests.benchmarks.figures import Figure
from tests.support.commands import PROGRAM
from tests.support.journals import Journal
from tests.support.repos import Repo
from wherewasi.engine import Engine
from wherewasi.entries.forget import forget
from wherewasi.model.entries import PERSONAL_SPACE, PUT, Revision
from wherewasi.model.ids import new_id
from wherewasi.model.memories import MEMORY, Memory, checked
from wherewasi.model.patches import new_file_patch
from wherewasi.model.snapshots import DIFF_BLOB, FOCUS, SNAPSHOT, ChangedFile, Note, Snapshot
from wherewasi.search import keyword_index
from wherewasi.search.indexes import semantic_index_of
from wherewasi.search.semantic import pack_vector
from wherewasi.store import blobs, bulk_import, vectors
from wherewasi.system.home import HOME_VARIABLE, Home

QUERIES = 300
LOT = 20_000
DIFF_LINES = 20


def measure(folder, entries, most_milliseconds):
    chance, (code, prose) = random.Random(0), library_text()
    with Engine(Home.at(folder / "home")) as engine:
        journal = Journal(engine, Repo.new(folder / "shop"))
        _fill(journal, entries, chance, code, prose)
        keyword_index.catch_up(engine.store)
        model = semantic_index_of(engine).model(download=True, patient=True)
        matrix = _fill_vectors(engine.store, model.embed(chance.sample(prose, 500)))
        questions = chance.sample(prose, QUERIES)
        assert journal.search("warm up").by_meaning
        ours, scans = np.array(
            [
                (timed(journal.search, text), timed(lambda it: matrix @ model.embed([it])[0], text))
                for text in questions
            ]
        ).T
        name, baseline = f"Search, {entries:,} entries", "embedding it and a float32 scan"
        yield Figure(f"{name}, p50", np.median(ours), "ms", np.median(scans), baseline)
        slow = np.percentile(ours, 95)
        yield Figure(f"{name}, p95", slow, "ms", np.percentile(scans, 95), baseline, None, most_milliseconds)
        cold = [_cold(journal, folder / home, questions[0]) for home in ("home", "empty")]
        yield Figure("The same, as a new process", cold[0], "ms", cold[1], "an empty journal")
        yield from forgetting(journal)


def forgetting(journal):
    engine, doomed = journal.engine, journal.remember_apart("soon gone", "gone next")
    keyword_index.catch_up(engine.store)
    erasing = timed(forget, engine, doomed[0])
    waited = longest_wait(journal, lambda: forget(engine, doomed[1]))
    rewriting, baseline = timed(engine.store.rewrite), f"rewriting its {engine.store.size() >> 20} MiB"
    yield Figure("Forgetting one of them", erasing, "ms", rewriting, baseline, 0.6)
    yield Figure("The slowest save meanwhile", waited, "ms", rewriting, baseline, 0.3)


def longest_wait(journal, action):
    """Return the milliseconds that the slowest of the saves took which were made while an action ran."""
    with ThreadPoolExecutor(1) as pool:
        running, waits = pool.submit(action), []
        while not wait([running], 0.05).done:
            waits.append(timed(journal.remember, "meanwhile"))
        running.result()
    return max(waits)


def timed(action, *arguments, **options):
    started = time.perf_counter()
    action(*arguments, **options)
    return (time.perf_counter() - started) * 1000


def _cold(journal, home, text):
    command = ["env", f"{HOME_VARIABLE}={home}", PROGRAM, "-C", journal.repo.path, "search", "--", text]
    return np.median([timed(subprocess.run, command, capture_output=True, check=True) for _ in range(5)])


def library_text():
    """Runs of code with their paths, and lines that read as sentences."""
    root, code, prose = Path(sysconfig.get_path("stdlib")), [], set()
    for file in sorted(root.rglob("*.py")):
        if not {"site-packages", "test", "tests", "encodings"} & set(file.relative_to(root).parts):
            lines = [line[:200] for line in file.read_text(errors="replace").split("\n") if line.strip()]
            path = file.relative_to(root).as_posix()
            code += [(path, lines[start : start + DIFF_LINES]) for start in range(0, len(lines), DIFF_LINES)]
            prose |= {
                text for line in lines if sum(map(str.isalpha, (text := line.strip(' #"')).split())) >= 6
            }
    return code, sorted(prose)


def _fill(journal, count, chance, code, prose):
    """All in one project, the hard case: half memories, and half snapshots of which a third have a note."""
    place, store = journal.place, journal.engine.store
    project_id, at = place.checkout.project.id, journal.engine.now() - count * 900
    for start in range(0, count, LOT):
        packed, texts = [], {}
        for number in range(start, min(start + LOT, count)):
            at += chance.expovariate(1 / 800)
            entry_id, hashes = new_id(abs(at)), {}
            if number % 2:
                kind, body = MEMORY, checked(Memory(" ".join(chance.sample(prose, 3)))).body()
            else:
                path, lines = chance.choice(code)
                digest, texts[digest] = blobs.pack(new_file_patch(path, "\n".join(lines), "100644"))
                hashes, kind = {DIFF_BLOB: digest}, SNAPSHOT
                note = None if number % 3 else Note(chance.choice(prose), None, at)
                files = (ChangedFile(path, "added", len(lines)),)
                body = Snapshot(
                    entry_id,
                    at,
                    project_id,
                    FOCUS,
                    place.branch.id,
                    "main",
                    files=files,
                    draft=f"Editing {path}",
                    note=note,
                ).body()
            revision = Revision(
                entry_id, entry_id, PERSONAL_SPACE, 1, PUT, kind, project_id, at, "", body, hashes
            )
            packed.append(bulk_import.pack(revision))
        with store.writing() as connection:
            bulk_import.merge(connection, packed, texts)


def _fill_vectors(store, real):
    """Real vectors, jittered: embedding all would take hours, and a scan's time is the same."""
    chance, lots = np.random.default_rng(0), []
    while True:
        with store.writing() as connection:
            if not (waiting := vectors.waiting(connection, LOT)):
                return np.concatenate(lots)
            lot = chance.choice(real, len(waiting)) + chance.normal(0, 0.02, (len(waiting), real.shape[1]))
            lots.append((lot / np.linalg.norm(lot, axis=1, keepdims=True)).astype(np.float32))
            vectors.save(
                connection, [(each, *pack_vector(row)) for each, row in zip(waiting, lots[-1], strict=True)]
            )
