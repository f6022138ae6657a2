"""Seeded edits to real source files, lost in several ways and recovered."""

import configparser
import random
import shlex
import subprocess
import textwrap
from pathlib import Path

import pytest

from wherewasi.model.masking.mask import mask_secrets

SOURCES = [Path(module.__file__).read_bytes() for module in (configparser, shlex, textwrap)]


def some_source(chance):
    lines = chance.choice(SOURCES).splitlines(keepends=True)
    start = chance.randrange(len(lines) - 80)
    text = b"".join(lines[start : start + chance.randrange(20, 80)])
    # A file of two equal halves is where a patch would go astray.
    return text * chance.choice([1, 1, 2])


def edited(chance, text):
    lines = text.splitlines(keepends=True)
    for _ in range(chance.randint(1, 3)):
        start = chance.randrange(len(lines) + 1)
        end = start + chance.randrange(4)
        copied = chance.randrange(len(lines) + 1)
        lines[start:end] = chance.choice(
            [
                [],
                [b"edit_%d()\n" % chance.randrange(10**6)],
                [b"    " + line for line in lines[start:end]],
                lines[copied : copied + 5],
                [b"caf\xe9 \r\n", b"\\ No newline at end of file\n", b"@@ -1 +1 @@\n", b"-- a\x0cb\n"],
            ]
        )
    text = b"".join(lines)
    return text.removesuffix(b"\n") if chance.random() < 0.2 else text


def work_on(chance, desk, names):
    """Edit, delete, stage and change the mode of some of the files, and add one."""
    for name in names:
        path = desk.repo.path / name
        if path.exists() and chance.random() < 0.1:
            path.unlink()
        elif path.exists() and chance.random() < 0.7:
            path.write_bytes(edited(chance, path.read_bytes()))
            path.chmod(chance.choice([0o644, 0o644, 0o644, 0o755]))
    desk.repo.write({f"new/{chance.randrange(2)}.py": some_source(chance)})
    if chance.random() < 0.3:
        desk.repo.git("add", "--all")


def merged_by_git(folder, *sides):
    paths = [folder / name for name in ("ours", "base", "theirs")]
    for path, side in zip(paths, sides, strict=True):
        path.write_bytes(side[0] if side else b"")
    done = subprocess.run(["git", "merge-file", "--stdout", *paths], capture_output=True, check=False)
    return None if done.returncode else done.stdout


def test_the_sources_have_nothing_to_mask():
    assert all(mask_secrets(text.decode()) == text.decode() for text in SOURCES)


@pytest.mark.parametrize("seed", range(40))
def test_recover_gives_the_saved_bytes_a_clean_merge_or_no_change(desk, tmp_path, seed):
    chance = random.Random(seed)
    names = [f"part{number}.py" for number in range(6)]
    desk.repo.commit("Add", {name: some_source(chance) for name in names})
    base = desk.files()
    work_on(chance, desk, names)
    saved = desk.files()
    lost = desk.save()
    if chance.random() < 0.8:
        desk.discard()
    for _ in range(chance.randrange(3)):
        work_on(chance, desk, names)
        if chance.random() < 0.5:
            desk.repo.commit("Meanwhile")
    before = desk.files()

    reply = desk.recover(lost)

    after = desk.files()
    for name in {*base, *saved, *before, *after}:
        sides = before.get(name), base.get(name), saved.get(name)
        if saved.get(name) == base.get(name) or name in reply["reasons"]:
            assert after.get(name) == before.get(name)
            assert before.get(name) != base.get(name) or name not in reply["reasons"]
        elif before.get(name) in (base.get(name), saved.get(name)) or name not in saved:
            assert after.get(name) == saved.get(name)
        elif name in before:
            assert after[name][0] == merged_by_git(tmp_path, *sides)
        else:
            committed = subprocess.run(
                ["git", "show", f"HEAD:{name}"], cwd=desk.repo.path, capture_output=True
            )
            ours = base.get(name) if committed.returncode else (committed.stdout,)
            assert after[name][0] == merged_by_git(tmp_path, ours, *sides[1:])
    assert set(reply["files"]) == {name for name in {*before, *after} if before.get(name) != after.get(name)}
    assert desk.recover(lost)["files"] == []
    if reply["undo"]:
        desk.recover(reply["undo"])
    assert desk.files() == before
