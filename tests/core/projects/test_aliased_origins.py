"""Clones that reach one repository by different SSH names are one project, with all that each had."""

import shutil
from contextlib import contextmanager

import pytest

from wherewasi.store import projects

PLAIN = "https://github.com/acme/shop.git"
ALIASED = "git@work:acme/shop.git"


@pytest.fixture
def clone(repo, tmp_path, ssh):
    ssh.configure("Host work\n  HostName github.com\n")

    def make(name, origin):
        made = repo.clone(tmp_path / name)
        made.git("remote", "set-url", "origin", origin)
        made.git("switch", "--quiet", "-c", name)
        return made

    return make


@contextmanager
def aliases_unknown():
    """Store addresses as they are written, as earlier releases did."""
    with pytest.MonkeyPatch.context() as patch:
        for module in ("git.repository", "projects.aliased_origins"):
            patch.setattr(f"wherewasi.{module}.usual_address", lambda address: address)
        yield


def origins(me):
    with me.engine.store.reading() as connection:
        return sorted(projects.origins(connection, each.id) for each in projects.every(connection))


def test_a_new_clone_by_an_alias_joins_the_project(me, clone):
    assert me.project(clone("one", PLAIN)) == me.project(clone("two", ALIASED))


@pytest.mark.parametrize("origin", [ALIASED, "ssh://git@ssh.github.com:443/acme/shop.git"])
@pytest.mark.parametrize("first", ["plain", "aliased"])
def test_projects_stored_apart_are_joined_from_either_side(me, clone, origin, first):
    clones = {name: clone(name, origin) for name in ("aliased", "sibling")} | {"plain": clone("plain", PLAIN)}
    with aliases_unknown():
        for name, each in clones.items():
            me.capture(each, f"in {name}")
    assert len(origins(me)) == 2
    assert me.note(clones[first]) == f"in {first}"
    assert origins(me) == [["github.com/acme/shop"]]
    assert [me.note(each) for each in clones.values()] == [f"in {name}" for name in clones]


def test_a_deleted_clones_project_is_found_by_a_new_clone(me, clone):
    with aliases_unknown():
        before = me.project(old := clone("old", ALIASED))
    shutil.rmtree(old.path)
    assert me.project(clone("new", PLAIN)) == before


def test_a_while_without_ssh_splits_nothing(me, clone):
    plain, aliased = clone("plain", PLAIN), clone("aliased", ALIASED)
    project = me.project(plain)
    me.capture(aliased, "stale cache")
    with aliases_unknown():
        assert (me.project(aliased), me.note(aliased)) == (project, "stale cache")
    assert (me.project(aliased), origins(me)) == (project, [["github.com/acme/shop"]])


def test_a_fork_or_a_namesake_elsewhere_stays_apart(me, clone):
    with aliases_unknown():
        me.project(fork := clone("fork", ALIASED))
        me.project(clone("elsewhere", "git@gitlab.com:acme/shop.git"))
    fork.git("remote", "rename", "origin", "upstream")
    fork.git("remote", "add", "origin", "git@work:ada/shop.git")
    assert me.project(fork) != me.project(clone("plain", PLAIN))
    assert origins(me) == [["github.com/acme/shop"], ["github.com/ada/shop"], ["gitlab.com/acme/shop"]]
