"""A changed lockfile or manifest reaches the card, whether its format is read or not."""

import json

import pytest

from tests.support.teams import Team
from wherewasi.card.concerns import is_routine


def manifest(wanted, script="jest"):
    return {"package.json": json.dumps({"scripts": {"test": script}, "dependencies": {"app": wanted}})}


def lockfile(version):
    return {"yarn.lock": f'app@^{version}:\n  version "{version}"\n'}


@pytest.mark.parametrize("path", ["Podfile.lock", "api/build.sbt"])
def test_a_file_that_is_not_read_keeps_the_band_from_rich(me, tmp_path, path):
    team = Team.start(me, tmp_path, {path: "rack 2\n"})
    team.leave().they_commit("Bump", {path: "rack 3\n"})
    card = team.card()
    assert card.moved.unchecked == (
        f"{path} changed on origin/main, but wherewasi cannot read that kind of file.",
    )
    assert card.coverage.band == "sparse"


def test_a_manifest_is_news_by_its_dependencies_and_only_once(me, tmp_path):
    team = Team.start(me, tmp_path, manifest("^1.0") | lockfile("1.0"))
    team.leave().they_commit("Another runner", manifest("^1.0", "vitest"))
    assert (team.changes(), team.card().coverage.band) == ([], "rich")
    team.they_commit("Bump", manifest("^2.0"))
    assert (team.changes(), team.card().coverage.band) == (["app ^1.0 → ^2.0"], "gap")
    team.they_commit("Lock", lockfile("2.0"))
    assert team.changes() == ["app 1.0 → 2.0"]


def test_a_lockfile_beside_one_that_stays_is_one_line_and_what_really_changed(me, tmp_path):
    team = Team.start(me, tmp_path, {"requirements/base.txt": "app==1\nlib==2\n"})
    locked = "".join(f'[[package]]\nname = "{name}"\nversion = "1"\n' for name in ("app", "lib"))
    team.leave().they_commit("Use Poetry", {"poetry.lock": locked})
    assert team.changes() == ["Dependencies are now also listed in poetry.lock", "lib 2 → 1"]


def test_a_lockfile_is_routine_and_a_manifest_is_not():
    paths = ["Gemfile.lock", "uv.lock", "Gemfile", "pyproject.toml"]
    assert [each for each in paths if is_routine(each)] == ["Gemfile.lock", "uv.lock"]
