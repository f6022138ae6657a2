"""Storing, listing and removing the keys for outside services."""

from collections.abc import Iterator
from contextlib import suppress

from wherewasi.config.credentials.lookup import KeySource, checked_name, remedy_for, variable_in_use
from wherewasi.engine import Engine
from wherewasi.model.errors import InvalidError, WherewasiError
from wherewasi.sync import known_hubs


def store(engine: Engine, name: str, key: str) -> KeySource:
    """Says where the key now comes from, which is still the environment if that has one."""
    _refuse_a_hubs(engine, name)
    engine.credentials.set(name, key)
    return next(each for each in listed(engine) if each.name == checked_name(name))


def listed(engine: Engine) -> list[KeySource]:
    of_hubs = _of_hubs(engine)
    return [each for each in engine.credentials.sources() if each.name not in of_hubs]


def remove(engine: Engine, name: str) -> str | None:
    """Returns the variable that still holds a key of that name, if one does."""
    _refuse_a_hubs(engine, name)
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


def _of_hubs(engine: Engine) -> dict[str, str | None]:
    """This machine's identities, by name. Unlike a service's key, the user has no copy to paste again."""
    with suppress(WherewasiError):  # doctor names a damaged list
        return {hub.key_name: hub.url for hub in known_hubs.every(engine.home)}
    return {}


def _refuse_a_hubs(engine: Engine, name: str) -> None:
    if url := _of_hubs(engine).get(name.lower()):
        raise InvalidError(
            f"That is this machine's key for {url}, which would be shut out without it.",
            "`wherewasi hub unlink` or `wherewasi hub leave` ends its access, and removes the key.",
        )
