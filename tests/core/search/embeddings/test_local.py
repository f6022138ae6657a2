"""The real models, from the Hugging Face cache. The first run downloads them."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

from wherewasi.config.settings import ModelSettings
from wherewasi.model.errors import InvalidError, NotFoundError
from wherewasi.search.embeddings.inputs import Prompts
from wherewasi.search.embeddings.providers import is_here, resolved

NOTES = [
    "The login token expires too early",
    "The database migration locks the orders table",
    "The button has the wrong colour on the settings page",
]


@pytest.fixture
def folder(usual_files, tmp_path):
    return shutil.copytree(
        usual_files.folder, tmp_path / "my model", ignore=shutil.ignore_patterns("model.onnx")
    )


def configure(folder, name, **settings):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text(json.dumps(settings))


def test_the_usual_model_finds_a_note_by_its_meaning(local):
    embedder = local()
    notes = embedder.embed(NOTES)
    queries = embedder.embed(
        ["users get signed out", "schema change blocks writes", "UI styling"], query=True
    )
    assert (notes.shape, notes.dtype) == ((3, 384), np.float32)
    assert np.allclose(np.linalg.norm(notes, axis=1), 1)
    assert (queries @ notes.T).argmax(axis=1).tolist() == [0, 1, 2]


def test_the_multilingual_model_matches_across_languages(local):
    embedder = local("multilingual")
    for queries in (
        ["Die Anmeldung läuft zu früh ab", "Datenbanktabelle ist gesperrt", "falsche Farbe der Schaltfläche"],
        ["вход в систему истекает слишком рано", "таблица базы данных заблокирована", "неверный цвет кнопки"],
        ["登录过早失效", "数据库表被锁住了", "按钮的颜色不对"],
    ):
        scores = embedder.embed(queries, query=True) @ embedder.embed(NOTES).T
        assert scores.argmax(axis=1).tolist() == [0, 1, 2]
        assert scores.diagonal().min() > 0.4


def test_numpy_agrees_with_onnx_on_the_same_model(local, usual_files, tmp_path):
    from huggingface_hub import hf_hub_download

    from wherewasi.search.embeddings.downloads import configure_hub

    configure_hub()
    sources = {
        "model.onnx": ("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"),
        "model.safetensors": ("sentence-transformers/all-MiniLM-L6-v2", "model.safetensors"),
    }
    vectors = []
    for name, source in sources.items():
        folder = shutil.copytree(usual_files.folder, tmp_path / name, ignore=shutil.ignore_patterns("onnx"))
        (folder / name).symlink_to(hf_hub_download(*source, token=False))
        vectors.append(local(folder).embed([*NOTES, "", " ".join(NOTES * 20)]))
    assert np.allclose(*vectors, atol=1e-5)


def test_a_vector_does_not_depend_on_the_other_texts(local):
    embedder = local()
    assert np.array_equal(embedder.embed(NOTES)[1], embedder.embed(NOTES[1:2])[0])


def test_any_text_has_a_vector(local):
    embedder = local()
    vectors = embedder.embed(["", " \n", "\ud800 \udce9", "\0", "🙂", "x" * 1_000_000])
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert len(embedder.embed([])) == 0


@pytest.mark.parametrize(("stated", "read"), [(512, 256), (64, 64)])
def test_text_counts_up_to_the_token_limit(local, folder, stated, read):
    configure(folder, "sentence_bert_config.json", max_seq_length=stated)
    # Two of the tokens mark the start and the end.
    texts = ["word " * count + last for count in (read - 3, read - 2) for last in ("cat", "dog")]
    vectors = local(folder).embed(texts)
    assert (np.array_equal(*vectors[:2]), np.array_equal(*vectors[2:])) == (False, True)


@pytest.mark.parametrize("settings", [{"pooling_mode_cls_token": True}, {"pooling_mode": "cls"}])
def test_the_models_own_pooling_is_used(local, folder, settings):
    configure(folder, "1_Pooling/config.json", pooling_mode_cls_token=False, pooling_mode_mean_tokens=True)
    mean = local(folder).embed(NOTES)
    assert np.array_equal(mean, local().embed(NOTES))
    configure(folder, "1_Pooling/config.json", **settings)
    assert not np.allclose(local(folder).embed(NOTES), mean, atol=0.01)


def test_the_models_own_prompts_are_used(local, folder):
    configure(folder, "config_sentence_transformers.json", prompts={"query": "find: ", "document": "note: "})
    prompted = local(folder)
    vectors = [prompted.embed(["cat"], query=query)[0] for query in (True, False)]
    assert np.array_equal(vectors, local().embed(["find: cat", "note: cat"]))


def test_e5_is_told_by_its_name():
    names = ["intfloat/e5-small-v2", "intfloat/multilingual-e5-large", "/models/e5-base", "acme/base5-small"]
    assert [Prompts.usual_for(name).query for name in names] == ["query: "] * 3 + [""]


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "onnx/model_quantized.onnx"])
def test_a_broken_file_in_a_folder_is_named_quietly(local, folder, capfd, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:300])
    with pytest.raises(InvalidError, match=name):
        local(folder)
    assert capfd.readouterr() == ("", "")


def test_a_folder_with_no_model_is_not_found(local, tmp_path):
    assert not is_here(ModelSettings("local", str(tmp_path)))
    with pytest.raises(NotFoundError, match="no model in"):
        local(tmp_path)


def test_a_choice_is_filled_in_once_and_for_all(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", "/home/ada")
    monkeypatch.chdir(tmp_path)
    for given, filled in {
        ("local", "", "http://left.example"): ("Xenova/all-MiniLM-L6-v2", ""),
        ("local", "~/models/a/"): ("/home/ada/models/a", ""),
        ("local", "./models/a"): (f"{tmp_path}/models/a", ""),
        ("openai",): ("text-embedding-3-small", "https://api.openai.com/v1"),
        ("ollama",): ("nomic-embed-text", "http://localhost:11434"),
        ("off",): ("", ""),
    }.items():
        choice = resolved(ModelSettings(*given))
        assert ((choice.model, choice.url), resolved(choice)) == (filled, choice)


def test_libraries_load_only_when_needed_and_a_present_model_needs_no_network(usual_files):
    program = """
import sys
from wherewasi.search.embeddings.providers import ModelSettings, is_here, open_embedder
def loaded():
    print(*sorted({"numpy", "onnxruntime", "httpx", "huggingface_hub", "keyring"} & sys.modules.keys()))
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and print(event))
assert is_here(ModelSettings("local"))
loaded()
open_embedder(ModelSettings("local"), None, download=True, patient=True).embed(["a"])
loaded()
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "\nnumpy onnxruntime\n"
