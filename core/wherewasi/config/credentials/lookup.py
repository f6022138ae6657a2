"""Keys for outside services: from the environment, else from the keyring or an owner-only file."""

import os
import re

from msgspec import Struct

from wherewasi.config.credentials.stores import FileStore, KeyringStore
from wherewasi.model import limits
from wherewasi.model.errors import InvalidError, NotFoundError
from wherewasi.system.home import Home

ENVIRONMENT = "environment"

_VARIABLES = {
    "openai": ("OPENAI_API_KEY",),
    "ollama": ("OLLAMA_API_KEY",),
    "github": ("GH_TOKEN", "GITHUB_TOKEN"),
    "gitlab": ("GITLAB_TOKEN",),
    "jira": ("JIRA_API_TOKEN",),
    "tavily": ("TAVILY_API_KEY",),
    "brave": ("BRAVE_API_KEY", "BRAVE_SEARCH_API_KEY"),
}
# Short, so that a key given where its name belongs is refused instead of shown.
_NAME = re.compile(r"[a-z][a-z0-9_-]{0,23}")
_INVISIBLE = " \t\r\n\u00a0\u200b\ufeff"


class KeySource(Struct, frozen=True):
    name: str
    source: str
    """`environment`, `keyring` or `file`."""
    variable: str | None
    stored: bool
    """A stored key may be hidden by a variable."""


class Credentials:
    def __init__(self, home: Home, kind: str) -> None:
        self.kind = kind
        self._store = FileStore(home) if kind == "file" else KeyringStore(home)

    def get(self, name: str) -> str | None:
        """May wait for the keyring, but only if a key of that name was put there."""
        name = checked_name(name)
        if variable := variable_in_use(name):
            return _checked_key(os.environ[variable], f"The key in {variable}")
        key = self._store.get(name)
        return _checked_key(key, f"The stored {name} key") if key else None

    def has(self, name: str) -> bool:
        """Never touches the keyring."""
        name = name.lower()
        return bool(variable_in_use(name)) or name in self._store.names()

    def set(self, name: str, key: str) -> None:
        self._store.set(checked_name(name), _checked_key(key, "The key"))

    def remove(self, name: str) -> None:
        name = checked_name(name)
        if name not in self._store.names():
            variable = variable_in_use(name)
            raise NotFoundError(
                f"No {name} key is stored in the {self.kind}.",
                f"It comes from {variable}; unset that." if variable else "`wherewasi keys list` names them.",
            )
        self._store.remove(name)

    def sources(self) -> list[KeySource]:
        """Every stored key, and those of the known services in the environment. Never touches the keyring."""
        stored = self._store.names()
        variables = {name: variable_in_use(name) for name in sorted({*stored, *_VARIABLES})}
        return [
            KeySource(name, ENVIRONMENT if variable else self.kind, variable, name in stored)
            for name, variable in variables.items()
            if variable or name in stored
        ]


def variables_of(name: str) -> tuple[str, ...]:
    return _VARIABLES.get(name) or (f"{name.upper().replace('-', '_')}_API_KEY",)


def remedy_for(name: str) -> str:
    """How to supply a key that is missing, or replace one that was refused."""
    if variable := variable_in_use(name):
        return f"Put a valid key in {variable}, or unset it and run `wherewasi keys set {name}`."
    return f"Run `wherewasi keys set {name}`, or set {variables_of(name)[0]}."


def checked_name(name: str) -> str:
    if not _NAME.fullmatch(name.lower()):
        raise InvalidError(
            "A key's name is a word of up to 24 letters, digits, - and _, such as openai.",
            "Give the name, not the key itself. `wherewasi keys set NAME` asks for the key.",
        )
    return name.lower()


def variable_in_use(name: str) -> str | None:
    return next((each for each in variables_of(name) if os.getenv(each, "").strip(_INVISIBLE)), None)


def _checked_key(pasted: str, subject: str) -> str:
    key = pasted.strip(_INVISIBLE)
    if not key:
        fault = "is empty"
    elif len(key) > limits.KEY_CHARS:
        fault = f"is longer than {limits.KEY_CHARS:,} characters"
    elif not re.fullmatch(r"[!-~]+", key):
        fault = "has a space, a line break or a character that is not ASCII in it"
    else:
        return key
    raise InvalidError(f"{subject} {fault}.", "Copy the key again, with nothing around it.")
