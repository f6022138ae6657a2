"""One person's machines, linked through a hub."""

from dataclasses import dataclass

from tests.support.users import User
from wherewasi.entries import forget, memories
from wherewasi.model.memories import Memory
from wherewasi.store import journal, read_all
from wherewasi.sync import all_hubs, join_hub
from wherewasi.sync.machines import link_code


@dataclass(frozen=True)
class Machine(User):
    def link(self, engine) -> "Machine":
        join_hub.join(engine, link_code(self.engine).code)
        return Machine(engine)

    def sync(self):
        return all_hubs.sync(self.engine)

    def remember(self, text, **labels) -> str:
        return memories.remember(self.engine, Memory(text, **labels), None).id

    def forget(self, entry_id):
        forget.forget(self.engine, entry_id)

    def configure(self, text):
        file = self.engine.home.config_file
        file.write_text(file.read_text() + text)
        self.engine.reload_settings()

    def memories(self) -> dict[str, str]:
        with self.engine.store.reading() as connection:
            return {each.entry_id: each.body["text"] for each in journal.currents(connection, "memory")}

    def texts(self) -> list[str]:
        return sorted(self.memories().values())

    def revisions(self):
        with self.engine.store.reading() as connection:
            return sorted(read_all.every_revision(connection, None), key=lambda each: each.id)


def settle(*machines):
    """Twice, so that the first hears what the last had to say."""
    for each in machines * 2:
        each.sync()
