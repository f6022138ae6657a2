"""How the server is doing, revoking tokens, and opening the pairing window."""

import time
from typing import TYPE_CHECKING

from msgspec import Struct
from PySide6.QtCore import QObject, QTimer

from wherewasi.engine import Engine
from wherewasi.model.errors import WherewasiError
from wherewasi.model.text import counted
from wherewasi.setup import tokens
from wherewasi.setup.pair_phone import running_servers
from wherewasi.system.home import Home
from wherewasi_desktop.runtime.tray_status import RETRY_SERVER, ask_about_server
from wherewasi_desktop.runtime.workers import EngineWorker
from wherewasi_desktop.settings.views.lists import EditableItem
from wherewasi_desktop.settings.views.server import ServingPanel
from wherewasi_desktop.widgets.theme import Tone

if TYPE_CHECKING:
    from wherewasi_desktop.pairing.controller import PairingController

_WHILE_STARTING_MS = 500
_STARTING = "Starting…"
_NO_TRAY = "The tray runs the server, and is not running. Start wherewasi tray."
_REVOKING_SECONDS = 10


class _State(Struct, frozen=True):
    title: str
    remark: str = ""
    tone: Tone = Tone.QUIET


class ServerController(QObject):
    def __init__(self, home: Home, panel: ServingPanel, worker: EngineWorker) -> None:
        super().__init__()
        self._home, self._panel, self._worker = home, panel, worker
        self.pairing: PairingController | None = None
        self._is_reading = self._is_refused = False
        self._soon = QTimer(self, singleShot=True, interval=_WHILE_STARTING_MS)
        self._soon.timeout.connect(self.read)
        panel.items.removal_wanted.connect(self._revoke)
        panel.retry.clicked.connect(self._retry)
        panel.pair.clicked.connect(self._pair)

    def read(self) -> None:
        if not self._is_reading:  # a tray that does not answer would have them pile up
            self._is_reading = True
            self._worker.run(_lasting_tokens, self._list, self._panel.heading.message.tell_error)
            self._worker.run(
                _state,
                self._show,
                lambda it: self._show(_State("Unknown", f"{it.message} {it.hint}", Tone.CAUTION)),
            )

    def close(self) -> None:
        self._soon.stop()
        self._end_pairing()

    def _show(self, state: _State) -> None:
        self._is_reading = False
        self._panel.state.title.say(state.title)
        self._panel.state.message.tell(state.remark, state.tone)
        self._panel.retry.setVisible(state.tone is Tone.BAD)
        if state.title == _STARTING:
            self._soon.start()

    def _list(self, items: list[EditableItem]) -> None:
        if not self._is_refused:
            self._panel.heading.message.tell("")
        self._panel.heading.title.say(f"{counted(len(items), 'has', 'have')} access" if items else "None yet")
        self._panel.items.fill(items)

    def _revoke(self, token_id: str) -> None:
        def revoke(engine: Engine) -> list[EditableItem]:
            tokens.revoke(engine, token_id)
            return _lasting_tokens(engine)

        def refused(error: WherewasiError) -> None:
            self._is_refused = True
            self._panel.heading.message.tell_error(error)

        self._is_refused = False
        self._worker.run(revoke, self._list, refused)

    def _retry(self) -> None:
        self._worker.run(
            lambda it: ask_about_server(it.home, RETRY_SERVER),
            lambda _: self.read(),
            self._panel.state.message.tell_error,
        )

    def _pair(self) -> None:
        """In this process, so that it works with no tray too."""
        from wherewasi_desktop.pairing.controller import PairingController

        if self.pairing is None:
            self.pairing = PairingController(self._home, self._panel.theme)
            self.pairing.window.dismissed.connect(lambda: QTimer.singleShot(0, self, self._end_pairing))
        self.pairing.window.present()

    def _end_pairing(self) -> None:
        pairing, self.pairing = self.pairing, None
        if pairing:
            pairing.close(_REVOKING_SECONDS)
            pairing.window.deleteLater()


def _state(engine: Engine) -> _State:
    trays, is_wanted = ask_about_server(engine.home), engine.settings.serve.enabled
    urls = running_servers(engine)
    if is_wanted and trays and trays.problem:
        return _State("Not serving", trays.problem, Tone.BAD)
    if is_wanted and trays:
        return _State(f"Serving at {trays.url}" if trays.url else _STARTING)
    if others := [url for url in urls if not (trays and url == trays.url)]:
        return _State(f"Serving at {others[0]}", "That is wherewasi serve, started outside the tray.")
    return _State("Not serving", _NO_TRAY if is_wanted else "", Tone.CAUTION)


def _lasting_tokens(engine: Engine) -> list[EditableItem]:
    """A pairing code and a server's own token end by themselves."""
    return [
        EditableItem(
            it.id,
            it.name,
            f"{'read-only' if it.read_only else 'full access'} · {_format_time(it.created_at)}",
        )
        for it in tokens.listed(engine)
        if not (it.server or it.expires_at)
    ]


def _format_time(at: float) -> str:
    return time.strftime("added %Y-%m-%d %H:%M", time.localtime(at))
