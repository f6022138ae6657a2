"""Downloading the real default model from a hub on loopback, into an empty cache."""

import hashlib
import os
import subprocess
import sys
import time

import pytest

from tests.support.desktop import eventually
from tests.support.model_servers import Handler, LoopbackServer
from wherewasi.config.settings import ModelSettings
from wherewasi.model.errors import InvalidError, NotFoundError, UnavailableError
from wherewasi.search.embeddings import model_files
from wherewasi.search.embeddings.providers import is_here

MODEL = "acme/mini"
CHOICE = ModelSettings("local", MODEL)
WEIGHTS = "onnx/model_quantized.onnx"
NEEDED = ["config.json", "tokenizer.json", "1_Pooling/config.json", WEIGHTS]


class HubHandler(Handler):
    def do_HEAD(self):
        hub = self.server.owner
        name = self.path.removeprefix(f"/{MODEL}/resolve/main/")
        hub.requests.append((self.command, name, self.headers))
        if hub.token and self.headers["Authorization"] != f"Bearer {hub.token}":
            return self.begin(401, 0, {})
        if (content := hub.files.get(name)) is None:
            return self.begin(404, 0, {})
        headers = {"ETag": checksum(name, content), "X-Repo-Commit": "c" * 40, "X-HF-Warning": "Sign in."}
        self.begin(200, len(content), headers)
        return content

    def do_GET(self):
        hub, content = self.server.owner, self.do_HEAD()
        fault = hub.fault if self.path.endswith(WEIGHTS) else None
        if fault == "garble":
            content = content[:-1] + b"?"
        self.wfile.write(content[:1000] if fault in ("drop", "stall") else content)
        if fault == "stall":
            hub.closing.wait()


def checksum(name, content):
    if name.endswith(".json"):
        return hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest()
    return hashlib.sha256(content).hexdigest()


class Hub(LoopbackServer):
    handler = HubHandler

    def __init__(self, files):
        self.files, self.requests, self.fault, self.token = files, [], None, None

    @property
    def fetched(self):
        return [name for method, name, _ in self.requests if method == "GET"]


