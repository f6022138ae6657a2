"""Finding a repository, and the facts that say which one it is."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import unquote

from msgspec import Struct

from wherewasi.git.runner import Git, GitResult
from wherewasi.git.ssh_addresses import usual_address
from wherewasi.model import limits
from wherewasi.model.errors import (
    ForbiddenError,
    InvalidError,
    NotFoundError,
    UnavailableError,
    WherewasiError,
)
from wherewasi.system import guarded_folders, wsl
from wherewasi.system.paths import as_on_disk, from_uri_path, real_path

_CONFIG_KEYS = (
    r"^(filter\..*\.(clean|process)|remote\..*\.(url|fetch)|url\..*\.insteadof|init\.defaultbranch"
    r"|branch\..*\.(remote|merge)|merge\..*\.driver)$"
)
_URL = re.compile(
    r"[a-z][a-z0-9+.-]*://(?:[^/]*@)?(?P<host>\[[^\]]*\]|[^/:]*)(?::\d*)?(?P<path>[^?#]*)", re.I
)
_SCP_STYLE = re.compile(r"(?:[^/]*@)?(?P<host>[^/:]{2,}):(?P<path>.*)")
_NEVER_REPOSITORIES = frozenset({"node_modules", "__pycache__", "venv"})


class Tracking(Struct, frozen=True):
    """The upstream that a branch is set to follow."""

    remote: str
    """A remote's name, an address, or `.` for this clone."""
    merge: str
    """The ref's full name there."""

    @property
    def name(self) -> str:
        return self.merge.removeprefix("refs/heads/").removeprefix("refs/")


class Repository(Struct, frozen=True):
    root: Path
    git_dir: Path
    common_dir: Path
    """Shared by the linked worktrees of one clone."""
    object_format: str
    remotes: Mapping[str, str]
    """Addresses by remote name, without credentials and the same over SSH and HTTPS."""
    filters: frozenset[str]
    merge_drivers: frozenset[str]
    initial_branch: str | None
    tracking: Mapping[str, Tracking]
    """By the local branch's name."""
    mirrored_remotes: frozenset[str]
    """Those of which `git fetch` brings every branch. A bare or a single-branch clone has none."""

    @classmethod
    def at(cls, folder: Path) -> "Repository":
        folder = folder.absolute()
        wsl.refuse_its_folders(folder)
        if folder.is_file():
            folder = folder.parent
        git = Git(folder)
        questions = ("--show-toplevel", "--git-dir", "--git-common-dir", "--show-object-format")
        found, settings = git.run_together(
            ("rev-parse", "--path-format=absolute", *questions),
            ("config", "-z", "--get-regexp", _CONFIG_KEYS),
        )
        if found.status:
            raise _explain(git, found)
        answers = found.output.removesuffix("\n").split("\n")
        if answers[0].startswith("--"):
            raise UnavailableError("This git is too old.", "Install git 2.31 or newer.")
        if len(answers) != len(questions):  # a folder has a newline in its name
            answers = [git.read("rev-parse", "--path-format=absolute", each)[:-1] for each in questions]
        root, git_dir, common_dir = (as_on_disk(Path(each)) for each in answers[:3])
        listed = settings.output.split("\0")[:-1]
        config = [(key, value) for key, _, value in (entry.partition("\n") for entry in listed)]
        return cls(
            root,
            git_dir,
            common_dir,
            object_format=answers[3],
            remotes=_remotes(config, common_dir.parent),
            filters=frozenset(_subsection(key) for key, _ in config if key.startswith("filter.")),
            merge_drivers=frozenset(_subsection(key) for key, _ in config if key.startswith("merge.")),
            initial_branch=dict(config).get("init.defaultbranch"),
            tracking=_tracking(dict(config)),
            mirrored_remotes=frozenset(_subsection(key) for key, value in config if _mirrors(key, value)),
        )

    @property
    def git(self) -> Git:
        """Return a git with every content filter off.

        Even `git status` runs them, and LFS's writes into `.git`.
        """
        off = {"clean": "", "smudge": "", "process": "", "required": "false"}
        config = {f"filter.{name}.{key}": value for name in self.filters for key, value in off.items()}
        return Git(self.root, config)

    @property
    def origin(self) -> str | None:
        return self.remotes.get("origin")

    @property
    def name(self) -> str:
        if self.origin:
            return self.origin.rpartition("/")[2]
        home = self.common_dir.parent if self.common_dir.name.startswith(".") else self.common_dir
        return home.name.removesuffix(".git") or self.root.name

    @property
    def worktree_key(self) -> str:
        """Name this worktree within its clone, wherever either is moved. The main one's is empty."""
        return "" if self.git_dir == self.common_dir else self.git_dir.name

    def root_commit(self) -> str | None:
        """Find the first commit. That walks the whole history, so callers ask once and keep it."""
        try:
            found = self.git.run("rev-list", "--first-parent", "--max-parents=0", "HEAD", "--", seconds=10)
        except UnavailableError:
            return None
        return found.output.strip() or None

    def has_commit(self, commit: str) -> bool:
        return self.git.probe("cat-file", "-e", f"{commit}^{{commit}}") is not None

    def is_ancestor(self, commit: str, of: str) -> bool:
        return self.git.probe("merge-base", "--is-ancestor", commit, of) is not None


