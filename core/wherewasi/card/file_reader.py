"""Reading lockfiles and documents as they are in a commit."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from wherewasi.git.repository import Repository
from wherewasi.git.scratch import read_blobs
from wherewasi.lockfiles.compare import UnreadableError
from wherewasi.model import limits
from wherewasi.model.errors import UnavailableError
from wherewasi.model.text import encode, size

_WORTH_A_BATCH = 3


class FileReader:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._files: dict[tuple[str, str], bytes | None] = {}

    def read(self, commit: str, path: str) -> bytes | None:
        """Return a file's bytes, or None if the commit has no such file."""
        if (commit, path) in self._files:
            return self._files[commit, path]
        git = self._repository.git
        result = git.run("cat-file", "blob", f"{commit}:{path}", most_bytes=limits.LOCKFILE_BYTES)
        if result.cut:
            raise UnreadableError(f"it is over {size(limits.LOCKFILE_BYTES)}")
        if result.status and git.probe("ls-tree", "--name-only", commit, "--", path):
            raise UnreadableError("this partial clone lacks its content")
        return None if result.status else encode(result.output)

    def listing(self, commit: str, folder: str) -> list[str]:
        """Return the paths in a folder, which is empty for the root or else ends in a slash."""
        listed = self._repository.git.read("ls-tree", "-z", "--name-only", commit, "--", folder or ".")
        return listed.split("\0")[:-1]

    def read_ahead(self, commits: Sequence[str], paths: Collection[str]) -> None:
        """Read many files in a few runs of git. `read` reads any that this leaves out."""
        git, plain = self._repository.git, [path for path in paths if path.isprintable()]
        if len(plain) < _WORTH_A_BATCH:
            return
        with suppress(UnavailableError):
            wanted: dict[str, tuple[str, str]] = {}
            for commit in commits:
                there = git.read("ls-tree", "-z", "--name-only", commit, "--", *plain).split("\0")
                self._files |= {(commit, path): None for path in plain if path not in there}
                wanted |= {f"{commit}:{path}": (commit, path) for path in plain if path in there}
            self._files |= {wanted[name]: encode(text) for name, text in read_blobs(git, wanted).items()}
