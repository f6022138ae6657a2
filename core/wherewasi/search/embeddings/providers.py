"""From a choice in the settings to an embedder. Importing this loads no model or HTTP library."""

import os
from pathlib import Path

from msgspec.structs import replace

from wherewasi.config.credentials.lookup import Credentials
from wherewasi.config.settings import ModelSettings
from wherewasi.model.errors import InvalidError
from wherewasi.net.model_servers import USUAL_URLS, default_url
from wherewasi.search.embeddings import model_files
from wherewasi.search.embeddings.embedder import Embedder, Progress

USUAL_MODELS = {
    "local": "Xenova/all-MiniLM-L6-v2",
    "openai": "text-embedding-3-small",
    "ollama": "nomic-embed-text",
}
ALIASES = {"multilingual": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"}
# The model that an ONNX export was made from. Their vectors agree, so the two share one space.
_ORIGINALS = {USUAL_MODELS["local"]: "sentence-transformers/all-MiniLM-L6-v2"}


def resolved(choice: ModelSettings) -> ModelSettings:
    """With the provider's usual model and address filled in."""
    if choice.provider not in USUAL_MODELS:
        return choice
    model = choice.model.strip() or USUAL_MODELS[choice.provider]
    if choice.provider != "local":
        return replace(choice, model=model, url=choice.url.rstrip("/") or default_url(choice.provider))
    model = ALIASES.get(model, model)
    # Told by its spelling alone, so that the current folder cannot change what a hub name means.
    if not model_files.is_hub_name(model):
        model = os.path.normpath(Path(os.path.expanduser(model)).absolute())  # noqa: PTH111 - never raises
    return replace(choice, model=model, url="")


def model_to_run(choice: ModelSettings) -> str:
    """Name the model that embeds for this choice. Without onnxruntime, an export's original stands in."""
    model = resolved(choice).model
    if choice.provider == "local" and not model_files.has_onnxruntime():
        return _ORIGINALS.get(model, model)
    return model


def is_here(choice: ModelSettings) -> bool:
    """Whether it can be opened with no download. Uses no network."""
    return choice.provider != "local" or model_files.find(model_to_run(choice)) is not None


def open_embedder(
    choice: ModelSettings,
    credentials: Credentials,
    *,
    download: bool,
    progress: Progress | None = None,
    patient: bool = False,
) -> Embedder:
    """`patient` is for work that nobody waits on: it retries a server, and checksums a downloaded model."""
    choice = resolved(choice)
    if choice.provider == "local":
        from wherewasi.search.embeddings.local import open_local

        return open_local(model_to_run(choice), download=download, progress=progress, verify=patient)
    if choice.provider in USUAL_URLS:
        from wherewasi.search.embeddings.remote import RemoteEmbedder

        return RemoteEmbedder(choice, credentials, patient)
    raise InvalidError("Search by meaning is off.", "`wherewasi embeddings use local` turns it on.")
