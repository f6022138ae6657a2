"""A member of a team, at work on one ticket."""

from dataclasses import dataclass

from tests.support.crews import Mate
from wherewasi.model.teams import OnConflict
from wherewasi.tickets import read, reviews, write
from wherewasi.tickets.open_ticket import Ticket

KEY = "PAY-1"


@dataclass
class Worker:
    mate: Mate
    key: str = KEY

    @property
    def engine(self):
        return self.mate.engine

    @property
    def ticket(self):
        return Ticket(self.mate.team, self.key)

    def do(self, operation, *arguments, **options):
        return operation(self.engine, self.ticket, *arguments, **options)

    def remember(self, body, ref="", kind="", **way):
        return self.do(write.remember, body, kind, ref, OnConflict(**way))

    def correct(self, ref, body, review=False, force=False, **said):
        return self.do(write.correct, ref, body, OnConflict(review, force), **said)

    def delete(self, ref, **way):
        return self.do(write.delete, ref, OnConflict(**way))

    def restore(self, ref, revision, **way):
        return self.do(write.restore, ref, revision, OnConflict(**way))

    def recall(self, query="", **options):
        return self.do(read.recall, query, **options)

    def bodies(self, query="", **options):
        return [each["body"] for each in self.recall(query, **options)["memories"]]

    def held(self):
        return {it["source_ref"]: (it["body"], it["author_name"]) for it in self.recall()["memories"]}

    def history(self, ref):
        return self.do(read.history, ref)

    def reviews(self, status="pending"):
        return self.mate.do(reviews.listed, None, status)["pending"]

    def approve(self, pending_id, note=""):
        return self.mate.do(reviews.approve, pending_id, note)

    def reject(self, pending_id, note=""):
        return self.mate.do(reviews.reject, pending_id, note)


def workers(crew, *names):
    """The owner, then an editor of each name."""
    return [Worker(crew.ana), *(Worker(crew.add(name)) for name in names)]
