"""Showing the embedding space and its backlog, and switching to another."""

from contextlib import closing, suppress

from filelock import Timeout
from msgspec import Struct
from msgspec.structs import asdict

from wherewasi.config import ModelSettings
from wherewasi.config.save import save_settings
from wherewasi.config.settings import READERS
from wherewasi.engine import Engine
from wherewasi.model.errors import InvalidError, WherewasiError
from wherewasi.search import vector_space
from wherewasi.search.embeddings import providers
from wherewasi.search.embeddings.embedder import Progress
from wherewasi.search.model_choice import OFF, chosen_model, use_command
from wherewasi.search.reindex import worker_lock
from wherewasi.store import meta, search_documents, vectors


class Offer(Struct, frozen=True):
    """A change that is only inferred, and so waits for the user."""

    reason: str
    command: str


class Status(Struct, frozen=True):
    provider: str
    model: str
    url: str
    dimensions: int | None
    """None until the model has first been used."""
    embedded: int
    backlog: int
    """Passages that wait for a vector, and entries that are not yet read into passages."""
    downloaded: bool
    working: bool
    """Whether the background worker is running."""
    problem: str | None
    offer: Offer | None


def status(engine: Engine) -> Status:
    """Uses no network and no keyring."""
    settings = engine.reload_settings()
    with engine.store.reading() as connection:
        space, problem = vector_space.stored(connection), meta.read(connection, meta.EMBEDDING_FAILURE)
        embedded = vectors.count(connection)
        backlog = vectors.backlog(connection) + search_documents.queue_length(connection)
    shown = providers.resolved(settings.embeddings)
    offer = _offer_for_keys(engine, shown)
    try:
        chosen_model(settings, space)
    except WherewasiError as error:
        assert space is not None
        problem, offer = f"{error.message} {error.hint}", Offer(error.message, use_command(shown))
        shown = ModelSettings(space.provider, space.model, space.url)
    is_active = space is not None and space.is_for(shown)
    return Status(
        shown.provider,
        providers.model_to_run(shown),
        shown.url,
        space.dimensions if space and is_active else None,
        embedded * is_active,
        0 if shown.provider == OFF else backlog + embedded * (not is_active),
        downloaded=providers.is_here(shown),
        working=_is_working(engine),
        problem=None if shown.provider == OFF else problem,
        offer=offer,
    )


def use(engine: Engine, wanted: ModelSettings, progress: Progress | None = None) -> None:
    """The model is tried first: if it does not work, neither the settings nor the vectors change."""
    try:
        READERS["embeddings.url"](wanted.url)
    except ValueError as error:
        raise InvalidError(f"The address {error}.", "Give it as https://HOST/PATH.") from error
    if wanted.provider in ("local", OFF) and (wanted.url or wanted.key):
        raise InvalidError(
            "An address and a key are for a server.", "Leave them out, or use openai or ollama."
        )
    choice, measured = providers.resolved(wanted), None
    if wanted.provider != OFF:
        opened = providers.open_embedder(
            choice, engine.credentials, download=True, progress=progress, patient=True
        )
        with closing(opened) as embedder:
            measured = vector_space.measure(choice, embedder)
    values = asdict(wanted) | {"model": wanted.model and choice.model}
    save_settings(engine.home.config_file, "embeddings", values)
    engine.reload_settings()
    with engine.store.writing() as connection:
        meta.clear(connection, meta.EMBEDDING_FAILURE)
        space = vector_space.stored(connection)
        if measured and not (
            space and space.is_for(choice) and space.agrees(measured.probe, measured.dimensions)
        ):
            vector_space.adopt(connection, measured)


def _offer_for_keys(engine: Engine, choice: ModelSettings) -> Offer | None:
    openai, local = (providers.resolved(ModelSettings(name)) for name in ("openai", "local"))
    if choice.url == openai.url and not engine.credentials.has(choice.key or "openai"):
        return Offer("The key for OpenAI is gone. The local model needs none.", use_command(local))
    if (
        choice.provider == "local"
        and not engine.settings.embeddings_chosen
        and engine.credentials.has("openai")
    ):
        reason = "There is a key for OpenAI. Using it would send your notes and parts of your diffs there."
        return Offer(reason, use_command(openai))
    return None


def _is_working(engine: Engine) -> bool:
    try:
        with suppress(PermissionError), worker_lock(engine):
            pass
    except Timeout:
        return True
    return False
