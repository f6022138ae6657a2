"""Files with a content filter are listed as the user's own `git status` lists them, and no filter is run."""

import hashlib
import os
import shutil
import time

import pytest

from tests.support.disk import tree
from wherewasi.git import lfs
from wherewasi.git.repository import Repository
from wherewasi.git.status import list_worktree
from wherewasi.model import limits

ART, SETTINGS = "art/a logo é.psd", "deploy/prod.yaml"
PIXELS, REGION = b"\0\1pixels" * 500, "region: north\n"


def saved(repo, path, content):
    """Write a file, with a time that git can tell from the one in its index."""
    repo.write({path: content})
    later = time.time() + 5
    os.utime(repo.path / path, (later, later))


def listed(repo):
    return {each.path: each.is_unverified for each in list_worktree(Repository.at(repo.path))}


@pytest.fixture
def with_lfs(repo):
    if not shutil.which("git-lfs"):
        pytest.skip("git-lfs is not installed")
    repo.git("lfs", "install", "--local", "--skip-repo")
    repo.commit("Art", {".gitattributes": "*.psd filter=lfs -text\n", ART: PIXELS})
    assert hashlib.sha256(PIXELS).hexdigest() in repo.git("show", f"HEAD:{ART}")
    return repo


@pytest.fixture
def with_vault(repo, tmp_path):
    repo.git("config", "filter.vault.clean", f"touch '{tmp_path}/ran'; tr a-z n-za-m")
    repo.write({SETTINGS: REGION})
    repo.commit("Settings", {".gitattributes": "deploy/** filter=vault\n", "tax.py": "rate = 1\n"})
    (tmp_path / "ran").unlink()
    yield repo
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("content", [PIXELS, PIXELS[::-1], PIXELS * 2, b""], ids=len)
@pytest.mark.parametrize("index", ["as it was", "without sizes"])
def test_an_lfs_file_is_listed_just_when_git_lists_it(with_lfs, content, index):
    if index == "without sizes":
        with_lfs.git("read-tree", "HEAD")
    saved(with_lfs, ART, content)
    before = tree(with_lfs.path)
    assert listed(with_lfs) == ({} if content == PIXELS else {ART: False})
    assert tree(with_lfs.path) == before
    assert bool(with_lfs.git("status", "--porcelain")) == (content != PIXELS)


def test_an_lfs_file_is_listed_for_a_staged_edit_or_a_new_mode(with_lfs):
    (with_lfs.path / ART).chmod(0o755)
    assert listed(with_lfs) == {ART: False}
    with_lfs.write({ART: PIXELS * 2})
    with_lfs.git("add", ART)
    saved(with_lfs, ART, PIXELS * 2)
    assert listed(with_lfs) == {ART: False}


def test_many_lfs_files_are_judged_at_once(with_lfs):
    files = {f"art/{'long ' * 30}{number}.psd": b"%d" % number for number in range(200)}
    with_lfs.commit("More art", files)
    for path, content in files.items():
        saved(with_lfs, path, content)
    saved(with_lfs, ART, PIXELS * 2)
    assert listed(with_lfs) == {ART: False}


def test_each_state_is_hashed_once_and_only_within_the_limit(with_lfs, monkeypatch):
    hashed, real = [], lfs._hash
    monkeypatch.setattr(lfs, "_hash", lambda path: hashed.append(path) or real(path))
    monkeypatch.setattr(lfs, "_SETTLED_SECONDS", 0)
    saved(with_lfs, ART, PIXELS)
    assert (listed(with_lfs), listed(with_lfs), len(hashed)) == ({}, {}, 1)
    saved(with_lfs, ART, PIXELS[::-1])
    assert (listed(with_lfs), len(hashed)) == ({ART: False}, 2)
    saved(with_lfs, ART, PIXELS * 2)
    assert (listed(with_lfs), len(hashed)) == ({ART: False}, 2)
    monkeypatch.setattr(limits, "HASHED_LFS_BYTES", len(PIXELS) - 1)
    saved(with_lfs, ART, PIXELS)
    assert (listed(with_lfs), len(hashed)) == ({ART: True}, 2)


def test_another_filters_file_is_judged_by_its_size_and_times(with_vault):
    # An index as old as the file makes git doubt it, as it does straight after a commit or a checkout.
    written = (with_vault.path / SETTINGS).stat().st_mtime_ns
    os.utime(with_vault.path / ".git/index", ns=(written, written))
    assert listed(with_vault) == {}
    saved(with_vault, SETTINGS, REGION)
    assert listed(with_vault) == {SETTINGS: True}
    saved(with_vault, SETTINGS, "region: far south\n")
    assert listed(with_vault) == {SETTINGS: False}


@pytest.mark.parametrize("open_file", [None, SETTINGS])
def test_a_file_that_cannot_be_judged_never_leads_and_says_so(with_vault, me, cli, open_file):
    with_vault.write({"tax.py": "rate = 2\n", "yarn.lock": "generated\n"})
    saved(with_vault, SETTINGS, REGION)
    snapshot = me.leave(with_vault, open_file=open_file).snapshot
    assert [each.path for each in snapshot.files] == ["tax.py", "yarn.lock", SETTINGS]
    assert "prod.yaml" not in snapshot.draft
    assert "rate = 2" in [each.text for each in snapshot.snippet]
    assert "may be unchanged" in cli.text(with_vault, "resume")
    assert cli.json(with_vault, "resume")["files"][-1]["unverified"] is True


def test_alone_it_is_no_reason_for_a_draft(with_vault, me):
    saved(with_vault, SETTINGS, REGION)
    assert "prod.yaml" not in me.capture(with_vault).draft
