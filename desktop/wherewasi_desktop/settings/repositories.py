"""Adding and removing watched repositories."""

from pathlib import Path

from wherewasi.engine import Engine
from wherewasi.model.text import counted
from wherewasi.projects import watch
from wherewasi_desktop.runtime.workers import EngineWorker
from wherewasi_desktop.settings.views.lists import EditableItem
from wherewasi_desktop.settings.views.repositories import RepositoriesPanel
from wherewasi_desktop.widgets.text import short_path
from wherewasi_desktop.widgets.theme import Tone


class RepositoriesController:
    def __init__(self, panel: RepositoriesPanel, worker: EngineWorker) -> None:
        self._panel, self._worker, self._message = panel, worker, panel.heading.message
        panel.items.removal_wanted.connect(self._remove)

    def read(self) -> None:
        self._worker.run(_watched, self._show, self._message.tell_error)

    def add(self, folder: str) -> None:
        self._message.tell("Adding…")
        self._worker.run(lambda it: watch.watch(it, Path(folder)), self._added, self._message.tell_error)

    def _added(self, watched: watch.Watched) -> None:
        skipped = (f"Skipped {path.name}: {error.message}" for path, error in watched.skipped)
        self._message.tell(" ".join(skipped), Tone.BAD)
        self.read()

    def _remove(self, folder: str) -> None:
        self._message.tell("")
        self._worker.run(
            lambda it: watch.unwatch(it, Path(folder)), lambda _: self.read(), self._message.tell_error
        )

    def _show(self, items: list[EditableItem]) -> None:
        count = counted(len(items), "repository", "repositories")
        self._panel.heading.title.say(f"Watching {count}" if items else "Nothing is watched yet")
        self._panel.items.fill(items)


def _watched(engine: Engine) -> list[EditableItem]:
    """One for each clone, as watching covers its worktrees. The main one is listed first."""
    items: dict[str, EditableItem] = {}
    for each in watch.watched_checkouts(engine):
        detail = short_path(each.path) + ("" if each.path.is_dir() else " · missing")
        items.setdefault(each.repository_id, EditableItem(str(each.path), each.project.name, detail))
    return sorted(items.values(), key=lambda it: (it.title.lower(), it.id))
