"""What the search window asks of the core. It runs in a process of its own."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from wherewasi.engine import Engine
from wherewasi.entries.read import show
from wherewasi.model.errors import UnavailableError, WherewasiError
from wherewasi.model.places import Project
from wherewasi.model.search_results import Filters, Hit, Results
from wherewasi.search import search_journal, worker_schedule
from wherewasi.search.embeddings import providers
from wherewasi.search.embeddings.embedder import Progress
from wherewasi.search.indexes import semantic_index_of
from wherewasi.search.search_journal import SearchRequest
from wherewasi.system.home import Home
from wherewasi_desktop.search.entry_lines import entry_page
from wherewasi_desktop.search.open_request import OpenRequest
from wherewasi_desktop.search.reader_lines import ReaderLine

_RESULTS = 30


class SearchQueries:
    def __init__(self, home: Home, clock: Callable[[], float]) -> None:
        self._engine = Engine(home, clock)
        self._lacked_model = False

    def close(self) -> None:
        self._engine.close()

    def project_for(self, open_request: OpenRequest) -> Project | None:
        if open_request.project:
            return open_request.project
        from wherewasi.card.load import recent_branches
        from wherewasi.projects import scopes  # late, since the tray usually spares us git

        if folder := open_request.folder or open_request.fallback:
            with suppress(WherewasiError):
                return scopes.project_at(self._engine, Path(folder), instead="")
        recent = recent_branches(self._engine, 1)
        return recent[0].place.checkout.project if recent else None

    def find(self, text: str, project_id: str | None, by_meaning: bool, progress: Progress) -> Results:
        if by_meaning and text:
            self._lacked_model = not providers.is_here(self._engine.settings.embeddings)
        request = SearchRequest(
            text, Filters(project_id), _RESULTS, unfinished=True, by_meaning=by_meaning, counts_elsewhere=True
        )
        return search_journal.search(self._engine, request, progress)

    def warm_up(self, progress: Progress) -> bool:
        """Loads a model that is on this machine. A download, or a server, waits for a real question."""
        choice = self._engine.settings.embeddings
        is_at_hand = choice.provider == "local" and providers.is_here(choice)
        return is_at_hand and self.find("warm", None, True, progress).by_meaning

    def read(self, hit: Hit) -> tuple[list[ReaderLine], int | None]:
        """Return an entry's lines, and which of them the search found."""
        page = entry_page(show(self._engine, hit.id), hit.passage)
        return page.lines, page.target

    def hand_over(self) -> None:
        """Record a download that ends with the window as failed, so that it is tried again later."""
        if self._lacked_model and not worker_schedule.is_model_wanted(self._engine):
            semantic_index_of(self._engine).record_failure(
                UnavailableError("The model's download was interrupted.", "`wherewasi reindex` finishes it.")
            )
