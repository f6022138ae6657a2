"""kill -9 at a random moment of each kind of work, and what must hold afterwards."""

import io
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import closing, contextmanager, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from tests.stress import victim
from tests.support.disk import sql
from tests.support.hubs import hub_in, quiet_home
from tests.support.model_servers import ModelServer
from tests.support.old_journals import install_old_diffs, stored_diffs
from tests.support.repos import Repo
from wherewasi.cli.main import run
from wherewasi.engine import Engine
from wherewasi.store import journal, schema
from wherewasi.sync import machines
from wherewasi.system.home import HOME_VARIABLE, Home

_DUMPS = sorted(Path(__file__).parents[1].glob("core/store/released/format-*.sql"))[:-1]
_LINES = 300


@dataclass(frozen=True)
class Ended:
    status: int
    acknowledged: int
    mid_work: bool
    seconds: float


class Work:
    """`prepare` gives a round's commands. `check` is told how many were acknowledged, and ends the work."""

    def __init__(self, folder, stack):
        self.folder, self.repo = folder, Repo.new(folder / "shop")
        self.home = quiet_home(Home.at(folder / "home"))

    def arguments(self, *command, home=None):
        return ["--home", str((home or self.home).data_dir), "-C", str(self.repo.path), *map(str, command)]

    def do(self, *command, home=None):
        with _home_kept(), redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")) as output:
            status = run([*self.arguments(*command, home=home), "--json"])
            output.seek(0)
            answer = json.load(output)
        assert status == 0, answer
        return answer

    def texts(self, home=None):
        query = (
            "SELECT coalesce(hypothesis, body ->> 'text') FROM entries JOIN revisions r ON r.id = revision_id"
        )
        return Counter(text for (text,) in sql((home or self.home).store_file, query))

    def lines(self, stem, count=_LINES):
        texts = [f"{stem} line {number}" for number in range(count)]
        kinds = ("memory", "snapshot")
        rows = (json.dumps({"text": text, "kind": kinds[at % 2]}) for at, text in enumerate(texts))
        (file := self.folder / "lines.jsonl").write_text("\n".join(rows))
        return file, Counter(texts)


class Capture(Work):
    def prepare(self, number):
        self.repo.write({f"file{each}.py": f"round = {number}\n" * 200 for each in range(5)})
        self.before = self.texts() if number else Counter()
        self.notes = [f"round {number} note {each}" for each in range(4)]
        return [("capture", note) for note in self.notes]

    def check(self, acknowledged):
        allowed = [self.before + Counter(self.notes[: acknowledged + more]) for more in (0, 1)]
        assert self.texts() in allowed
        self.do("capture", after := f"after {self.notes[0]}")
        assert self.do("resume")["hypothesis"] == after


class Import(Work):
    """Plain lines and backups by turns."""

    def prepare(self, number):
        self.do("projects")
        self.before = self.texts()
        self.file, self.added = self.lines(f"round {number}")
        if number % 2:
            other = quiet_home(Home.at(self.folder / f"other{number}"))
            self.do("import", self.file, home=other)
            self.file = self.do("backup", other.data_dir.with_suffix(".db"), home=other)["file"]
        return [("import", self.file)]

    def check(self, acknowledged):
        whole = self.before + self.added
        assert self.texts() in ([whole] if acknowledged else [whole, self.before])
        self.do("import", self.file)
        assert self.texts() == whole


class Reembedding(Work):
    def __init__(self, folder, stack):
        super().__init__(folder, stack)
        self.server = stack.enter_context(ModelServer())
        file, self.whole = self.lines("kept")
        self.do("import", file)

    def prepare(self, number):
        self.server.dimensions = 32 + number
        model = f'provider = "ollama"\nmodel = "tiny{number}"\nurl = "{self.server.url}"'
        self.home.config_file.write_text(f'credentials = "file"\n[embeddings]\n{model}\n')
        return [("reindex", "--rebuild") if number % 2 else ("reindex",)]

    def check(self, acknowledged):
        assert self.texts() == self.whole
        assert not (self.do("reindex")["embedded"] and acknowledged)
        each = "SELECT count(*), count(DISTINCT passage_id), min(length(vector)), max(length(vector))"
        [(passages,)] = sql(self.home.store_file, "SELECT count(*) FROM search_passages")
        assert passages >= _LINES
        expected = (passages, passages, self.server.dimensions, self.server.dimensions)
        assert sql(self.home.store_file, f"{each} FROM vectors") == [expected]


