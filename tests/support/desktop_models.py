"""Models for the search window: the real default one, and a hub whose download never ends."""

import hashlib

from tests.support.model_servers import Handler, LoopbackServer
from wherewasi.config import ModelSettings
from wherewasi.search.embeddings import model_files, providers

_WEIGHTS = "onnx/model_quantized.onnx"
_FILES = {"config.json": b"{}", "tokenizer.json": b"{}", _WEIGHTS: bytes(5 * 2**20)}


def usual_model():
    """The variables with which a process on a private desktop finds it. It is downloaded if need be."""
    if not providers.is_here(ModelSettings("local")):
        from wherewasi.search.embeddings.downloads import fetch

        fetch(providers.USUAL_MODELS["local"], None)
    return {"HF_HUB_CACHE": str(model_files.cache_folder())}


class _HubHandler(Handler):
    def do_HEAD(self):
        if (content := _FILES.get(self.path.partition("/resolve/main/")[2])) is None:
            return self.begin(404, 0, {})
        self.begin(
            200, len(content), {"ETag": hashlib.sha256(content).hexdigest(), "X-Repo-Commit": "c" * 40}
        )
        return content

    def do_GET(self):
        self.wfile.write((self.do_HEAD() or b"")[: 2 * 2**20])
        if self.path.endswith(_WEIGHTS):
            self.server.owner.has_stalled = True
            self.server.owner.closing.wait()


class StallingHub(LoopbackServer):
    """It sends two fifths of the weights."""

    handler = _HubHandler
    has_stalled = False

    def variables(self, cache):
        return {"HF_ENDPOINT": self.url, "HF_HUB_CACHE": str(cache)}
