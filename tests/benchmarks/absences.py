"""Absences replayed from a repository's merges: what the card foresaw, against what `git merge` does."""

import itertools
from dataclasses import dataclass
from statistics import mean

from tests.benchmarks.figures import Share
from tests.support.repos import Repo
from tests.support.teams import Team
from tests.support.users import User
from wherewasi.engine import Engine
from wherewasi.system.home import Home

ABSENCES = 60


@dataclass(frozen=True)
class Absence:
    """The user left at `mine` with the default branch at `base`, and came back to find it at `theirs`."""

    base: str
    mine: str
    theirs: str


def measure(folder, repository):
    if repository is None:
        print("--   Replaying absences needs --history REPOSITORY")
        return
    foreseen, real, agreed = set(), set(), []
    for absence, team in replays(folder, repository):
        said = {(absence, it.where) for it in team.card().moved.changes if it.kind == "conflict"}
        found = {(absence, path) for path in really_conflicting(team.mine, absence)}
        foreseen, real = foreseen | said, real | found
        agreed.append(said == found)
    right, conflicted = len(foreseen & real), len({absence for absence, _ in real})
    print(f"     {len(agreed)} absences; {conflicted} end in conflicts, in {len(real)} files")
    recall, precision = (right / len(each) if each else 1 for each in (real, foreseen))
    yield Share("Conflicting files that were foreseen", recall, {"precision": precision}, least=1)
    yield Share("Absences with every conflict right", mean(agreed), {"precision": precision}, least=1)


def replays(folder, repository):
    """In every second one, the branch's last commit is uncommitted work instead."""
    Repo(folder).git("clone", "--quiet", "--bare", "--shared", str(repository.resolve()), "origin")
    origin = Repo(folder / "origin")
    wanted = list(itertools.islice(_absences(origin), ABSENCES))
    origin.git("symbolic-ref", "HEAD", "refs/heads/main")
    for number, absence in enumerate(wanted):
        origin.git("update-ref", "refs/heads/main", absence.base)
        Repo(folder).git(
            "clone", "--quiet", "--shared", "--single-branch", "--no-tags", "origin", f"{number}"
        )
        mine = Repo(folder / f"{number}")
        mine.git("switch", "--quiet", "--create", "work", absence.mine)
        subject, parents = mine.git("log", "-1", "--format=%s%n%P").split("\n")
        if number % 2 and " " not in parents:
            mine.git("reset", "--quiet", "HEAD~")
        with Engine(Home.at(folder / f"home-{number}")) as engine:
            team = Team(User(engine), mine, origin).configure("git").leave(subject)
            origin.git("update-ref", "refs/heads/main", absence.theirs)
            mine.git("fetch", "--quiet", "--no-tags")
            yield absence, team


def really_conflicting(repo, absence):
    repo.git("reset", "--quiet", "--hard", absence.mine)
    repo.git("merge", "--quiet", "--no-commit", "--no-ff", absence.theirs, check=False)
    return set(filter(None, repo.git("diff", "--name-only", "-z", "--diff-filter=U").split("\0")))


def _absences(origin):
    """The newest merges whose two sides changed a file in common."""
    for line in origin.git("log", "--min-parents=2", "--max-parents=2", "--format=%P %s").splitlines():
        first, second, subject = line.split(" ", 2)
        if base := origin.git("merge-base", first, second, check=False):
            one, other = (origin.git("diff", "--name-only", base, it).splitlines() for it in (first, second))
            if not set(one).isdisjoint(other):
                is_landing = subject.startswith("Merge pull request")
                yield Absence(base, second, first) if is_landing else Absence(base, first, second)
