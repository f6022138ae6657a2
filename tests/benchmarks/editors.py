"""What reading an editor's state adds to a snapshot, with 30 files open."""

import os
import shutil
import subprocess
from contextlib import ExitStack
from functools import partial
from unittest import mock

from tests.benchmarks.figures import Figure, median_milliseconds
from tests.support import editor_stores as stores
from tests.support.desktop import eventually
from tests.support.repos import Repo
from wherewasi.editors.read_state import read_editor_state
from wherewasi.git.repository import Repository
from wherewasi.git.worktree_state import read_worktree_state
from wherewasi.model.cursors import EditorView
from wherewasi.system.home import Home

_MOST_MILLISECONDS = 50
_SOURCE = "total = price * quantity + shipping\n" * 1000


def measure(folder):
    repo, home = Repo.new(folder / "shop"), Home.at(folder / "home")
    names = [f"src/shop/part{number}.txt" for number in range(30)]
    repo.commit("Add the parts", dict.fromkeys(names, _SOURCE))
    tabs = [(repo.path / name, 900, 5) for name in names]
    snapshot = partial(read_worktree_state, Repository.at(repo.path))

    def figure(name, view):
        ours, gits = median_milliseconds(25, partial(read_editor_state, home, repo.path, view), snapshot)
        return Figure(
            f"Editor state: {name}", ours, "ms", gits, "a small worktree's state", None, _MOST_MILLISECONDS
        )

    def read_from(editor, *command):
        with ExitStack() as running:
            quiet = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
            process = running.enter_context(
                subprocess.Popen(command, cwd=repo.path, stdin=subprocess.PIPE, **quiet)
            )
            running.callback(process.kill)
            view = EditorView(editor, process.pid)
            eventually(lambda: len(read_editor_state(home, repo.path, view).files) == 30, f"{editor} is read")
            yield figure(editor, view)
            if editor == "emacs":
                busy = running.enter_context(
                    subprocess.Popen(["emacsclient", "-e", '(call-process "sleep" nil nil nil "5")'], **quiet)
                )
                running.callback(busy.kill)
                yield figure("an Emacs that is busy", view)

    variables = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    with mock.patch.dict(
        os.environ, variables | {"HOME": str(folder), "XDG_RUNTIME_DIR": str(folder)}, clear=True
    ):
        yield figure("no editor running", None)
        for number in range(300):
            stores.write_vscode(folder / ".config", folder / f"other{number}", [], workspace=str(number))
        stores.write_vscode(folder / ".config", repo.path, tabs)
        stores.write_jetbrains(folder / ".config", repo.path, tabs)
        stores.write_zed(folder / ".local/share", repo.path, tabs)
        stores.write_sublime(folder / ".config", repo.path, tabs)
        for editor in ("vscode", "pycharm", "zed", "sublime"):
            yield from read_from(editor, "cat")
        if shutil.which("nvim"):
            yield from read_from("neovim", "nvim", "--clean", "-n", "--headless", "-p", *names)
        if shutil.which("emacs"):
            yield from read_from("emacs", "emacs", "--quick", "--fg-daemon", *names)
