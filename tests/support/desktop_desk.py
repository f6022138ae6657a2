"""A developer's desk: the real tray on a private desktop, with a watched repository."""

import io
import json
import os
import sys
from contextlib import redirect_stdout
from pathlib import Path
from unittest.mock import patch

from tests.support.desktop import eventually
from wherewasi.cli.main import run
from wherewasi.engine import Engine
from wherewasi.projects.watch_offers import claim_welcome
from wherewasi.system.tray_client import STATUS, ask_tray

PROGRAM = Path(sys.executable).with_name("wherewasi")
CARD = "^Where was I"
PROMPT = "^What were you thinking"
NOTICE = "^wherewasi notice"
SEARCH = "^Search your journal"
FILE = "cart.txt"
# Starting xdotool for each would cost a busy machine too much.
_PRESSES_A_RUN = 20
# These need nothing from the desktop and are asked again and again, so they get no process of their own.
_OF_THE_JOURNAL = ("resume", "log", "show", "projects", "findings", "watch")


class Desk:
    def __init__(self, screen, home, repo):
        self.screen, self.home, self.repo = screen, home, repo
        self.errors = screen.folder / "tray-errors"
        self.tray = self.editor = None
        repo.commit("Add the cart", {FILE: "\n"})

    def configure(self, more="", **attention):
        attention = {"min_work": 0, "cooldown": 0, "nudge_after": 600} | attention
        self.home.config_dir.mkdir(parents=True, exist_ok=True)
        lines = [f"{key} = {value}" for key, value in attention.items()]
        self.home.config_file.write_text("\n".join(["[attention]", *lines, more]))

    def start_tray(self, *wrapper, **variables):
        """As on any day but the first, when the welcome window would take the keyboard."""
        with Engine(self.home) as engine:
            claim_welcome(engine)
        variables["WHEREWASI_HOME"] = str(self.home.data_dir)
        with self.errors.open("a") as errors:
            self.tray = self.screen.start(*wrapper, PROGRAM, "tray", variables=variables, stderr=errors)
        eventually(lambda: self.tray.poll() is not None or self.checks(), "the tray answers")
        assert self.tray.poll() is None, self.errors.read_text()

    def sit_down(self, **attention):
        """Ends with the tray running, and the editor focused on a file of the watched repository."""
        self.configure(**attention)
        self.command("watch")
        self.start_tray()
        self.editor = self.screen.open_geany(self.repo.path / FILE)
        self.return_to_editor()

    def return_to_editor(self):
        self.screen.focus(self.editor)
        self.linger(1)

    def join_call(self):
        """What is typed into the call lands in `chat`."""
        self.chat = self.screen.folder / "chat"
        call = self.screen.open_app("zoom", "Layoffs 5120", "tee", self.chat)
        self.screen.focus(call)
        return call

    def linger(self, seconds):
        """Be at the keyboard, changing nothing."""
        presses = round(seconds * 4)
        for done in range(0, presses, _PRESSES_A_RUN):
            self.screen.xdotool(*("key", "shift", "sleep", 0.25) * min(presses - done, _PRESSES_A_RUN))

    def edit(self, text):
        self.screen.xdotool("type", text)
        self.save(text)

    def save(self, expected):
        self.screen.xdotool("key", "ctrl+s")
        eventually(lambda: expected in (self.repo.path / FILE).read_text(), "every key is in the file")

    def await_keyboard_in(self, title):
        eventually(lambda: self.screen.window(title) == self.screen.active != "", f"{title} has the keyboard")

    def answer(self, text):
        self.await_keyboard_in(PROMPT)
        self.screen.xdotool("type", text)
        self.screen.xdotool("key", "Return")

    def await_note(self, text, *options):
        eventually(
            lambda: self.command("resume", *options)["hypothesis"] == text, f"“{text}” is the headline"
        )

    def await_snapshot(self, trigger, branch="main"):
        def newest():
            logged = self.command("log", "--branch", branch)["snapshots"]
            return next((each for each in logged if each["trigger"] == trigger), None)

        return self.command("show", eventually(newest, f"a {trigger} snapshot is on {branch}")["id"])

    def command(self, *arguments, repo=None):
        line = [str(each) for each in ("-C", (repo or self.repo).path, *arguments, "--json")]
        if arguments[0] in _OF_THE_JOURNAL:
            with (
                patch.dict(os.environ, WHEREWASI_HOME=str(self.home.data_dir)),
                redirect_stdout(io.StringIO()) as out,
            ):
                run(line)
            answer = json.loads(out.getvalue())
        else:
            answer = json.loads(
                self.screen.run("env", f"WHEREWASI_HOME={self.home.data_dir}", PROGRAM, *line)
            )
        assert "error" not in answer, answer
        return answer

    def checks(self):
        status = ask_tray(self.home, STATUS)
        return {check["name"]: check for check in status["checks"]} if status else {}
