"""Making the list of threads from the journal, and from whatever git has said of the clones."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum, auto

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from wherewasi.engine import Engine
from wherewasi.model.agent_runs import AgentRun
from wherewasi.model.places import Checkout, Place
from wherewasi.model.threads import FOLDED_AFTER_SECONDS, Thread, in_order
from wherewasi.model.timeline import BranchLine
from wherewasi.projects.from_name import place_elsewhere
from wherewasi.store import agent_runs, asides, branches, repositories, timeline
from wherewasi.threads.facts import BranchFacts, FactsByClone
from wherewasi.threads.make_thread import Candidate, make_thread

# Each takes half a millisecond, and years of work leave thousands.
_OLD_AMONG_THE_LATEST = 50


class Part(Enum):
    ALL = auto()
    LATEST = auto()
    """Every thread that does not fold, and the newest of those that do. It is quick in any journal."""
    OLDEST = auto()
    """The rest."""


def compose_threads(engine: Engine, facts: FactsByClone, part: Part = Part.ALL) -> list[Thread]:
    """Return the threads in order. It runs no git, and without `facts` it goes by the journal alone."""
    now = engine.now()
    with engine.store.reading() as connection:
        runs = defaultdict[str, list[AgentRun]](list)
        for run in agent_runs.every(connection):
            runs[branches.follow(connection, run.branch_id)].append(run)
        sources = _Sources(connection, facts, repositories.watched_checkouts(connection), now)
        lines = {line.branch.id: line for line in timeline.branch_lines(connection) if not line.ended}
        candidates = list(sources.candidates(lines, runs))
        if part is not Part.ALL:
            live = runs.keys() | asides.branches_with_open(connection)
            latest, oldest = _split_by_age(candidates, lines, live, now)
            candidates = latest if part is Part.LATEST else oldest
        made = (make_thread(connection, it, runs.get(it.place.branch.id, ()), now) for it in candidates)
        return in_order(filter(None, made))


def _split_by_age(
    candidates: list[Candidate], lines: dict[str, BranchLine], live: set[str], now: float
) -> tuple[list[Candidate], list[Candidate]]:
    """Return the latest and the oldest. The branches in `live` have agents or asides, which may be recent."""

    def touched_at(candidate: Candidate) -> float:
        if candidate.place.branch.id in live:
            return now
        times = [0.0]
        if line := lines.get(candidate.place.branch.id):
            times += [line.last_at, line.noted_at or 0]
        if facts := candidate.facts:
            times += [facts.changed_at, facts.stashed_at, facts.committed_at]
        return max(times)

    newest_first = sorted(candidates, key=touched_at, reverse=True)
    recent = sum(now - touched_at(each) <= FOLDED_AFTER_SECONDS for each in newest_first)
    cut = recent + _OLD_AMONG_THE_LATEST
    return newest_first[:cut], newest_first[cut:]


class _Sources(Struct, frozen=True):
    connection: Connection
    facts: FactsByClone
    watched: Sequence[Checkout]
    now: float
    last_branches: dict[str, str | None] = {}
    """By checkout, as each is first asked for."""

    def candidates(
        self, lines: dict[str, BranchLine], runs: dict[str, list[AgentRun]]
    ) -> Iterator[Candidate]:
        """Yield each branch that may be a thread, once."""
        checkouts = {checkout.id: checkout for checkout in self.watched}
        in_git = self._in_git(lines)
        yield from in_git.values()
        for branch_id, line in lines.items():
            if branch_id not in in_git and (candidate := self._from_journal(line, checkouts)):
                yield candidate
        # An agent's first prompt is stored before its snapshot.
        for branch_id in runs.keys() - in_git.keys() - lines.keys():
            checkout = checkouts.get(runs[branch_id][0].checkout_id)
            if checkout and (branch := branches.with_id(self.connection, checkout.project.id, branch_id)):
                yield Candidate(Place(checkout, branch), is_checked_out=True)

    def _in_git(self, lines: dict[str, BranchLine]) -> dict[object, Candidate]:
        """Return the branches that git listed, by their ids where they have one."""
        found: dict[object, Candidate] = {}
        for repository_id, clone in self.facts.items():
            if not (own := {it.id: it for it in self.watched if it.repository_id == repository_id}):
                continue
            for facts in clone.branches:
                facts = self._with_new_id(facts, next(iter(own.values())))
                line = lines.get(facts.branch.id)
                last = own.get(line.checkout_id or "") if line else None
                checkout = facts.checkout or (
                    last if last and last.path.exists() else next(iter(own.values()))
                )
                candidate = Candidate(
                    Place(checkout, facts.branch), bool(facts.checkout), facts, clone.read_at
                )
                key = facts.branch.id or (repository_id, facts.branch.name)
                # Two clones share a branch's notes. Each is listed only for uncommitted work of its own.
                if key in found and facts.changed and (found[key].facts or facts).changed:
                    key = (repository_id, facts.branch.name)
                if key not in found or facts.changed or (last and not (found[key].facts or facts).changed):
                    found[key] = candidate
        return found

    def _with_new_id(self, facts: BranchFacts, checkout: Checkout) -> BranchFacts:
        """Give a branch the id that the journal has made for it since git was asked."""
        if facts.branch.id or not facts.branch.name:
            return facts
        seen = branches.seen_branches(self.connection, checkout.repository_id, [facts.branch.name])
        is_new = seen and seen[0].seen_at >= self.facts[checkout.repository_id].read_at
        return replace(facts, branch=replace(facts.branch, id=seen[0].branch_id)) if is_new else facts

    def _from_journal(self, line: BranchLine, checkouts: dict[str, Checkout]) -> Candidate | None:
        """Make a candidate of a branch that git did not list, unless that is because it is gone."""
        has_note = not line.drafted or bool(line.next)
        if not has_note and self.now - line.last_at > FOLDED_AFTER_SECONDS:
            return None
        if checkout := checkouts.get(line.checkout_id or ""):
            clone = self.facts.get(checkout.repository_id)
            is_gone = clone and not clone.failure and clone.read_at >= line.last_at
            if is_gone and clone and (line.branch.name or clone.has_worktrees):
                return None
            if checkout.id not in self.last_branches:
                self.last_branches[checkout.id] = timeline.last_branch_in(self.connection, checkout)
            is_latest = self.last_branches[checkout.id] == line.branch.id
            return Candidate(Place(checkout, line.branch), is_checked_out=is_latest)
        if not has_note or repositories.has_checkout(self.connection, line.checkout_id):  # it is not watched
            return None
        # The note came from another machine, a phone or an import.
        clones = [it for it in self.watched if it.project.id == line.project.id]
        names = [line.branch.name or ""]
        was_here = (it for it in clones if branches.seen_branches(self.connection, it.repository_id, names))
        if any(it.repository_id in self.facts for it in was_here):
            return None
        place = Place(clones[0], line.branch) if clones else place_elsewhere(line.project, line.branch)
        return Candidate(place, is_checked_out=False)
