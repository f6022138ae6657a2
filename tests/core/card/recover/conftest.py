from dataclasses import dataclass

import pytest

from tests.support.commands import Cli
from tests.support.repos import Repo


@dataclass
class Desk:
    """A repository, and the commands that lose work in it and bring that back."""

    repo: Repo
    cli: Cli

    def save(self, files=None):
        self.repo.write(files or {})
        return self.cli.json(self.repo, "capture")["id"]

    def discard(self):
        self.repo.git("reset", "--quiet", "--hard")
        self.repo.git("clean", "--quiet", "--force", "-d")

    def lose(self, files=None):
        saved = self.save(files)
        self.discard()
        return saved

    def recover(self, saved):
        reply = self.cli.json(self.repo, "recover", saved, "--apply")
        return reply | {"reasons": {each["path"]: each["reason"] for each in reply["left_out"]}}

    def read(self, path):
        return (self.repo.path / path).read_bytes().decode()

    def files(self):
        """Each file's bytes and whether it can be run, and each link's target."""
        found = {}
        for path in self.repo.path.rglob("*"):
            name = path.relative_to(self.repo.path).as_posix()
            if name.partition("/")[0] == ".git":
                continue
            if path.is_symlink():
                found[name] = path.readlink()
            elif path.is_file():
                found[name] = path.read_bytes(), bool(path.stat().st_mode & 0o100)
        return found


@pytest.fixture
def desk(repo, cli):
    return Desk(repo, cli)
