"""The one embedding space that the stored vectors are in, and what its cosines mean."""

import json
import math
import secrets
from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import asdict, fields
from sqlalchemy import Connection

from wherewasi.config import ModelSettings
from wherewasi.store import meta, vectors

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from wherewasi.search.embeddings.embedder import Embedder

# One model scores unrelated texts near 0 and another near 0.75, so each is first measured on these.
_QUESTIONS_AND_NOTES = (
    (
        "why is the page slow to load?",
        "The dashboard takes eight seconds because it runs a query for each row",
    ),
    ("how do we ship a new version?", "A release is a signed tag on main, which the pipeline then publishes"),
    ("what broke the nightly build?", "The overnight job fails since the compiler image was upgraded"),
    (
        "where are uploaded photos kept?",
        "Users' images go to an object store, under a folder for each account",
    ),
    ("who looks after the mobile app?", "The Android and iOS clients belong to the platform team"),
    ("why do emails arrive twice?", "The mail worker retries after a time-out and sends the message again"),
    ("what uses all the memory?", "The parser holds every document in RAM until the process ends"),
    ("when is the team's planning meeting?", "We plan the sprint on Monday mornings at ten"),
    ("how are prices converted to euros?", "Exchange rates are fetched daily and applied at checkout"),
    ("which editor settings do I like?", "I prefer a dark theme, a large font and four spaces to indent"),
    (
        "why does the test fail only sometimes?",
        "The flaky spec depends on the order in which two threads finish",
    ),
    ("how is the database restored?", "To recover, load last night's dump and replay the write-ahead log"),
)
PROBE = _QUESTIONS_AND_NOTES[0][1]
_LEAST_SPREAD = 0.01
_SAME_MODEL_COSINE = 0.9
_PROBED_NUMBERS = 256


class Space(Struct, frozen=True):
    id: str
    provider: str
    model: str
    url: str
    dimensions: int
    unrelated: float
    """The usual cosine between a question and a note that has nothing to do with it."""
    related: float
    """The same for a note that answers it."""
    probe: list[float]
    """The start of `PROBE`'s vector, which shows when another model has taken this one's name."""

    def is_for(self, choice: ModelSettings) -> bool:
        return (self.provider, self.model, self.url) == (choice.provider, choice.model, choice.url)

    def agrees(self, probe: Sequence[float], dimensions: int) -> bool:
        """Whether a model that gives this vector for `PROBE` is the one that made the space."""
        then, now = self.probe, probe[: len(self.probe)]
        product = sum(one * other for one, other in zip(then, now, strict=False))
        return dimensions == self.dimensions and product >= _SAME_MODEL_COSINE * math.hypot(
            *then
        ) * math.hypot(*now)

    def relatedness(self, cosines: "NDArray[np.float32]") -> "NDArray[np.float32]":
        """0 for an unrelated note and 1 for a typical answer, whatever the model."""
        return (cosines - self.unrelated) / max(self.related - self.unrelated, _LEAST_SPREAD)


def stored(connection: Connection) -> Space | None:
    if not (text := meta.read(connection, meta.EMBEDDING_SPACE)):
        return None
    found = json.loads(text)
    return Space(*(found[each.name] for each in fields(Space)))


def measure(choice: ModelSettings, embedder: "Embedder") -> Space:
    questions, notes = zip(*_QUESTIONS_AND_NOTES, strict=True)
    embedded = embedder.embed(notes)
    cosines = embedder.embed(questions, query=True) @ embedded.T
    related, count = float(cosines.trace()), len(notes)
    return Space(
        secrets.token_hex(8),
        choice.provider,
        choice.model,
        choice.url,
        dimensions=embedded.shape[1],
        unrelated=(float(cosines.sum()) - related) / (count * count - count),
        related=related / count,
        probe=[round(float(number), 4) for number in embedded[0, :_PROBED_NUMBERS]],
    )


def adopt(connection: Connection, space: Space) -> None:
    """Vectors of two models cannot be compared, so every passage goes back into the backlog."""
    vectors.start_over(connection)
    meta.save(connection, meta.EMBEDDING_SPACE, json.dumps(asdict(space)))
    meta.clear(connection, meta.EMBEDDING_FAILURE)
