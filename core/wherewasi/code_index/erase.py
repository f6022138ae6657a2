"""Getting an erased text, or a file that is gone, out of the code index."""

from functools import partial
from pathlib import Path
from sqlite3 import Connection

from wherewasi.code_index import cache
from wherewasi.code_index.cache import Cache
from wherewasi.code_index.progress import WorkProgress
from wherewasi.code_index.update import Options, refresh
from wherewasi.git.repository import Repository
from wherewasi.model.erased_text import ErasedText
from wherewasi.system.home import Home


def erase_text(home: Home, text: ErasedText | None) -> None:
    """Delete each checkout's index, and the lessons that hold the text, or all of them if it is not known.

    A text cannot be found for sure among an index's stems. The next use makes the index again.
    """
    for each in cache.every(home):
        if text and each.glance("SELECT 1 FROM lessons LIMIT 1"):
            each.use(partial(_drop_lessons, text), WorkProgress())
        else:
            each.clear(WorkProgress())


def drop_missing_files(home: Home, root: Path) -> None:
    """Take the files that have been deleted or ignored out of a checkout's index, if it has one."""
    cache.drop_abandoned(home, WorkProgress())
    if (index := Cache.of_checkout(home, root)).path.exists():
        repository = Repository.at(root)
        index.use(lambda db: refresh(db, repository, WorkProgress(), Options(most_files=0)), WorkProgress())


def _drop_lessons(text: ErasedText, db: Connection) -> None:
    query = (
        "SELECT lessons.key FROM lessons, json_tree(lesson) AS field"
        " WHERE holds_text(field.atom) OR holds_text(note) OR holds_text(file)"
    )
    db.create_function("holds_text", 1, lambda value: isinstance(value, str) and text.mask(value) != value)
    db.execute(f"DELETE FROM lessons WHERE key IN ({query})")
    db.commit()
    db.execute("VACUUM")
