"""Random histories of work on a branch, with each card checked against real git.

Every edit writes a word of its own, so where the work is can be read off by searching for those words.
"""

import random
import re
import shutil
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from tests.support.layouts import LAYOUTS, LINES, PATHS, switched_default
from tests.support.repos import Repo
from tests.support.users import User
from wherewasi.explore import pipeline

SETTINGS = 'credentials = "file"\n[embeddings]\nprovider = "off"\n[explore]\nsources = ["git"]\n'
_WORD = re.compile(r"mine\d+z")
_STEPS = {
    "edit": 8,
    "add_file": 1,
    "commit": 4,
    "stash": 2,
    "pop": 2,
    "drop": 0.5,
    "reset": 1.5,
    "undo_commit": 1,
    "rebase": 2,
    "merge": 0.7,
    "push": 0.7,
    "they_push": 5,
    "they_push_elsewhere": 1,
    "fetch": 4,
    "note": 4,
    "leave": 2,
    "explore": 1.5,
}


@dataclass
class Outcome:
    misses: list[str] = field(default_factory=list)
    seen: Counter = field(default_factory=Counter)
    """How often each band, each state of the work and a conflict came up, to show that they were tried."""


def play(engine, folder: Path, seed: int, steps: int) -> Outcome:
    """Play one history, in the layout that the seed picks, and stop at its first miss."""
    engine.home.data_dir.mkdir(parents=True, exist_ok=True)
    engine.home.config_file.write_text(SETTINGS)
    make_layout = LAYOUTS[seed % len(LAYOUTS)]
    history, outcome, taken = _History(User(engine), folder, make_layout, seed), Outcome(), []
    for _ in range(steps):
        (step,) = history.random.choices(list(_STEPS), list(_STEPS.values()))
        getattr(history, step)()
        taken.append(step)
        if miss := history.check(outcome.seen):
            outcome.misses.append(f"seed {seed}, {make_layout.__name__}, after {' '.join(taken)}: {miss}")
            break
    return outcome


