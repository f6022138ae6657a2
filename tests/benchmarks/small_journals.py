"""The band and `ask` on journals of tens of entries, which is what every new user has."""

import tomllib
from pathlib import Path
from statistics import mean

from tests.benchmarks.figures import Share
from tests.benchmarks.retrieval import auc
from tests.support.journals import Journal
from tests.support.repos import Repo
from wherewasi.engine import Engine
from wherewasi.model.search_results import Filters
from wherewasi.search.ask import ask
from wherewasi.search.search_journal import SearchRequest
from wherewasi.system.home import Home

JOURNALS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))["journal"]
LEAST_BELIEVED = 0.85
LEAST_REFUSED = 0.75


def measure(folder):
    for part in ("tuning", "held out"):
        answerable, unanswerable = [], []
        for written in (each for each in JOURNALS if each["part"] == part):
            with Engine(Home.at(folder / written["name"] / "home")) as engine:
                journal = Journal(engine, Repo.new(folder / written["name"] / "repo"))
                journal.remember_apart(*(text for text, *_ in written["notes"]))
                for text, *questions in written["notes"]:
                    answerable += [(text, _ask(journal, question)) for question in questions]
                unanswerable += [_ask(journal, question) for question in written["unanswered"]]
        yield from _figures(part, answerable, unanswerable)


def _ask(journal, question):
    return ask(journal.engine, SearchRequest(question, Filters(journal.place.checkout.project.id), limit=5))


def _figures(part, answerable, unanswerable):
    shown = [note in [hit.text for hit in answer.results.hits] for note, answer in answerable]
    leading = [
        answer for note, answer in answerable if [hit.text for hit in answer.results.hits[:1]] == [note]
    ]
    first = {"first": len(leading) / len(answerable)}
    yield Share(f"Right note shown, {len(answerable)} questions, {part}", mean(shown), first)
    believed = mean(answer.known for answer in leading)
    yield Share(f"No gap when it is first, {part}", believed, _bands(leading), LEAST_BELIEVED)
    refused = mean(not answer.known for answer in unanswerable)
    separation = auc([it.results for _, it in answerable], [it.results for it in unanswerable])
    beside = _bands(unanswerable) | {"AUC": separation}
    yield Share(f"Gap, {len(unanswerable)} with no answer, {part}", refused, beside, LEAST_REFUSED)


def _bands(answers):
    return {band: mean(it.results.coverage.band == band for it in answers) for band in ("rich", "sparse")}
