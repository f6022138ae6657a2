"""Turning text into vectors, here or on a server. Importing this loads no model library."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Progress = Callable[[str, int, int], None]
"""Takes what is being done, how much of it is done, and how much there is."""


class Embedder(Protocol):
    batch_size: int
    """How many texts are worth passing at once."""

    def embed(self, texts: Sequence[str], *, query: bool = False) -> "NDArray[np.float32]":
        """A unit vector for each text. Every failure is a `WherewasiError`."""

    def close(self) -> None: ...
