"""How well search finds, and how well its band tells: one ranker and the default model on every set."""

import gzip
import json
import re
from contextlib import ExitStack
from statistics import mean

from msgspec.structs import replace

from tests.benchmarks import history_journal
from tests.benchmarks.figures import Share
from tests.support.journals import Journal
from tests.support.repos import Repo
from wherewasi.engine import Engine
from wherewasi.model.search_results import Filters
from wherewasi.search.rank import Weights
from wherewasi.search.reindex import reindex
from wherewasi.search.search_journal import SearchRequest, search
from wherewasi.system.home import Home
from wherewasi.transfer.import_file import import_from
from wherewasi.transfer.json_lines import open_source

LEAST_RECALL = {"locomo": 0.75, "cosqa": 0.80, "gitbugs": 0.81}
LEAST_AUC = 0.88
WITHOUT = {
    "no neighbours": Weights(neighbours=0, sitting=0),
    "no author": Weights(author=0),
    "no time": Weights(period=0),
    "no exact names": Weights(exact=0),
}


def measure_sets(folder, data):
    files = sorted(data.rglob("*.json.gz")) if data else []
    if not (files := [file for file in files if file.name.removesuffix(".json.gz") in LEAST_RECALL]):
        print(f"--   Retrieval needs --data FOLDER, with any of {', '.join(LEAST_RECALL)} as NAME.json.gz")
    for file in files:
        name, stores = file.name.removesuffix(".json.gz"), json.loads(gzip.decompress(file.read_bytes()))
        with ExitStack() as stack:
            journals = [_imported(stack, folder / name / str(n), store) for n, store in enumerate(stores)]
            asked = [
                (it, each) for it, store in zip(journals, stores, strict=True) for each in store["questions"]
            ]
            beside = {"keywords alone": _recall(asked, by_meaning=False)}
            yield Share(
                f"Recall@10, {name}, {len(asked)} questions", _recall(asked), beside, LEAST_RECALL[name]
            )
            if len(stores) > 1:
                yield from _band(journals, stores)


def measure_history(folder, repository):
    if not repository:
        print("--   A developer's journal needs --history REPOSITORY")
        return
    with Engine(Home.at(folder / "home")) as engine:
        journal = Journal(engine, Repo.new(folder / "repo"))
        kinds = history_journal.fill(engine, journal.place.checkout.project.id, repository)
        commits = reindex(engine).entries
        for kind, questions in kinds.items():
            asked = [(journal, each) for each in questions]
            beside = {"keywords alone": _recall(asked, by_meaning=False)}
            beside |= {name: _recall(asked, weights=weights) for name, weights in WITHOUT.items()}
            yield Share(f"Recall@10, {commits} commits, {len(asked)} {kind}", _recall(asked), beside)


def _imported(stack, folder, store):
    journal = Journal(stack.enter_context(Engine(Home.at(folder / "home"))), Repo.new(folder / "repo"))
    (lines := folder / "notes.jsonl").write_text("".join(json.dumps(note) + "\n" for note in store["notes"]))
    with open_source(lines) as source:
        import_from(journal.engine, journal.repo.path, source)
    reindex(journal.engine)
    return journal


def _search(journal, text, **options):
    request = SearchRequest(text, Filters(journal.place.checkout.project.id), limit=11)
    return search(journal.engine, replace(request, **options))


def _recall(asked, **options):
    shares = []
    for journal, question in asked:
        hits, evidence = _search(journal, question["text"], **options).hits, set(question["evidence"])
        refs = [hit.ref for hit in hits if hit.ref != question.get("skip")][:10]
        shares.append(len(evidence.intersection(refs)) / len(evidence))
    return mean(shares)


def _band(journals, stores):
    """Each question is also put to the next store, with its authors' names swapped for that store's."""
    authors = [list(dict.fromkeys(note["author"] for note in store["notes"])) for store in stores]
    own, others = [], []
    for number, store in enumerate(stores):
        swaps = dict(zip(authors[number], authors[number - 1], strict=False))
        for question in store["questions"]:
            own.append((journals[number], question["text"]))
            others.append((journals[number - 1], _swapped(question["text"], swaps)))
    answerable, unanswerable = ([_search(*each) for each in asked] for asked in (own, others))
    by_words = ([_search(*each, by_meaning=False) for each in asked] for asked in (own, others))
    beside = {"keywords alone": auc(*by_words)}
    yield Share("Band AUC against a similar store", auc(answerable, unanswerable), beside, LEAST_AUC)
    for name, results in ("answerable", answerable), ("unanswerable", unanswerable):
        bands = {band: mean(it.coverage.band == band for it in results) for band in ("rich", "sparse", "gap")}
        yield Share(f"Share called rich, {name}", bands.pop("rich"), bands)


def _swapped(text, swaps):
    return re.sub(r"\w+", lambda word: swaps.get(word[0], word[0]), text)


def auc(answerable, unanswerable):
    return mean(
        (one.score > other.score) + (one.score == other.score) / 2
        for one in answerable
        for other in unanswerable
    )
