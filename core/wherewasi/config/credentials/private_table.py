"""Named values in a JSON file that only its owner can read, and that is replaced whole."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Generic, TypeVar

from wherewasi.model import limits
from wherewasi.model.errors import UnavailableError
from wherewasi.system.atomic_write import write_atomically
from wherewasi.system.home import make_private_folder

_Value = TypeVar("_Value")


class PrivateTable(Generic[_Value]):
    def __init__(self, path: Path, holds: type[_Value], if_damaged: str) -> None:
        self._path, self._holds, self._if_damaged = path, holds, if_damaged

    def read(self) -> dict[str, _Value]:
        try:
            table = json.loads(self._path.read_bytes())
        except FileNotFoundError:
            return {}
        except OSError as error:
            raise self._unusable(error) from error
        except ValueError:
            table = None
        if not isinstance(table, dict) or not all(isinstance(each, self._holds) for each in table.values()):
            raise self.damaged()
        return table

    def damaged(self) -> UnavailableError:
        return UnavailableError(f"{self._path} is damaged.", self._if_damaged)

    def change(self, name: str, value: _Value | None) -> None:
        with self.changing() as table:
            table.pop(name, None)
            if value is not None:
                table[name] = value

    @contextmanager
    def changing(self) -> Iterator[dict[str, _Value]]:
        """Other writers wait meanwhile. After an error nothing is written."""
        from filelock import FileLock

        make_private_folder(self._path.parent)
        try:
            with FileLock(self._path.with_suffix(".lock"), timeout=limits.STORE_WAIT_SECONDS, mode=0o600):
                yield (table := self.read())
                write_atomically(self._path, json.dumps(table, indent=2, sort_keys=True).encode())
        except OSError as error:
            raise self._unusable(error) from error

    def _unusable(self, error: OSError) -> UnavailableError:
        return UnavailableError(
            f"Cannot use {self._path}: {error.strerror or 'another command holds it'}.",
            "Check its permissions and the free space, then try again.",
        )
