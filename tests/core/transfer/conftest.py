import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

from tests.support.brains import Brain
from tests.support.disk import sql
from tests.support.repos import Repo
from tests.support.users import User
from wherewasi.engine import Engine
from wherewasi.entries.read import list_projects
from wherewasi.model.entries import Revision
from wherewasi.model.ids import new_id
from wherewasi.model.memories import MEMORY, Memory
from wherewasi.store import erasure, journal
from wherewasi.system.home import Home
from wherewasi.transfer.export import export_file
from wherewasi.transfer.import_file import import_from, import_path
from wherewasi.transfer.import_result import Imported
from wherewasi.transfer.json_lines import open_source


@dataclass(frozen=True)
class Mover(User):
    """A user who also moves entries in and out."""

    scratch: Path

    def export(self, only: Repo | None = None) -> bytes:
        export_file(self.engine, self.scratch / "out.jsonl", only and only.path, force=True)
        return (self.scratch / "out.jsonl").read_bytes()

    def take(self, content: bytes | list[dict], repo: Repo | None = None) -> Imported:
        if isinstance(content, list):
            content = "".join(json.dumps(line) + "\n" for line in content).encode()
        (self.scratch / "in.jsonl").write_bytes(content)
        with open_source(self.scratch / "in.jsonl") as source:
            return import_from(self.engine, repo.path if repo else self.scratch, source)

    def move_in(self, path: Path) -> Imported:
        return import_path(self.engine, self.scratch, path)

    def put(self, kind: str, body: dict, repo: Repo | None, entry_id: str = "", **more: Any) -> str:
        now, project_id = self.engine.now(), repo and self.project(repo)
        fields = {"kind": kind, "project_id": project_id, "at": now, "body": body, "now": now} | more
        with self.engine.store.writing() as connection:
            return journal.put(connection, entry_id or new_id(now), **fields).entry_id

    def remember(self, repo: Repo | None, text: str, entry_id: str = "", **labels: Any) -> str:
        return self.put(MEMORY, Memory(text, **labels).body(), repo, entry_id)

    def forget(self, entry_id: str) -> None:
        with self.engine.store.writing() as connection:
            journal.forget(connection, entry_id, self.engine.now())
        erasure.finish(self.engine.store)

    def rows(self, statement: str) -> list[tuple]:
        return sql(self.engine.store.path, statement)

    def entries(self) -> list[Revision]:
        """In the order of their ids."""
        ids = self.rows("SELECT id FROM entries ORDER BY id")
        with self.engine.store.reading() as connection:
            return [journal.current(connection, entry_id) for (entry_id,) in ids]

    def by_time(self) -> list[Revision]:
        return sorted(self.entries(), key=lambda each: each.body.get("position") or each.at)

    def counts(self) -> list[tuple[str, dict[str, int]]]:
        """Each project's name, with the snapshots on each of its branches."""
        found = [
            (each.project.name, {branch.name: branch.snapshot_count for branch in each.branches})
            for each in list_projects(self.engine)
        ]
        return sorted(found, key=lambda each: (each[0], sorted(each[1].items())))

    def caches_are_true(self) -> bool:
        queries = (
            "SELECT * FROM entries ORDER BY id",
            "SELECT * FROM branch_tallies WHERE snapshots ORDER BY 1",
        )
        before = list(map(self.rows, queries))
        with self.engine.store.writing() as connection:
            journal.rebuild_caches(connection)
        return before == list(map(self.rows, queries))


@pytest.fixture
def me(engine: Engine, tmp_path: Path) -> Mover:
    return Mover(engine, tmp_path)


@pytest.fixture
def new_home(tmp_path: Path, clock: Callable[[], float]) -> Iterator[Callable[[str], Mover]]:
    with ExitStack() as stack:
        yield lambda name: Mover(stack.enter_context(Engine(Home.at(tmp_path / name), clock)), tmp_path)


@pytest.fixture
def other(new_home: Callable[[str], Mover]) -> Mover:
    return new_home("other home")


@pytest.fixture
def brain(tmp_path: Path) -> Brain:
    return Brain.new(tmp_path / "br8n #1" / "brain.db")
