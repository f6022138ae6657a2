"""Lockfiles and imports, spoilt a little, are read or refused with a cause."""

import json
import tempfile
import tomllib
from contextlib import suppress
from pathlib import Path

import yaml
from hypothesis import given
from hypothesis import strategies as st

from tests.core.lockfiles.test_manifests import MANIFESTS
from tests.core.lockfiles.test_reading import SAMPLES, files
from tests.stress.mangling import VALUES, mangled_json, mangled_text, seeded
from tests.support.commands import Cli
from tests.support.disk import sql
from tests.support.hubs import quiet_home
from wherewasi.engine import Engine
from wherewasi.lockfiles.compare import UnreadableError, compare
from wherewasi.model.errors import InvalidError
from wherewasi.system.home import Home
from wherewasi.transfer.export import export_file
from wherewasi.transfer.import_file import import_path

EXPORT = (Path(__file__).parents[1] / "core/transfer/released/format-1.jsonl").read_text()
PLAIN = [
    {"text": "Deploys freeze", "at": "2025-03-14", "tags": ["ops"], "importance": 0.5, "more": {"a": [1]}},
    {
        "text": "stale cache",
        "kind": "snapshot",
        "branch": "main",
        "next": "log it",
        "ref": 7,
        "author": "Ada",
    },
]


def _as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {_as_toml(each)}" for key, each in value.items()) + "}"
    return f"[{', '.join(map(_as_toml, value))}]" if isinstance(value, list) else json.dumps(value)


def _spoilt_lockfile(name):
    text = (SAMPLES | MANIFESTS)[name].replace("APP", "1.0").replace("UTIL", "2.0")
    if name.endswith((".json", "Pipfile.lock", "composer.lock")):
        reshaped = mangled_json(json.loads(text)).map(json.dumps)
    elif name.endswith(".yaml") or name.startswith("berry"):
        reshaped = mangled_json([*yaml.safe_load_all(text)][-1]).map(yaml.safe_dump)
    elif name.endswith((".toml", ".lock")) and name not in ("yarn.lock", "bun.lock", "Gemfile.lock"):
        reshaped = mangled_json(tomllib.loads(text)).map(
            lambda lock: "\n".join(f"{json.dumps(key)} = {_as_toml(each)}" for key, each in lock.items())
        )
    else:
        reshaped = st.nothing()
    return st.tuples(st.just(name), st.just(text), reshaped | mangled_text(text))


def _saved(text):
    return text.encode(errors="surrogatepass")


@seeded(300)
@given(st.one_of(*map(_spoilt_lockfile, SAMPLES | MANIFESTS)))
def test_a_spoilt_lockfile_gives_changes_that_can_be_shown_or_a_cause(case):
    name, good, spoilt = case
    with suppress(UnreadableError):
        for change in compare(name, files(name, good), files(name, spoilt, _saved)):
            assert change.text.encode()
        assert compare(name, files(name, spoilt, _saved), files(name, spoilt, _saved)) == []


def _spoilt_lines(records):
    def as_lines(records):
        return "".join(f"{json.dumps(each)}\n" for each in records)

    return mangled_json(records).map(as_lines) | mangled_text(as_lines(records))


def test_a_spoilt_import_adds_nothing_or_what_can_be_shown_and_exported(repo, tmp_path, capsys):
    cli = Cli(capsys)
    with Engine(quiet_home(Home.at(tmp_path / "empty"))) as engine:
        engine.store.copy_to(empty := tmp_path / "empty.db")

    @seeded(40)
    @given(
        _spoilt_lines([*map(json.loads, EXPORT.splitlines())]) | _spoilt_lines(PLAIN) | VALUES.map(json.dumps)
    )
    def check(text):
        with tempfile.TemporaryDirectory(dir=tmp_path) as folder:
            home, given_file = quiet_home(Home.at(Path(folder, "home"))), Path(folder, "given.jsonl")
            home.store_file.write_bytes(empty.read_bytes())
            given_file.write_bytes(_saved(text))
            with Engine(home) as engine:
                try:
                    import_path(engine, repo.path, given_file)
                except InvalidError as error:
                    assert "given.jsonl" in error.message  # noqa: PT017
                    assert sql(home.store_file, "SELECT * FROM revisions") == []
                    return
                export_file(engine, again := Path(folder, "again.jsonl"))
                assert import_path(engine, repo.path, again).count == 0
            for (entry_id,) in sql(
                home.store_file, "SELECT DISTINCT entry_id FROM revisions WHERE action = 'put'"
            ):
                cli.text(repo, "--home", home.data_dir, "show", entry_id)
            cli.text(repo, "--home", home.data_dir, "search", "freeze", "--all")

    check()
