"""Storing and removing keys. Their names are listed, and none is read."""

from wherewasi.config.credentials.lookup import KeySource
from wherewasi.model.errors import WherewasiError
from wherewasi.model.text import counted
from wherewasi.setup import keys
from wherewasi_desktop.runtime.workers import EngineWorker
from wherewasi_desktop.settings.views.keys import KeysPage
from wherewasi_desktop.settings.views.lists import EditableItem
from wherewasi_desktop.widgets.theme import Tone


class KeysController:
    def __init__(self, page: KeysPage, worker: EngineWorker) -> None:
        self._page, self._worker, self._is_storing = page, worker, False
        page.store.clicked.connect(self._store)
        page.items.removal_wanted.connect(self._remove)

    def read(self) -> None:
        self._worker.run(keys.listed, self._show, self._page.heading.message.tell_error)

    def finish(self) -> None:
        """A key cannot be kept as other unfinished text is, so one that has its name is stored."""
        if self._page.name.text() and self._page.secret.text():
            self._store()

    def _store(self) -> None:
        if not self._is_storing:
            self._is_storing, name, secret = True, self._page.name.text().strip(), self._page.secret.text()
            self._page.adding.message.tell("Storing…")
            self._worker.run(lambda it: keys.store(it, name, secret), self._stored, self._refused)

    def _stored(self, key: KeySource) -> None:
        self._is_storing = False
        self._page.name.show_text("")
        self._page.secret.show_text("")
        outranked = f" {key.variable} is set, and is used in its place." if key.variable else ""
        self._page.adding.message.tell(
            f"Stored {key.name}.{outranked}", Tone.CAUTION if outranked else Tone.GOOD
        )
        self.read()

    def _refused(self, error: WherewasiError) -> None:
        self._is_storing = False
        self._page.adding.message.tell_error(error)

    def _remove(self, name: str) -> None:
        self._page.adding.message.tell("")
        failed = self._page.heading.message.tell_error
        self._worker.run(lambda it: keys.remove(it, name), lambda _: self.read(), failed)

    def _show(self, sources: list[KeySource]) -> None:
        self._page.heading.message.tell("")
        self._page.heading.title.say(counted(len(sources), "key") if sources else "No keys")
        self._page.items.fill([EditableItem(it.name, it.name, _origin(it), it.stored) for it in sources])


def _origin(key: KeySource) -> str:
    return f"from {key.variable}" if key.variable else f"in the {key.source}"
