"""Writing the notes that briefings read: one for each feature, and the files that recent look-ups found."""

from collections.abc import Mapping, Sequence
from sqlite3 import Connection

from wherewasi.code_index import paths
from wherewasi.code_index.results import Feature, Place
from wherewasi.code_index.scores import query_terms
from wherewasi.model.text import counted, one_line, shorten, well_formed

_FEATURES = 100
_MAIN_FILES = 3
_PATHS_FOUND_BY = 200
_FILES_OF_A_TOPIC = 3
_TOPIC_NOTES = 60
_ADD = "INSERT INTO notes VALUES (?, ?, ?, ?, ?, ?, ?)"


def note_features(
    db: Connection, features: Sequence[Feature], definitions: Mapping[str, int], owners: Mapping[str, str]
) -> None:
    rows = []
    for feature in features[:_FEATURES]:
        largest = sorted(feature.files, key=lambda path: -definitions[path])[:_PATHS_FOUND_BY]
        main = [it for it in largest if feature.is_named or paths.role(it) == paths.SOURCE][:_MAIN_FILES]
        if not main:
            continue
        note = f"{counted(len(feature.files), 'file')} in {shorten(', '.join(feature.paths), 100)}, "
        note += f"chiefly {', '.join(each.rpartition('/')[2] for each in main)}."
        note += f" Known best by {owners[feature.name]}." if feature.name in owners else ""
        terms = _terms(" ".join((feature.name, *(path.rsplit(".", 1)[0] for path in largest))))
        priority = "medium" if feature.is_named else "low"
        rows.append(("feature", feature.name, one_line(note), priority, None, feature.name, terms))
    if rows != db.execute("SELECT * FROM notes WHERE kind = 'feature' ORDER BY rowid").fetchall():
        db.execute("DELETE FROM notes WHERE kind = 'feature'")
        db.executemany(_ADD, rows)


def note_topic(db: Connection, topic: str, places: Sequence[Place]) -> None:
    """The newest comes first."""
    topic, names = shorten(one_line(topic).strip(), 80), dict[str, list[str]]()
    for place in places:
        names.setdefault(well_formed(place.path), []).extend(filter(None, [place.name]))
    rows = []
    for path, found in list(names.items())[:_FILES_OF_A_TOPIC]:
        note = shorten(f"Bears on “{topic}”" + (f": {', '.join(found[:3])}." if found else "."), 240)
        rows.append(("topic", topic, note, "medium", path, None, _terms(f"{note} {path}")))
    earlier = "SELECT * FROM notes WHERE kind = 'topic' AND subject != ? ORDER BY rowid"
    rows += db.execute(earlier, (topic,)).fetchall()
    db.execute("DELETE FROM notes WHERE kind = 'topic'")
    db.executemany(_ADD, rows[:_TOPIC_NOTES])


def _terms(text: str) -> str:
    return " ".join(query_terms(well_formed(text), _PATHS_FOUND_BY))
