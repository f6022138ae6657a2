"""Real editors for tests, and a way to ask each where its cursor is that does not go through wherewasi."""

import json
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest

from tests.support.desktop import eventually, require

SOURCE = "".join(f"naïve_{number} = total + {number}\n" for number in range(1, 41))
AWKWARD = "-x +q|$(touch pwned) %#'\"é.txt"


def neovim_program(build):
    """Debian's 0.7, and a current one, in which the editor is a child of the process in the terminal."""
    if build == "system":
        require("nvim")
        return shutil.which("nvim")
    return named_program("WHEREWASI_TEST_NEW_NEOVIM")


def named_program(variable):
    return os.getenv(variable) or pytest.skip(f"needs {variable}")


class Zed:
    """It draws in software, and calls home as it starts, so it and the tray get no network."""

    _OFFLINE = ("unshare", "--user", "--map-current-user", "--net")

    def __init__(self, screen):
        require("unshare", "nsenter")
        self.screen, self.program = screen, named_program("WHEREWASI_TEST_ZED")
        screen.environment |= {"ZED_ALLOW_EMULATED_GPU": "1", "ZED_ALLOW_ROOT": "true"}
        settings = {"session": {"trust_all_worktrees": True}, "cursor_blink": False, "disable_ai": True}
        (folder := screen.folder / ".config/zed").mkdir(parents=True)
        (folder / "settings.json").write_text(json.dumps(settings))

    def start(self, folder):
        """Now and then it hangs as it starts, and its command then waits for ever, so it gets more tries."""
        search = ("search", "--onlyvisible", "--limit", "1", "--class", "dev.zed.Zed")
        for _ in range(3):
            with suppress(subprocess.TimeoutExpired):
                assert self.screen.start(*self._OFFLINE, self.program, folder).wait(40) == 0
                self.window = eventually(lambda: self.screen.xdotool(*search), "Zed has a window")
                pid = self.screen.xdotool("getwindowpid", self.window)
                # What runs in other namespaces could not read its process.
                self.beside = ("nsenter", "--target", pid, "--user", "--net", "--preserve-credentials")
                return
            self.kill()
        pytest.fail("Zed does not start")

    def open(self, path):
        assert self.screen.start(*self.beside, self.program, path).wait(60) == 0

    @property
    def title(self):
        return self.screen.xdotool("getwindowname", self.window)

    @property
    def cursors(self):
        """Each open file's cursor, in bytes."""
        query = """SELECT CAST(path AS TEXT), start FROM editors
            LEFT JOIN editor_selections ON editor_id = editors.item_id WHERE path IS NOT NULL"""
        file = self.screen.folder / ".local/share/zed/db/0-stable/db.sqlite"
        with suppress(sqlite3.Error), closing(sqlite3.connect(f"file:{file}?mode=ro", uri=True)) as database:
            return {Path(path).name: at for path, at in database.execute(query)}
        return {}

    def kill(self):
        """It leaves the session that started it, so it is found by the home that only this screen has."""
        for process in psutil.process_iter(["name"]):
            with suppress(psutil.Error):
                if process.name() in ("zed", "zed-editor") and process.environ().get("HOME") == str(
                    self.screen.folder
                ):
                    process.kill()


class Neovim:
    def __init__(self, screen, folder, *arguments, build="system"):
        require("xterm")
        self.screen, self.socket = screen, screen.folder / f"nvim-{len(list(screen.folder.glob('nvim-*')))}"
        self._program = neovim_program(build)
        command = [self._program, "-n", "-i", "NONE", "--listen", self.socket, *arguments]
        self.window = screen.open_app("XTerm", self.socket.name, *command, cwd=folder)
        eventually(lambda: self.socket.exists() and self.ask("v:vim_did_enter"), "Neovim has started")

    def ask(self, expression):
        done = self._remote("--remote-expr", f"json_encode({expression})")
        return json.loads(done.stdout or done.stderr) if done.returncode == 0 else None

    def send(self, keys):
        self._remote("--remote-send", keys)

    @property
    def cursor(self):
        return tuple(self.ask("[expand('%:t'), line('.'), charcol('.')]"))

    def _remote(self, *arguments):
        command = [self._program, "--clean", "--headless", "--server", self.socket, *arguments]
        return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=60)


class Emacs:
    def __init__(self, screen, *arguments):
        require("emacs", "emacsclient")
        self.screen = screen
        self.process = screen.start("emacs", "--quick", "--funcall", "server-start", *arguments)
        eventually(lambda: self.ask("(emacs-pid)"), "Emacs has started its server")

    def ask(self, expression):
        return self.screen.run("emacsclient", "--eval", f"(with-current-buffer (window-buffer) {expression})")

    @property
    def cursor(self):
        line, column = map(
            int, self.ask("(list (line-number-at-pos) (1+ (current-column)))").strip("()").split()
        )
        return json.loads(self.ask("(buffer-name)")), line, column
