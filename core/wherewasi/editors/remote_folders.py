"""From a folder in a remote VS Code window to its clone on this machine."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from wherewasi.editors.known_files import written_at
from wherewasi.git.repository import Repository, normalise_url
from wherewasi.model.errors import WherewasiError
from wherewasi.model.places import Checkout
from wherewasi.system.paths import real_path


class Folder(NamedTuple):
    path: str
    origin: str | None = None


def local_folder(remote: str, folder: Folder, checkouts: Sequence[Checkout]) -> Path | None:
    kind, _, detail = remote.partition("+")
    if kind == "dev-container" and (mounted := _mounted_folder(detail)):
        return mounted
    if kind == "wsl" and os.getenv("WSL_DISTRO_NAME", "").lower() == detail.lower():
        return real_path(folder.path)
    roots = [checkout.path for checkout in checkouts]
    namesakes = [root for root in roots if root.name == Path(folder.path).name]
    if not folder.origin:
        return namesakes[0] if len(namesakes) == 1 else None
    origin = normalise_url(folder.origin, Path(folder.path))
    clones = [root for root in roots if _origin_of(root, written_at(root / ".git/config")) == origin]
    return max(clones, key=lambda root: root in namesakes, default=None)


def _mounted_folder(detail: str) -> Path | None:
    """The name holds the host's folder in hex, bare or in JSON. One with an `@` is on yet another machine."""
    with suppress(ValueError, LookupError, TypeError):
        text = bytes.fromhex(detail).decode()
        path = json.loads(text)["hostPath"] if text.startswith("{") else text
        if os.path.isabs(path) and os.path.isdir(path):  # noqa: PTH112, PTH117 - these never raise
            return real_path(path)
    return None


@lru_cache(maxsize=512)
def _origin_of(root: Path, _config_written_at: float) -> str | None:
    try:
        return Repository.at(root).origin
    except WherewasiError:
        return None