class _History:
    def __init__(self, me, folder, make_layout, seed):
        self.random, self._me, self._folder = random.Random(seed), me, folder
        self._layout = make_layout(folder)
        self._mine, self._count = self._layout.mine, 0
        # Each line is edited once, since an edit in the place of a lost one would stand for it.
        self._free = [(path, number) for path in PATHS for number in range(LINES)]
        self.random.shuffle(self._free)
        self._edited, self._paths = [], {}
        self._fetched = self._their_tip() if self._layout.has_refspec else None
        self._noted = self._newest = self._last_changed = []
        self.note()
        if make_layout is switched_default:
            self.explore()

    def edit(self):
        path, number = self._free.pop()
        self._edited.append((path, number))
        self._mine.write({path: self._with_line(self._mine, path, number, self._word_for(path))})

    def add_file(self):
        path = f"new/{self._next()}.py"
        self._mine.write({path: self._word_for(path) + "\n"})

    def commit(self):
        if self._is_dirty():
            self._mine.commit(f"Work {self._next()}")

    def stash(self):
        self._mine.git("stash", *self.random.choice([[], ["--include-untracked"]]))

    def pop(self):
        if not self._is_dirty():
            self._mine.git("stash", self.random.choice(["pop", "apply"]), check=False)
            if self._mine.git("ls-files", "--unmerged"):
                self.reset()

    def drop(self):
        self._mine.git("stash", "drop", check=False)

    def reset(self):
        self._mine.git("reset", "--hard")

    def undo_commit(self):
        if self._mine.git("log", "-1", "--format=%s").startswith("Work"):
            self._mine.git("reset", "--hard", "HEAD~1")

    def rebase(self):
        if self._fetched and not self._is_dirty():
            self._mine.git("rebase", "--strategy-option=theirs", self._fetched)

    def merge(self):
        if self._fetched and not self._is_dirty():
            self._mine.git("merge", "--strategy-option=ours", "--no-edit", self._fetched)

    def push(self):
        self._mine.git("push", "--force", self._layout.remote, "fix")

    def they_push(self, on=None):
        layout = self._layout
        near_mine = self._edited and self.random.random() < 0.5
        path, number = self.random.choice(self._edited[-4:] if near_mine else self._free)
        layout.theirs.git("switch", "--quiet", on or layout.base)
        text = self._with_line(layout.theirs, path, number, f"theirs{self._next()}")
        layout.they_commit(f"Theirs {self._next()}", {path: text}, on)

    def they_push_elsewhere(self):
        if self._layout.base != self._layout.default:
            self.they_push(on="main")

    def fetch(self):
        self._layout.fetch()
        self._fetched = self._their_tip()

    def note(self):
        self._me.capture(self._mine, f"idea {self._next()}")
        self._noted, self._newest, self._last_changed = self._work(), [], []

    def leave(self):
        if self._me.leave(self._mine).stored:
            self._newest = self._work()
            self._last_changed = self._newest if self._is_dirty() else self._last_changed

    def explore(self):
        pipeline.explore(self._me.engine, self._mine.path)
        self._fetched = self._their_tip()

    def check(self, seen):
        card = self._me.card(self._mine)
        band, state = card.coverage.band, card.work.state
        conflicts, real = {each.where for each in card.moved.conflicts}, self._real_conflicts()
        states, is_missing = self._true_states()
        seen.update(["steps", band, state, *(["conflict"] if real else [])])
        if card.base != self._layout.base:
            return f"the base is {card.base}"
        if self._fetched and conflicts != real:
            return f"the card has conflicts in {conflicts}, and git in {real}"
        if state not in states:
            return f"the work is called {card.work}, and is {states}"
        if band == "rich" and (real or is_missing or not self._fetched):
            return f"the card is rich: {card.coverage}"
        if self._fetched and card.moved.unchecked:
            return f"the card gave up: {card.moved.unchecked}"
        return None

    def _real_conflicts(self):
        """Commit a copy of the worktree, and merge the base into that."""
        if not self._fetched:
            return set()
        shutil.rmtree(copy := self._folder / "copy", ignore_errors=True)
        shutil.copytree(self._mine.path, copy, ignore=shutil.ignore_patterns(".git"))
        trial = Repo.empty(copy, "--template=")
        common = self._mine.path / self._mine.git("rev-parse", "--git-common-dir")
        trial.write({".git/objects/info/alternates": f"{common / 'objects'}\n"})
        if (common / "shallow").exists():
            shutil.copy(common / "shallow", copy / ".git")
        trial.git("reset", "--quiet", self._mine.git("rev-parse", "HEAD"))
        trial.commit("As it is")
        trial.git("merge", "--no-edit", self._fetched, check=False)
        return set(trial.git("diff", "--name-only", "--diff-filter=U").split())

    def _true_states(self):
        """Return the states that are true, of which the card may name any, and whether work is missing."""
        here = self._in_worktree()
        stashes = self._mine.git("stash", "list", "--format=%H").split()
        stashed = {word for stash in stashes for word in self._in_stash(stash)} - here
        gone, partly_gone = set(), set()
        for work in (*self._noted, *self._newest, *self._last_changed):
            for path in {self._paths[word] for word in work}:
                words = {word for word in work if self._paths[word] == path}
                (partly_gone if words & here else gone).update(words - here - stashed)
        pushed = self._words_in(f"{self._layout.remote}/fix")
        states = {*(["stashed"] if stashed else []), *(["discarded"] if gone - pushed else [])}
        if gone & pushed:
            states.add("committed")
        # To drop one of a file's edits may be a loss, or only more editing.
        either = {"discarded", "committed"} if partly_gone else set()
        if states:
            return states | either, True
        if self._is_dirty():
            return {"present"} | either, False
        return ({"committed"} if here else {"none", "committed"}) | either, False

    def _work(self):
        """Return the words that a snapshot answers for: the uncommitted ones, and the committed."""
        committed = self._words_in("HEAD")
        return [self._in_worktree() - committed, committed]

    def _in_worktree(self):
        return set(_WORD.findall(self._mine.git("grep", "--untracked", "-h", "mine", check=False)))

    def _in_stash(self, stash):
        return (self._words_in(stash) | self._words_in(f"{stash}^3")) - self._words_in(f"{stash}^")

    def _words_in(self, commit):
        return set(_WORD.findall(self._mine.git("grep", "-h", "mine", commit, "--", check=False)))

    def _is_dirty(self):
        return bool(self._mine.git("status", "--porcelain"))

    def _their_tip(self):
        return self._layout.theirs.git("rev-parse", self._layout.base)

    def _with_line(self, repo, path, number, text):
        lines = (repo.path / path).read_text().splitlines()
        lines[number] = text
        return "\n".join(lines) + "\n"

    def _word_for(self, path):
        word = f"mine{self._next()}z"
        self._paths[word] = path
        return word

    def _next(self):
        self._count += 1
        return self._count
