"""The model is loaded beside a command's other work, and that changes nothing but the time."""

import subprocess
import sys

import pytest

from wherewasi.search.embeddings import providers
from wherewasi.search.head_start import model_loading


@pytest.fixture
def opened(monkeypatch):
    """Whether each opening of a model was allowed to download it."""
    calls, open_embedder = [], providers.open_embedder

    def record(*arguments, **options):
        calls.append(options["download"])
        return open_embedder(*arguments, **options)

    monkeypatch.setattr(providers, "open_embedder", record)
    return calls


def test_a_model_that_cannot_be_loaded_is_reported_by_the_search(notes, engine, tmp_path, opened):
    notes.configure(f"[embeddings]\nmodel = '{tmp_path}'\n").remember("the queue is slow")
    with model_loading(engine):
        pass
    results = notes.search("queue")
    assert (opened, len(results.hits)) == ([False, True], 1)
    assert "There is no model" in results.notices[0]


def test_a_server_is_not_called_before_there_is_a_question(notes, engine, model_server, opened):
    notes.serve_from(model_server)
    with model_loading(engine):
        pass
    assert opened == []


def test_the_programs_that_we_start_keep_their_threads(monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    child = "import os; print(os.getenv('OPENBLAS_NUM_THREADS'))"
    parent = (
        "import subprocess, sys; from wherewasi.search import head_start;"
        "print('numpy' in sys.modules, flush=True);"
        f"head_start._import_numpy(); subprocess.run([sys.executable, '-c', {child!r}])"
    )
    assert subprocess.check_output([sys.executable, "-c", parent], text=True).split() == ["False", "None"]
