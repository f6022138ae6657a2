"""Switching the model behind search by meaning, and showing its backlog."""

from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import asdict
from PySide6.QtCore import QObject, Signal

from wherewasi.config import ModelSettings
from wherewasi.engine import Engine
from wherewasi.model.errors import WherewasiError
from wherewasi.model.text import counted
from wherewasi.search.embeddings.embedder import Progress
from wherewasi_desktop.runtime.workers import EngineWorker
from wherewasi_desktop.settings.form import Form, object_to_key_name
from wherewasi_desktop.settings.views.models import ModelsPanel
from wherewasi_desktop.widgets.theme import Tone

if TYPE_CHECKING:  # it loads numpy, which the window must not wait for
    from wherewasi.search.switch_model import Status

_SECTION = "embeddings."


class ModelsController(QObject):
    _progressed = Signal(str, float)

    def __init__(self, panel: ModelsPanel, form: Form, reading: EngineWorker, trying: EngineWorker) -> None:
        super().__init__()
        self._panel = panel
        self._form = form
        self._reading = reading
        self._trying = trying
        self._saved, self._is_trying, self._has_failed = form.editing.settings.embeddings, False, False
        kept = {part: form.editing.typed.get(_SECTION + part, it) for part, it in asdict(self._saved).items()}
        panel.show_choice(
            ModelSettings(**kept) if kept["provider"] in panel.provider.options else self._saved
        )
        panel.use.clicked.connect(self._use)
        panel.touched.connect(self._touched)
        form.shown.connect(self._follow_file)
        self._progressed.connect(self._show_progress)

    @property
    def unfinished(self) -> dict[str, str]:
        wanted = self._panel.wanted
        typed = {_SECTION + part: text for part, text in asdict(wanted).items() if wanted != self._saved}
        return {key: text for key, text in typed.items() if not object_to_key_name(key, text)}

    def read(self) -> None:
        if not self._is_trying:
            self._reading.run(_status, self._show, self._panel.status.message.tell_error)

    def _follow_file(self) -> None:
        saved = self._form.editing.settings.embeddings
        if saved != self._saved and not self.unfinished:
            self._panel.show_choice(saved)
        self._saved = saved
        self._panel.show_chat(self._form.editing.value("chat.provider") != "off")
        self._panel.use.set_primary(bool(self.unfinished))

    def _touched(self) -> None:
        self._has_failed = False
        self._follow_file()
        self.read()

    def _use(self) -> None:
        wanted = self._panel.wanted
        if objection := object_to_key_name(_SECTION + "key", wanted.key):
            self._failed(WherewasiError(objection, ""))
        elif not self._is_trying:
            self._is_trying = True
            self._panel.status.message.tell("Trying it…")
            self._trying.run(
                partial(_switch, wanted, self._report), partial(self._switched, wanted), self._failed
            )

    def _report(self, doing: str, done: int, total: int) -> None:
        self._progressed.emit(doing, done / total if total else 0)

    def _show_progress(self, doing: str, share: float) -> None:
        self._panel.status.message.tell(doing)
        self._panel.bar.fill(doing, share)
        self._panel.bar.show()

    def _switched(self, wanted: ModelSettings, status: "Status") -> None:
        self._is_trying = self._has_failed = False
        self._form.follow_file()
        if self._panel.wanted == wanted:  # the file may spell it another way
            self._panel.show_choice(self._saved)
        self._follow_file()
        self._show(status)

    def _failed(self, error: WherewasiError) -> None:
        self._is_trying, self._has_failed = False, True
        self._panel.bar.hide()
        self._panel.status.message.tell_error(error)

    def _show(self, status: "Status") -> None:
        if self._is_trying:
            return
        row, is_off = self._panel.status, status.provider == "off"
        row.title.say("Keywords only" if is_off else f"In use: {status.model}")
        row.about.say("" if is_off else _backlog(status))
        self._panel.bar.setVisible(status.backlog > 0 and status.downloaded)
        self._panel.bar.fill("Embedded", status.embedded / max(status.embedded + status.backlog, 1))
        if self._has_failed:
            return
        if self.unfinished:
            row.message.tell("Your choice is not in use until it has been tried.", Tone.CAUTION)
        elif status.problem:
            row.message.tell(status.problem, Tone.BAD)
        else:
            row.message.tell(status.offer.reason if status.offer else "")


def _backlog(status: "Status") -> str:
    if not status.downloaded:
        return f"Not downloaded yet. {status.backlog:,} waiting."
    waiting = f"{status.backlog:,} waiting" if status.backlog else "none waiting"
    return f"{counted(status.embedded, 'passage')} embedded, {waiting}.{' Working…' * status.working}"


def _status(engine: Engine) -> "Status":
    from wherewasi.search import switch_model

    return switch_model.status(engine)


def _switch(wanted: ModelSettings, progress: Progress, engine: Engine) -> "Status":
    from wherewasi.search import switch_model, worker_schedule

    switch_model.use(engine, wanted, progress)
    if worker_schedule.is_due(engine):
        worker_schedule.start(engine)
    return switch_model.status(engine)
