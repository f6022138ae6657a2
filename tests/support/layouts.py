"""The ways in which a clone and its remote are really set up, each with the branch that work lands on."""

from dataclasses import dataclass
from pathlib import Path

from tests.support.disk import numbered_lines
from tests.support.repos import Files, Repo

PATHS = ("billing/tax.py", "billing/pdf.py", "api/routes.py", "guide.md")
LINES = 60
MATE = "Mate <mate@example.com>"


@dataclass
class Layout:
    """The user is on `fix`, which will land on `base`. The teammate works in the remote itself."""

    theirs: Repo
    mine: Repo
    base: str = "main"
    remote: str = "origin"
    has_refspec: bool = True

    def they_commit(self, message: str, files: Files, on: str | None = None) -> str:
        self.theirs.git("switch", "--quiet", on or self.base)
        self.theirs.write(files)
        self.theirs.git("add", "--all")
        self.theirs.git("commit", "--quiet", f"--author={MATE}", "--message", message)
        commit = self.theirs.git("rev-parse", "HEAD")
        self.theirs.git("switch", "--quiet", self.default)
        return commit

    def fetch(self) -> None:
        self.mine.git("fetch", "--quiet", self.remote, *([] if self.has_refspec else [self.base]))

    def __post_init__(self) -> None:
        self.default = self.theirs.git("branch", "--show-current")


def _remote(folder: Path, default: str = "main") -> Repo:
    theirs = Repo.new(folder / "theirs")
    theirs.commit("Add the files", {path: numbered_lines(LINES).replace("line", path) for path in PATHS})
    theirs.git("branch", "--move", default)
    return theirs


def _branch_off(theirs: Repo, name: str) -> None:
    default = theirs.git("branch", "--show-current")
    theirs.git("switch", "--quiet", "--create", name)
    theirs.commit(f"Open {name}", {"VERSION": f"{name}\n"})
    theirs.git("switch", "--quiet", default)


def _on_fix(mine: Repo, *start: str) -> Repo:
    mine.git("switch", "--quiet", "--create", "fix", *start)
    return mine


def plain(folder: Path) -> Layout:
    theirs = _remote(folder)
    return Layout(theirs, _on_fix(theirs.clone(folder / "mine")))


def named_remote(folder: Path) -> Layout:
    theirs = _remote(folder)
    return Layout(theirs, _on_fix(theirs.clone(folder / "mine", "--origin", "company")), remote="company")


def develop(folder: Path) -> Layout:
    _branch_off(theirs := _remote(folder), "develop")
    mine = theirs.clone(folder / "mine")
    mine.git("switch", "--quiet", "develop")
    return Layout(theirs, _on_fix(mine), "develop")


def release(folder: Path) -> Layout:
    theirs = _remote(folder)
    for name in ("release/1.0", "release/2.0"):
        _branch_off(theirs, name)
        theirs.commit("Go on")
    return Layout(
        theirs, _on_fix(theirs.clone(folder / "mine"), "--no-track", "origin/release/1.0"), "release/1.0"
    )


def renamed_default(folder: Path) -> Layout:
    """The clone still has `origin/master`, and its `origin/HEAD` still names that."""
    theirs = _remote(folder, "master")
    mine = _on_fix(theirs.clone(folder / "mine"))
    theirs.git("branch", "--move", "main")
    mine.git("fetch", "--quiet")
    return Layout(theirs, mine)


def switched_default(folder: Path) -> Layout:
    """`main` is still there, and only the remote knows that `stream` has taken its place."""
    theirs = _remote(folder)
    mine = _on_fix(theirs.clone(folder / "mine"))
    theirs.git("switch", "--quiet", "--create", "stream")
    return Layout(theirs, mine, "stream")


def bare(folder: Path) -> Layout:
    theirs = _remote(folder)
    mine = theirs.clone(folder / ".bare", "--bare").worktree(folder / "mine", "fix")
    return Layout(theirs, mine, has_refspec=False)


def shallow(folder: Path) -> Layout:
    theirs = _remote(folder)
    return Layout(theirs, _on_fix(theirs.clone(folder / "mine", "--depth=1")))


LAYOUTS = (plain, named_remote, develop, release, renamed_default, switched_default, bare, shallow)