class Migration(Work):
    def prepare(self, number):
        self.home = quiet_home(Home.at(self.folder / f"home{number}"))
        with closing(sqlite3.connect(self.home.store_file)) as connection:
            connection.executescript(_DUMPS[number % len(_DUMPS)].read_text())
        self.before = _revisions(self.home.store_file)
        return [("projects",)]

    def check(self, acknowledged):
        assert _revisions(self.home.store_file) == self.before
        assert [each["name"] for each in self.do("projects")["projects"]] == ["shop"]
        assert sql(self.home.store_file, "SELECT * FROM alembic_version") == [(schema.VERSION,)]
        [backup] = self.home.data_dir.glob("journal.format-*.db")
        assert _revisions(backup) == _revisions(self.home.store_file) == self.before


class Splitting(Work):
    """An older journal's whole diffs, enough for several batches."""

    def prepare(self, number):
        self.home = quiet_home(Home.at(self.folder / f"home{number}"))
        self.diffs = install_old_diffs(self.home, count=1_200, lines=30)
        return [("projects",)]

    def check(self, acknowledged):
        assert stored_diffs(self.home) == self.diffs
        if not acknowledged:
            self.do("reindex")
        assert sql(self.home.store_file, "SELECT count(*) FROM blobs") == [(0,)]
        assert stored_diffs(self.home) == self.diffs


class Sync(Work):
    """Each round has entries to push and entries to pull."""

    def __init__(self, folder, stack):
        super().__init__(folder, stack)
        hub = stack.enter_context(hub_in(folder))
        first = hub.person("laptop")
        self.home, self.other = first.home, hub.person("desk", code=machines.link_code(first).code).home
        self.whole = Counter()

    def prepare(self, number):
        for home in (self.home, self.other):
            file, added = self.lines(f"{home.data_dir.name} {number}", 100)
            self.do("import", file, home=home)
            self.whole += added
        self.do("sync", home=self.other)
        self.before = self.texts()
        return [("sync",)]

    def check(self, acknowledged):
        assert self.before <= self.texts() <= self.whole
        if not acknowledged:
            self.do("sync")
        self.do("sync", home=self.other)
        assert self.texts() == self.texts(self.other) == self.whole


WORKS = (Capture, Import, Reembedding, Migration, Splitting, Sync)


@contextmanager
def executioner():
    """Gives a function that runs commands in a new process, and kills it after a delay."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        tempfile.TemporaryFile("a+") as errors,
        subprocess.Popen([sys.executable, victim.__file__], stderr=errors, **pipes) as server,
    ):

        def execute(commands, delay):
            errors.truncate(0)
            print(json.dumps({"commands": commands, "delay": delay}), file=server.stdin, flush=True)
            answer = server.stdout.readline()
            errors.seek(0)
            assert answer, errors.read()
            ended = Ended(**json.loads(answer))
            assert ended.status in (0, -signal.SIGKILL), errors.read()
            return ended

        yield execute


def kill_repeatedly(work, execute, chance, kills, kinds=2):
    """Until that many have fallen between a command's start and its answer. Gives the number that came late.

    Rounds are of `kinds` that take turns. Each kind is first timed, with its imports, and again without.
    """
    spans = [_round(work, execute, number, None).seconds for number in range(2 * kinds)][kinds:]
    landed = late = 0
    while landed < kills:
        number = 2 * kinds + landed + late
        ended = _round(work, execute, number, chance.uniform(0, spans[number % kinds]))
        landed, late = landed + ended.mid_work, late + (not ended.mid_work)
        if not ended.mid_work:
            spans[number % kinds] = ended.seconds * 0.9
    return late


def _round(work, execute, number, delay):
    ended = execute([work.arguments(*each) for each in work.prepare(number)], delay)
    _check_copy(work.home)
    work.check(ended.acknowledged)
    return ended


def _check_copy(home):
    """A copy with its log, so that the next run meets the journal as the kill left it."""
    with tempfile.TemporaryDirectory() as folder:
        for part in home.data_dir.glob(f"{home.store_file.name}*"):
            shutil.copy(part, folder)
        copy = Path(folder, home.store_file.name)
        assert sql(copy, "PRAGMA integrity_check") == [("ok",)]
        with Engine(home, store_file=copy) as engine:
            assert engine.store.check() is None
            before = _caches(copy)
            with engine.store.writing() as connection:
                journal.rebuild_caches(connection)
        assert _caches(copy) == before


def _caches(file):
    return [set(sql(file, f"SELECT * FROM {each}")) for each in ("entries", "branch_tallies WHERE snapshots")]


def _revisions(file):
    return sql(file, "SELECT id, entry_id, body FROM revisions ORDER BY id")


@contextmanager
def _home_kept():
    """`--home` sets the variable for the rest of the process."""
    before = os.environ.get(HOME_VARIABLE, "")
    try:
        yield
    finally:
        os.environ[HOME_VARIABLE] = before
