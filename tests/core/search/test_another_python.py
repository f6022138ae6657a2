"""One journal, used with and without the libraries that have no wheels for the newest Python."""

import json
import re
import runpy
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.support.disk import sql
from wherewasi.search import stemmer

pytestmark = pytest.mark.skipif(not find_spec("onnxruntime"), reason="it needs a Python with both kinds")

EXPORT, ORIGINAL = "Xenova/all-MiniLM-L6-v2", "sentence-transformers/all-MiniLM-L6-v2"
# Model-labelled. A question and its note share no word.
BEFORE = {
    "users keep getting logged out": "Sign-in tokens expire too early",
    "the picture looks fuzzy on mobile": "The logo is blurry on phones",
    "billing totals are off by a cent": "Invoices are rounded twice",
}
AFTER = {
    "which message broker did we pick?": "Went with Kafka over RabbitMQ, for replay",
    "dates are wrong for people abroad": "Timestamps were stored in local time instead of UTC",
}
HIDING = """
import sys
sys.modules.update(dict.fromkeys(sys.argv.pop(1).split()))
from wherewasi.cli.start import main
main()
"""
ALL_VECTORS = "SELECT * FROM vectors ORDER BY 1"


def search_check(cli, repo):
    return next(each for each in cli.json(repo.path, "doctor")["checks"] if each["name"] == "search")


@pytest.mark.parametrize("had_onnxruntime", [True, False])
@pytest.mark.parametrize("settings", ["", f'[embeddings]\nprovider = "local"\nmodel = "{EXPORT}"'])
def test_vectors_stay_right_when_onnxruntime_comes_or_goes(cli, notes, repo, home, settings, had_onnxruntime):
    notes.configure(settings)
    kept = []
    for has_onnxruntime, pairs in ((had_onnxruntime, BEFORE), (not had_onnxruntime, BEFORE | AFTER)):
        notes.remember_apart(*list(pairs.values())[len(kept) :])
        with pytest.MonkeyPatch.context() as python:
            if not has_onnxruntime:
                python.setitem(sys.modules, "onnxruntime", None)
            assert cli.json(repo.path, "reindex")["embedded"] == len(pairs) - len(kept)
            for question, note in pairs.items():
                found = cli.json(repo.path, "search", question)
                assert (found["mode"], found["results"][0]["text"]) == ("hybrid", note)
            assert cli.json(repo.path, "search", "banana bread recipe")["coverage"]["band"] == "gap"
            check = search_check(cli, repo)
        model, runtime = (EXPORT, "in onnxruntime") if has_onnxruntime else (ORIGINAL, "in numpy")
        assert (check["ok"], model in check["detail"], runtime in check["detail"]) == (True, True, True)
        assert sql(home.store_file, ALL_VECTORS)[: len(kept)] == kept
        kept = sql(home.store_file, ALL_VECTORS)


@pytest.mark.parametrize(("first", "then"), [("", "Stemmer"), ("Stemmer", "")])
def test_words_stay_right_when_the_stemmer_changes(notes, repo, home, first, then):
    def found(missing, question):
        command = [sys.executable, "-c", HIDING, missing, "search", question, "--json"]
        return {
            each["text"] for each in json.loads(subprocess.check_output(command, cwd=repo.path))["results"]
        }

    notes.remember_apart("Retries are failing", "The logo is blurry")
    assert found(first, "retried") == {"Retries are failing"}
    # As if the first stemmer had cut the word elsewhere.
    sql(home.store_file, "DELETE FROM search_words")
    sql(home.store_file, "UPDATE search_documents SET digest = id")
    notes.remember("It retries for ever")
    assert found(then, "retrying") == {"Retries are failing", "It retries for ever"}


def test_both_stemmers_give_the_same_stems(monkeypatch):
    pages = Path(__file__).parents[3].glob("docs/*.md")
    words = {word for page in pages for word in re.findall(r"[^\W\d_]+", page.read_text("utf-8").casefold())}
    monkeypatch.setitem(sys.modules, "Stemmer", None)
    in_python = runpy.run_path(stemmer.__file__)["stem"]
    assert len(words) > 1000
    assert [word for word in words if in_python(word) != stemmer.stem(word)] == []
