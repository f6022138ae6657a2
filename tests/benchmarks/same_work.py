"""Replays of a real history in which upstream does, or does not do, what the user was doing."""

import random
import re
from dataclasses import dataclass
from statistics import mean, median

from tests.benchmarks.drafts import telling_commits
from tests.benchmarks.figures import Figure, Share
from tests.support.repos import Repo
from tests.support.teams import Team
from tests.support.users import User
from wherewasi.engine import Engine
from wherewasi.model.file_kinds import is_test_file
from wherewasi.model.relevance import MAY_DO_THIS
from wherewasi.model.symbols import CODE_SUFFIXES
from wherewasi.system.home import Home

REPLAYS = 30
ABSENCE = 40
"""The user misses this many commits of the default branch before theirs, and as many after."""
WORD = re.compile(r"[A-Za-z_]\w*")
HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? .*\n((?:[-+\\].*\n?)*)", re.M)


@dataclass(frozen=True)
class Hunk:
    start: int
    removed: int
    added: list[str]


@dataclass(frozen=True)
class Replay:
    """A real commit's edit to one file, moved back to where the user left."""

    subject: str
    left: str
    just_before: str
    well_after: str
    path: str
    text: str
    hunks: list[Hunk]

    def with_hunks(self, hunks):
        lines = self.text.split("\n")
        for hunk in reversed(hunks):
            lines[hunk.start : hunk.start + hunk.removed] = hunk.added
        return "\n".join(lines)

    @property
    def largest(self):
        return max(self.hunks, key=lambda hunk: hunk.removed + len(hunk.added))


def same_edit(replay):
    return replay.with_hunks(replay.hunks), None


def own_way(replay):
    """The largest hunk alone, with other new names and strings, no comments and not its last third."""
    known, hunk = set(WORD.findall(replay.text)), replay.largest
    code = [line for line in hunk.added if not line.strip().startswith(("#", "//", "*", "/*"))]
    kept = [re.sub(r'"[^"]{8,}"', '"something else"', line) for line in code[: len(code) - len(code) // 3]]
    renamed = [WORD.sub(lambda it: it[0] if it[0] in known else f"my_{it[0][::-1]}", line) for line in kept]
    return replay.with_hunks([Hunk(hunk.start, hunk.removed, renamed)]), None


def own_way_with_a_note(replay):
    return own_way(replay)[0], _note(replay)


def only_probing(replay):
    """One line of debug output where they will make their change."""
    hunk = replay.largest
    indent = re.match(r"\s*", [*hunk.added, *replay.text.split("\n")[hunk.start :], ""][0])[0]
    return replay.with_hunks([Hunk(hunk.start, 0, [f'{indent}print("here")'])]), _note(replay)


def same_edit_with_a_note(replay):
    return same_edit(replay)[0], _note(replay)


WHEN_IT_LANDS = {
    "The same edit": same_edit,
    "Another edit": own_way,
    "Another edit and a note": own_way_with_a_note,
    "A print and a note": only_probing,
}
WHEN_IT_DOES_NOT = (same_edit_with_a_note, own_way, only_probing)


def measure(folder, repository):
    if repository is None:
        print("--   Replaying the same work needs --history REPOSITORY")
        return
    Repo(folder).git("clone", "--quiet", "--bare", "--shared", str(repository.resolve()), "origin")
    Repo(folder).git("clone", "--quiet", "--shared", "--single-branch", "--no-tags", "origin", "mine")
    repo = Repo(folder / "mine")
    replays, lengths, claims = list(_replays(repo)), [], []
    for name, work in WHEN_IT_LANDS.items():
        runs = [(it.subject[:40], _titles(repo, it, work, it.well_after)) for it in replays]
        first = [bool(titles) and subject in titles[0] for subject, titles in runs]
        said = [is_first for is_first, (_, titles) in zip(first, runs, strict=True) if _claims(titles)]
        lengths += [len(titles) for _, titles in runs]
        claims += said
        least = 0.9 if work is same_edit else 0
        yield Share(f"{name}: theirs is first", mean(first), {"said so": sum(said) / len(runs)}, least)
    wrong = [_claims(_titles(repo, it, work, it.just_before)) for work in WHEN_IT_DOES_NOT for it in replays]
    yield Share("No such commit: none is claimed", 1 - mean(wrong), {"runs": len(wrong)}, least=0.9)
    claims += [False] * sum(wrong)
    yield Share("Claims that are right", mean(claims), {"claims": len(claims)}, least=0.9)
    yield Figure("Most findings", max(lengths), "", median(lengths), "the median", most_value=12)


def _claims(titles):
    return any(title.startswith(MAY_DO_THIS) for title in titles)


def _note(replay):
    """Two thirds of the subject's words, and three that it lacks."""
    words = WORD.findall(replay.subject.rpartition(": ")[2])
    kept = random.Random(replay.subject).sample(words, len(words) - len(words) // 3)
    return " ".join([*kept, "customer", "reported", "crash"])


def _titles(repo, replay, work, tip):
    text, note = work(replay)
    origin = Repo(repo.path.parent / "origin")
    default = origin.git("symbolic-ref", "HEAD")
    repo.git("switch", "--quiet", "--force", "--no-track", "-C", "work", replay.left)
    for reference in (default, default.replace("heads", "remotes/origin", 1)):
        repo.git("update-ref", reference, replay.left)
    repo.write({replay.path: text})
    home = repo.path.parent / f"home-{random.getrandbits(64):x}"
    with Engine(Home.at(home)) as engine:
        team = Team(User(engine), repo, origin).configure("git", "docs").leave(note)
        origin.git("update-ref", default, tip)
        return [finding.title for finding in team.explore().findings]


def _replays(repo):
    """Only edits that apply cleanly, so that the user's file holds nothing of the commits between."""
    line, found = repo.git("rev-list", "--first-parent", "HEAD").split(), 0
    position = {commit: index for index, commit in enumerate(line)}
    for commit, _, paths in telling_commits(repo, line[ABSENCE]):
        descendants = repo.git("rev-list", "--ancestry-path", f"{commit}..{line[0]}").split()
        landed = max(position.get(each, 0) for each in (commit, *descendants))
        code = [path for path in paths if path.endswith(tuple(CODE_SUFFIXES)) and not is_test_file(path)]
        if not code or landed + ABSENCE >= len(line):
            continue
        left = line[landed + ABSENCE]
        subject = repo.git("log", "-1", "--format=%s", commit)
        # A fix often lands first on a release branch.
        if subject in repo.git("log", "--format=%s", f"{left}..{line[landed + 1]}").split("\n"):
            continue
        if hunks := _moved_back(repo, commit, code[0], left):
            text = (repo.path / code[0]).read_text()
            yield Replay(subject, left, line[landed + 1], line[landed - ABSENCE], code[0], text, hunks)
            if (found := found + 1) == REPLAYS:
                return


def _moved_back(repo, commit, path, left):
    repo.git("switch", "--quiet", "--force", "--detach", left)
    repo.git("cherry-pick", "--no-commit", commit, check=False)
    is_clean = repo.git("status", "--porcelain", "--", path).startswith("M ")
    patch = repo.git("diff", "--cached", "-U0", "--", path) if is_clean else ""
    repo.git("reset", "--quiet", "--hard")
    hunks = []
    for start, count, body in HUNK.findall(patch):
        removed = int(count or 1)
        added = [line[1:] for line in body.split("\n") if line.startswith("+")]
        hunks.append(Hunk(int(start) - bool(removed), removed, added))
    return hunks
