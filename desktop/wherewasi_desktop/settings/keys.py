"""Storing and removing keys. Their names are listed, and none is read."""

from wherewasi.config.credentials.lookup import KeySource
from wherewasi.model.errors import WherewasiError
from wherewasi.model.text import counted
from wherewasi.setup import keys
from wherewasi_desktop.runtime.workers import EngineWorker
from wherewasi_desktop.settings.views.keys import KeysPanel
from wherewasi_desktop.settings.views.lists import EditableItem
from wherewasi_desktop.widgets.theme import Tone


class KeysController:
    def __init__(self, panel: KeysPanel, worker: EngineWorker) -> None:
        self._panel, self._worker, self._is_storing = panel, worker, False
        panel.store.clicked.connect(self._store)
        panel.items.removal_wanted.connect(self._remove)

    def read(self) -> None:
        self._worker.run(keys.listed, self._show, self._panel.heading.message.tell_error)

    def finish(self) -> None:
        """A key cannot be kept as other unfinished text is, so one that has its name is stored."""
        if self._panel.name.text() and self._panel.secret.text():
            self._store()

    def _store(self) -> None:
        if not self._is_storing:
            self._is_storing, name, secret = True, self._panel.name.text().strip(), self._panel.secret.text()
            self._panel.adding.message.tell("Storing…")
            self._worker.run(lambda it: keys.store(it, name, secret), self._stored, self._refused)

    def _stored(self, key: KeySource) -> None:
        self._is_storing = False
        self._panel.name.show_text("")
        self._panel.secret.show_text("")
        outranked = f" {key.variable} is set, and is used in its place." if key.variable else ""
        self._panel.adding.message.tell(
            f"Stored {key.name}.{outranked}", Tone.CAUTION if outranked else Tone.GOOD
        )
        self.read()

    def _refused(self, error: WherewasiError) -> None:
        self._is_storing = False
        self._panel.adding.message.tell_error(error)

    def _remove(self, name: str) -> None:
        self._panel.adding.message.tell("")
        failed = self._panel.heading.message.tell_error
        self._worker.run(lambda it: keys.remove(it, name), lambda _: self.read(), failed)

    def _show(self, sources: list[KeySource]) -> None:
        self._panel.heading.message.tell("")
        self._panel.heading.title.say(counted(len(sources), "key") if sources else "No keys")
        self._panel.items.fill([EditableItem(it.name, it.name, _origin(it), it.stored) for it in sources])


def _origin(key: KeySource) -> str:
    return f"from {key.variable}" if key.variable else f"in the {key.source}"
