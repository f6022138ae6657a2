"""A real interactive shell on a terminal of its own, with a home folder that only tests use."""

import os
import pty
import select
import subprocess

_PATIENCE_SECONDS = 60
_READY = b"ready>"
_START_UP = {
    "bash": (".bashrc", "HISTCONTROL=ignoreboth\nPROMPT_COMMAND='seen=$?'\nPS1='ready''>'\n"),
    "zsh": (".zshrc", "unsetopt zle\nPS1='ready''>'\n"),
    "fish": (".config/fish/config.fish", "function fish_prompt; echo -n ready'>'; end\n"),
}


def prepare_home(name, home):
    """Returns the variables that lead there."""
    file, text = _START_UP[name]
    (home / file).parent.mkdir(parents=True, exist_ok=True)
    (home / file).write_text(text)
    # Or else fish spends its first start on reading every manual page.
    (home / ".local/share/fish/generated_completions").mkdir(parents=True)
    places = {"HOME": "", "ZDOTDIR": "", "XDG_RUNTIME_DIR": ""}
    places |= {"XDG_CONFIG_HOME": ".config", "XDG_DATA_HOME": ".local/share"}
    return {variable: str(home / place) for variable, place in places.items()}


class Shell:
    def __init__(self, name, folder, variables):
        self._terminal, inner = pty.openpty()
        self._process = subprocess.Popen(
            ["setsid", "--ctty", name, "-i"],
            cwd=folder,
            env=os.environ | {"TERM": "dumb"} | variables,
            stdin=inner,
            stdout=inner,
            stderr=inner,
        )
        os.close(inner)
        self._read_until(_READY)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        os.close(self._terminal)

    def run(self, command):
        """What it printed, up to the next prompt."""
        os.write(self._terminal, command.encode() + b"\n")
        return self._read_until(b"\n", _READY).decode(errors="replace")

    def _read_until(self, *marks):
        seen, at = b"", 0
        for mark in marks:
            while (found := seen.find(mark, at)) < 0:
                assert select.select([self._terminal], [], [], _PATIENCE_SECONDS)[0], seen
                seen += os.read(self._terminal, 65536)
            at = found
        return seen
