"""Storing, listing and removing the keys for outside services."""

from collections.abc import Iterator

from wherewasi.credentials import KeySource, checked_name, remedy_for, variable_in_use
from wherewasi.engine import Engine
from wherewasi.errors import WherewasiError


def store(engine: Engine, name: str, key: str) -> KeySource:
    """Says where the key now comes from, which is still the environment if that has one."""
    engine.credentials.set(name, key)
    return next(each for each in listed(engine) if each.name == checked_name(name))


def listed(engine: Engine) -> list[KeySource]:
    return engine.credentials.sources()


def remove(engine: Engine, name: str) -> str | None:
    """Returns the variable that still holds a key of that name, if one does."""
    engine.credentials.remove(name)
    return variable_in_use(checked_name(name))


def checks(engine: Engine) -> Iterator[tuple[str, bool, str]]:
    """Asks the keyring only for keys that were put there, and stops at its first failure."""
    found = []
    try:
        for each in listed(engine):
            if engine.credentials.get(each.name):
                found.append(f"{each.name} ({each.variable or each.source})")
            else:
                yield "keys", False, f"The {each.name} key is gone from the keyring. {remedy_for(each.name)}"
    except WherewasiError as error:
        yield "keys", False, f"{error.message} {error.hint}"
    if found:
        yield "keys", True, ", ".join(found)
