"""Filling a journal and searching it, through the core's operations."""

from dataclasses import dataclass

from tests.support.repos import Repo
from wherewasi.engine import Engine
from wherewasi.entries import memories
from wherewasi.model.memories import Memory
from wherewasi.model.search_results import Filters, Results
from wherewasi.projects.from_folder import locate
from wherewasi.search import search_journal

NO_MODEL = '[embeddings]\nprovider = "off"\n'


@dataclass
class Journal:
    engine: Engine
    repo: Repo

    def __post_init__(self):
        self.place = locate(self.engine, self.repo.path).place

    def configure(self, text: str) -> "Journal":
        self.engine.home.config_file.write_text(f'credentials = "file"\n{text}')
        self.engine.reload_settings()
        return self

    def serve_from(self, server, provider: str = "ollama", model: str = "tiny") -> "Journal":
        return self.configure(
            f'[embeddings]\nprovider = "{provider}"\nmodel = "{model}"\nurl = "{server.url}"\n'
        )

    def remember(self, text: str, at=None, supersedes=None, everywhere=False, **labels) -> str:
        place = None if everywhere else self.place
        return memories.remember(self.engine, Memory(text, **labels), place, at, supersedes).id

    def remember_apart(self, *texts: str) -> list[str]:
        """A day between each, so that none is another's neighbour."""
        now = self.engine.now()
        return [self.remember(text, at=now - 86_400 * (number + 1)) for number, text in enumerate(texts)]

    def search(self, text: str, limit: int = 10, unfinished: bool = False, **filters) -> Results:
        wanted = Filters(**{"project_id": self.place.checkout.project.id} | filters)
        return search_journal.search(
            self.engine, search_journal.SearchRequest(text, wanted, limit, unfinished)
        )

    def texts(self, text: str, **options) -> list[str]:
        return [hit.text for hit in self.search(text, **options).hits]