def creation_key(common_dir: Path) -> str | None:
    """Return a key from when `git init` or `git clone` ran, which a move keeps and a new clone does not."""
    for written_once in ("description", "info/exclude"):
        try:
            return str((common_dir / written_once).stat().st_mtime_ns)
        except OSError:
            continue
    return None


def normalise_url(url: str, base: Path) -> str:
    """Return a remote's address without credentials, the same over HTTPS and SSH, by any alias or port."""
    found = _URL.match(url) or _SCP_STYLE.match(url)
    if found and found["host"]:
        address = f"{found['host']}/{found['path'].strip('/')}".lower()
        if found.re is _SCP_STYLE or "ssh" in url.partition(":")[0].lower():
            address = usual_address(address)
    else:
        path = from_uri_path(unquote(found["path"])) if found else url
        local = real_path(base / path.partition("\0")[0]).as_posix()  # no path holds a `%00`
        address = local if local.startswith("/") else f"/{local}"  # or a drive would read as a host
    return address.removesuffix(".git").rstrip("/")


def linked_worktrees(common_dir: Path) -> list[Path]:
    roots = []
    for pointer in sorted(common_dir.glob("worktrees/*/gitdir")):
        try:
            target = os.fsdecode(pointer.read_bytes()).removesuffix("\n")
        except (OSError, ValueError):
            continue
        if (dot_git := pointer.parent / target).exists():
            roots.append(real_path(dot_git.parent))
    return roots


def enclosing_root(folder: Path) -> Path | None:
    """Find the worktree around a folder without starting git."""
    return next((each for each in (folder, *folder.parents) if os.path.lexists(each / ".git")), None)


def is_submodule(root: Path) -> bool:
    try:
        return b"/modules/" in (root / ".git").read_bytes() and enclosing_root(root.parent) is not None
    except OSError:
        return False


def repositories_under(folder: Path, depth: int = limits.FOLDER_SCAN_DEPTH) -> Iterator[Path]:
    try:
        children = sorted(entry.name for entry in os.scandir(folder) if entry.is_dir())
    except OSError:
        return
    for name in children:
        if name.startswith(".") or name in _NEVER_REPOSITORIES:
            continue
        if os.path.lexists(folder / name / ".git"):
            yield folder / name
        elif depth > 1:
            yield from repositories_under(folder / name, depth - 1)


def _subsection(key: str) -> str:
    return key.partition(".")[2].rpartition(".")[0]


def _tracking(config: dict[str, str]) -> dict[str, Tracking]:
    names = (_subsection(key) for key in config if key.startswith("branch.") and key.endswith(".merge"))
    return {
        it: Tracking(config.get(f"branch.{it}.remote", "."), config[f"branch.{it}.merge"]) for it in names
    }


def _mirrors(key: str, value: str) -> bool:
    every_branch = f"refs/heads/*:refs/remotes/{_subsection(key)}/*"
    return key.endswith(".fetch") and value.removeprefix("+") == every_branch


def _remotes(config: list[tuple[str, str]], base: Path) -> dict[str, str]:
    shorthands = {value: _subsection(key) for key, value in config if key.startswith("url.")}
    remotes: dict[str, str] = {}
    for key, url in config:
        if key.startswith("remote.") and key.endswith(".url") and url:
            if short := max((each for each in shorthands if url.startswith(each)), key=len, default=None):
                url = shorthands[short] + url.removeprefix(short)
            remotes.setdefault(_subsection(key), normalise_url(url, base))
    return remotes


def _explain(git: Git, result: GitResult) -> WherewasiError:
    folder, errors = git.folder, result.errors
    if "not a git repository" in errors:
        return NotFoundError(
            f"{folder} is not in a git repository.",
            "Run this in a repository, or name one with `wherewasi -C PATH`. `git init` starts one.",
        )
    if "Operation not permitted" in errors and guarded_folders.guarded_folder_around(folder):
        return ForbiddenError(f"macOS does not let wherewasi read {folder}.", guarded_folders.REMEDY)
    if "dubious ownership" in errors:
        return ForbiddenError(
            f"git does not trust {folder}, which belongs to another user.",
            "If you trust it, run `git status` there and follow git's advice on safe.directory.",
        )
    if "must be run in a work tree" in errors:
        return InvalidError(
            f"{folder} is a bare repository or a .git folder, so it has no files to snapshot.",
            "Run this in one of the repository's worktrees.",
        )
    if "unknown repository extension" in errors:
        return UnavailableError(
            f"The repository at {folder} uses a format that this git cannot read ({errors.split()[-1]}).",
            "Put a newer git first on the PATH; reftable needs 2.45.",
        )
    return git.failure("rev-parse", result)
