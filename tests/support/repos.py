"""Real git repositories for tests."""

import os
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

Files = Mapping[str, str | bytes]


@dataclass(frozen=True)
class Repo:
    path: Path

    @classmethod
    def empty(cls, path: Path, *options: str) -> "Repo":
        """On `main`, before its first commit."""
        path.mkdir(parents=True, exist_ok=True)
        repo = cls(path)
        repo.git("init", "--quiet", "--initial-branch=main", *options)
        return repo

    @classmethod
    def new(cls, path: Path, *options: str) -> "Repo":
        """On `main`, with one commit. It holds the path, so that two repositories share no history."""
        repo = cls.empty(path, *options)
        repo._commit(f"Start\n\nIn {path.as_uri()}", {"README.md": "# Shop\n"})
        return repo

    def git(self, *args: str, check: bool = True) -> str:
        """Standard output, without its last newline."""
        done = subprocess.run(
            ["git", *args], cwd=self.path, stdin=subprocess.DEVNULL, capture_output=True, check=False
        )
        assert not (check and done.returncode), f"git {' '.join(args)}: {os.fsdecode(done.stderr)}"
        return os.fsdecode(done.stdout).removesuffix("\n")

    def write(self, files: Files) -> None:
        for name, content in files.items():
            file = self.path / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content.encode() if isinstance(content, str) else content)

    def commit(self, message: str, files: Files | None = None) -> str:
        """Commits `files` and whatever else has changed. Returns the commit's id."""
        self._commit(message, files or {})
        return self.git("rev-parse", "HEAD")

    def _commit(self, message: str, files: Files) -> None:
        self.write(files)
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)

    def clone(self, path: Path, *options: str) -> "Repo":
        self.git("clone", "--quiet", *options, self.path.as_uri(), str(path))
        return Repo(path)

    def worktree(self, path: Path, branch: str) -> "Repo":
        self.git("worktree", "add", "--quiet", "-b", branch, str(path))
        return Repo(path)