@pytest.fixture
def hub(usual_files, tmp_path, monkeypatch):
    files = {name: (usual_files.folder / name).read_bytes() for name in (*model_files.REQUIRED, WEIGHTS)}
    files |= {"1_Pooling/config.json": b"{}", "onnx/model.onnx": b"large", "model.safetensors": b"large"}
    with Hub(files) as hub:
        for name in ("HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setenv("HF_TOKEN", "hf_mine")
        yield hub


def test_only_what_is_needed_is_fetched_once_with_progress_and_no_token(local, hub, capfd):
    steps = []
    assert not is_here(CHOICE)
    assert local(MODEL, progress=lambda *step: steps.append(step)).embed(["a"]).shape == (1, 384)
    total = sum(len(hub.files[name]) for name in NEEDED)
    done = [step[1] for step in steps]
    assert (done[0], done, steps[-1]) == (0, sorted(done), (f"Downloading {MODEL}", total, total))
    assert len(set(done)) > 20
    assert (hub.fetched, is_here(CHOICE), capfd.readouterr()) == (NEEDED, True, ("", ""))
    assert not any("Authorization" in headers for *_, headers in hub.requests)
    hub.requests.clear()
    local(MODEL, patient=True)
    assert hub.requests == []


def test_nothing_is_downloaded_unless_allowed(local, hub):
    with pytest.raises(UnavailableError, match="not been downloaded"):
        local(MODEL, download=False)
    assert hub.requests == []


@pytest.mark.parametrize(("fault", "cause"), [("drop", "connection failed"), ("garble", "damaged")])
def test_a_bad_transfer_is_not_kept_and_the_next_works(local, hub, monkeypatch, capfd, fault, cause):
    monkeypatch.setattr(time, "sleep", lambda _: None)
    hub.fault = fault
    with pytest.raises(UnavailableError, match=cause):
        local(MODEL)
    assert (is_here(CHOICE), capfd.readouterr()) == (False, ("", ""))
    hub.fault = None
    assert len(local(MODEL).embed(["a"])) == 1


def test_a_killed_download_is_not_taken_for_whole_and_its_remains_are_cleared(local, hub):
    hub.fault = "stall"
    program = f"from wherewasi.search.embeddings.downloads import fetch; fetch({MODEL!r}, None)"
    with subprocess.Popen([sys.executable, "-c", program]) as process:
        try:
            eventually(lambda: WEIGHTS in hub.fetched, "the weights are on their way")
        finally:
            process.kill()
    [part] = model_files.cache_folder().rglob("*.incomplete")
    assert not is_here(CHOICE)
    os.utime(part, (0, 0))
    hub.fault = None
    assert len(local(MODEL).embed(["a"])) == 1
    assert not part.exists()


@pytest.mark.parametrize("name", NEEDED)
def test_a_truncated_file_is_named_and_fetched_again(local, hub, name):
    local(MODEL).close()
    (model_files.find(MODEL).folder / name).write_bytes(hub.files[name][: len(hub.files[name]) // 2])
    hub.requests.clear()
    with pytest.raises(UnavailableError, match=f"damaged {name}"):
        local(MODEL, download=False)
    assert len(local(MODEL).embed(["a"])) == 1
    assert hub.fetched == [name]


def test_weights_that_load_but_have_changed_are_caught_before_backlog_work(local, hub):
    local(MODEL).close()
    with (model_files.find(MODEL).folder / WEIGHTS).open("r+b") as file:
        file.seek(5_000_000)
        file.write(bytes(100))
    with pytest.raises(UnavailableError, match="damaged"):
        local(MODEL, download=False, patient=True)


def test_an_unreachable_hub_is_not_tried_again(local, hub, monkeypatch):
    with Hub({}) as stopped:
        monkeypatch.setenv("HF_ENDPOINT", stopped.url)
    pauses = []
    monkeypatch.setattr(time, "sleep", pauses.append)
    with pytest.raises(UnavailableError, match="connection failed"):
        local(MODEL)
    assert pauses == []


def test_offline_mode_is_obeyed(local, hub, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(UnavailableError, match="HF_HUB_OFFLINE"):
        local(MODEL)
    assert hub.requests == []


def test_a_cache_that_cannot_be_written_is_named(local, hub, tmp_path):
    (tmp_path / "hf").write_text("a file")
    with pytest.raises(UnavailableError, match="hf/hub"):
        local(MODEL)


def test_the_token_is_sent_once_the_hub_asks_for_one(local, hub):
    hub.token = "hf_another"
    with pytest.raises(NotFoundError, match="no public model"):
        local(MODEL)
    hub.token = "hf_mine"
    assert len(local(MODEL).embed(["a"])) == 1


@pytest.mark.parametrize("name", ["acme/other", "acme/a--b"])
def test_an_unknown_model_is_not_found(local, hub, name):
    with pytest.raises(NotFoundError, match=name):
        local(name)


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["tokenizer.json"], "no ONNX or safetensors"),
        (["model.safetensors"], "no tokenizer.json"),
        (["tokenizer.json", "model.safetensors"], "it is mpnet"),
    ],
)
def test_a_model_that_cannot_run_is_refused_before_its_weights_are_fetched(local, hub, names, cause):
    hub.files = {"config.json": b'{"model_type": "mpnet"}'} | dict.fromkeys(names, b"{}")
    with pytest.raises(InvalidError, match=cause):
        local(MODEL)
    assert set(hub.fetched) <= {"config.json"}


def test_without_onnxruntime_only_weights_that_numpy_runs_will_do(hub, local, usual_files, monkeypatch):
    local(MODEL)
    del hub.files["model.safetensors"]
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert not is_here(CHOICE)
    with pytest.raises(InvalidError, match="no safetensors weights, and onnxruntime is not installed"):
        local(MODEL)
    with pytest.raises(NotFoundError, match="runs without onnxruntime"):
        local(usual_files.folder)
