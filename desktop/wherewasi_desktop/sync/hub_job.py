"""The tray's side of `sync/child.py`, which does one job at a hub and then ends."""

import json
from typing import Any

from PySide6.QtCore import QObject, Signal

from wherewasi.model.errors import UnavailableError
from wherewasi.system.home import Home
from wherewasi_desktop.runtime.child_process import ChildProcess

# The network has time limits of its own. This is for a keyring whose question nobody answers.
_LONGEST_MS = 900_000


class HubJob(QObject):
    """Runs the job "sync" or "share", one at a time. Each run ends in one of the two signals."""

    answered = Signal(object)
    failed = Signal(object)

    def __init__(self, home: Home, name: str) -> None:
        super().__init__()
        self._home, self._name = home, name
        self.process = ChildProcess("wherewasi_desktop.sync.child", f"the {name}", action=name)
        self.process.ended.connect(self._ended)
        self.process.not_started.connect(self.failed)

    def start(self, **request: object) -> None:
        self.process.launch_for(self._home)
        self.process.kill_after(_LONGEST_MS)
        self.process.send(json.dumps({"job": self._name, **request}))

    def _ended(self) -> None:
        answer = self._read_answer()
        if error := answer.get("error"):
            self.failed.emit(UnavailableError(**error))
        else:
            self.answered.emit(answer)

    def _read_answer(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self.process.read_output().splitlines()[-1]))
        except (ValueError, IndexError, TypeError):
            hint = f"Try again. {self._home.log_file} may say why."
            return {"error": {"message": f"The {self._name} stopped unexpectedly.", "hint": hint}}
