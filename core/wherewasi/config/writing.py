"""Changing config.toml on the user's behalf, with their comments and layout kept."""

import os
import tempfile
from collections.abc import Mapping
from pathlib import Path

import tomlkit
from tomlkit.exceptions import TOMLKitError

from wherewasi.errors import InvalidError, UnavailableError
from wherewasi.model.encodings import encoding_of


def save_settings(path: Path, section: str, values: Mapping[str, str | bool | list[str]]) -> None:
    """An empty value removes its key."""
    path = path.resolve()  # it may be a link into a folder of dotfiles
    try:
        raw = path.read_bytes() if path.exists() else b""
        document = tomlkit.parse(raw.decode(encoding_of(raw[:4])).replace("\r\n", "\n"))
        if not isinstance(table := document.setdefault(section, tomlkit.table()), dict):
            raise ValueError(f"`{section}` is not a section")
        for key, value in values.items():
            if value:
                table[key] = value
            else:
                table.pop(key, None)
        _replace(path, tomlkit.dumps(document).replace("\n", "\r\n" if b"\r\n" in raw else "\n"))
    except (TOMLKitError, ValueError) as error:
        raise InvalidError(
            f"{path} has a mistake, so it was left as it is ({error}).", "Correct it, and try again."
        ) from error
    except OSError as error:
        raise UnavailableError(
            f"Cannot change {path}: {error.strerror}.", f"Make it writable, or edit its [{section}] yourself."
        ) from error


def _replace(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        with (draft := Path(folder, "draft")).open("wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        draft.chmod(path.stat().st_mode if path.exists() else 0o600)
        draft.replace(path)
