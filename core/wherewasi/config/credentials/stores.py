"""The two places where keys are kept."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from wherewasi.config.credentials.private_table import PrivateTable
from wherewasi.model import limits
from wherewasi.model.errors import UnavailableError
from wherewasi.model.text import well_formed
from wherewasi.system.deadlines import within
from wherewasi.system.home import Home

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

T = TypeVar("T")

_IF_DAMAGED = "Delete it, and store the keys again with `wherewasi keys set`."
_OTHER_WAYS = (
    'put credentials = "file" at the top of config.toml to keep keys in an owner-only file. '
    "A service's key can also come from its variable, such as OPENAI_API_KEY."
)


class FileStore:
    def __init__(self, home: Home) -> None:
        self._file = PrivateTable(home.data_dir / "keys.json", str, _IF_DAMAGED)

    def names(self) -> list[str]:
        return list(self._file.read())

    def get(self, name: str) -> str | None:
        return self._file.read().get(name)

    def set(self, name: str, key: str) -> None:
        self._file.change(name, key)

    def remove(self, name: str) -> None:
        self._file.change(name, None)


class KeyringStore:
    """The names are listed in the home, because any question to a keyring may open a dialog."""

    def __init__(self, home: Home) -> None:
        self._list = PrivateTable(home.data_dir / "key-names.json", str, _IF_DAMAGED)
        self._service = f"wherewasi {well_formed(str(home.data_dir))}"

    def names(self) -> list[str]:
        return list(self._list.read())

    def get(self, name: str) -> str | None:
        if name not in self.names():
            return None
        return _ask_keyring(lambda ring: ring.get_password(self._service, name))

    def set(self, name: str, key: str) -> None:
        def write(ring: "KeyringBackend") -> str | None:
            ring.set_password(self._service, name, key)
            return ring.get_password(self._service, name)

        if _ask_keyring(write) != key:
            raise UnavailableError(
                "The keyring took the key but did not keep it.",
                f"Check PYTHON_KEYRING_BACKEND and keyringrc.cfg, or {_OTHER_WAYS}",
            )
        self._list.change(name, "keyring")

    def remove(self, name: str) -> None:
        def delete(ring: "KeyringBackend") -> None:
            if ring.get_password(self._service, name) is not None:
                ring.delete_password(self._service, name)

        _ask_keyring(delete)
        self._list.change(name, None)


def _ask_keyring(question: Callable[["KeyringBackend"], T]) -> T:
    import keyring
    from keyring.errors import KeyringLocked, NoKeyringError

    try:
        return within(limits.KEYRING_SECONDS, lambda: question(keyring.get_keyring()))
    except TimeoutError:
        cause, remedy = f"The keyring gave no answer in {limits.KEYRING_SECONDS:g} s.", "Unlock it"
    except KeyringLocked:
        cause, remedy = "The keyring is locked.", "Unlock it"
    except NoKeyringError:
        cause, remedy = "There is no keyring here.", "Start one, such as GNOME Keyring or KWallet"
    except Exception as error:
        # Backends raise anything, and their words might hold the key.
        cause, remedy = f"The keyring cannot be used ({type(error).__name__}).", "Start and unlock it"
    raise UnavailableError(cause, f"{remedy}, or {_OTHER_WAYS}")
