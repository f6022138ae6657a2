from contextlib import ExitStack

# It reads the environment once, and must not see the address of a test's own hub.
import huggingface_hub.constants  # noqa: F401
import pytest

from tests.support.keyrings import without_keys
from wherewasi.config.credentials.lookup import Credentials
from wherewasi.config.settings import ModelSettings
from wherewasi.search.embeddings import model_files
from wherewasi.search.embeddings.providers import USUAL_MODELS, open_embedder


@pytest.fixture
def credentials(home, monkeypatch):
    without_keys(monkeypatch)
    return Credentials(home, "file")


@pytest.fixture
def local(credentials):
    with ExitStack() as stack:

        def opened(model="", download=True, **options):
            embedder = open_embedder(
                ModelSettings("local", str(model)), credentials, download=download, **options
            )
            stack.callback(embedder.close)
            return embedder

        yield opened


@pytest.fixture
def usual_files(local):
    """The real default model, downloaded if need be."""
    if not model_files.find(USUAL_MODELS["local"]):
        local()
    return model_files.find(USUAL_MODELS["local"])
