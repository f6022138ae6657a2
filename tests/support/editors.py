"""Real editors for tests, and a way to ask each where its cursor is that does not go through wherewasi."""

import json
import os
import shutil
import subprocess

import pytest

from tests.support.desktop import eventually, require

SOURCE = "".join(f"naïve_{number} = total + {number}\n" for number in range(1, 41))
AWKWARD = "-x +q|$(touch pwned) %#'\"é.txt"


def neovim_program(build):
    """Debian's 0.7, and a current one, in which the editor is a child of the process in the terminal."""
    if build == "system":
        require("nvim")
        return shutil.which("nvim")
    return os.getenv("WHEREWASI_TEST_NEW_NEOVIM") or pytest.skip("needs WHEREWASI_TEST_NEW_NEOVIM")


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
