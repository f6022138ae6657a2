"""A temporary index and object folder, in which git builds trees and files without touching the user's."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.git.diffs import empty_tree
from wherewasi.git.repository import Repository
from wherewasi.git.runner import STAND_IN_IDENTITY, Git
from wherewasi.model import limits
from wherewasi.model.errors import UnavailableError
from wherewasi.model.text import decode, encode

FILE, EXECUTABLE, LINK, SUBMODULE = "100644", "100755", "120000", "160000"


class Blob(Struct, frozen=True):
    """A file's mode and text. The text of a link is its target, and that of a submodule its commit."""

    mode: str
    text: str

    @property
    def is_regular(self) -> bool:
        return self.mode in (FILE, EXECUTABLE)


class Scratch(Struct, frozen=True):
    repository: Repository
    folder: Path
    git: Git

    def committed(self, commit: str | None, paths: Iterable[str]) -> dict[str, Blob | None]:
        """Return those of the files that the commit has. One that is huge, or not fetched, is None."""
        wanted = set(paths)
        if not commit or not wanted:
            return {}
        files: dict[str, Blob | None] = {}
        entries = {}
        for record in self.git.read("ls-tree", "-r", "-z", commit).split("\0"):
            about, _, path = record.partition("\t")
            if path in wanted:
                mode, _, name = about.split(" ")
                entries[path] = mode, name
        texts = read_blobs(self.git, (name for mode, name in entries.values() if mode != SUBMODULE))
        for path, (mode, name) in entries.items():
            text = name if mode == SUBMODULE else texts.get(name)
            files[path] = None if text is None else Blob(mode, text)
        return files

    def checked_out(self, files: Mapping[str, Blob]) -> dict[str, str]:
        """Return the text that a checkout would write, with the line endings and encoding of each path.

        A path that git would refuse, such as one inside `.git`, is left out.
        """
        self._fill_index(None, files)
        accepted = self.git.read("ls-files", "-z").split("\0")[:-1]
        regular = [path for path in accepted if files[path].is_regular]
        target = Path(tempfile.mkdtemp(dir=self.folder))
        prefix = f"--prefix={target.as_posix()}/"
        self.git.read_given(
            "".join(f"{it}\0" for it in regular), "checkout-index", prefix, "-f", "-z", "--stdin"
        )
        texts = {path: files[path].text for path in accepted}
        return texts | {path: decode((target / path).read_bytes()) for path in regular}

    def merged(self, base: str, ours: str, theirs: str) -> str | None:
        """Merge three texts as git does. Return None if they clash."""
        result = self.git.run("merge-file", "--stdout", *self._write_files([ours, base, theirs]))
        return None if result.status else result.output

    def patch(self, old: Mapping[str, Blob], new: Mapping[str, Blob]) -> str:
        trees = self.tree(None, old), self.tree(None, new)
        return self.git.read("diff-tree", "-p", "-M", "--binary", "--no-ext-diff", "--no-textconv", *trees)

    def tree(self, commit: str | None, changes: Mapping[str, Blob | None]) -> str:
        """Write the commit's tree with these files replaced, or removed where None."""
        self._fill_index(commit, changes)
        return self.git.read("write-tree", "--missing-ok").strip()

    def commit(self, tree: str, parent: str | None, message: str) -> str:
        git = self.git
        # A missing name must not stand between the user and their work.
        if not (git.probe("var", "GIT_COMMITTER_IDENT") and git.probe("var", "GIT_AUTHOR_IDENT")):
            git = replace(git, environment={**git.environment, **STAND_IN_IDENTITY})
        parents = ("-p", parent) if parent else ()
        return git.read("commit-tree", "--no-gpg-sign", *parents, "-m", message, tree).strip()

    def _fill_index(self, commit: str | None, changes: Mapping[str, Blob | None]) -> None:
        files = {path: blob for path, blob in changes.items() if blob}
        sources = _lines(self._write_files(blob.text for blob in files.values()))
        names = self.git.read_given(sources, "hash-object", "-w", "--no-filters", "--stdin-paths").split()
        # A mode of 0 removes the path, whatever object is named.
        nothing = empty_tree(self.repository)
        entries = [f"0 {nothing}\t{path}\0" for path in changes if path not in files]
        for (path, blob), name in zip(files.items(), names, strict=True):
            entries.append(f"{blob.mode} {blob.text if blob.mode == SUBMODULE else name}\t{path}\0")
        self.git.read("read-tree", commit or "--empty")
        self.git.read_given("".join(entries), "update-index", "-z", "--index-info")

    def _write_files(self, texts: Iterable[str]) -> list[str]:
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        names = []
        for number, text in enumerate(texts):
            file = folder / str(number)
            file.write_bytes(encode(text))
            names.append(str(file))
        return names


@contextmanager
def scratch_space(repository: Repository, *, keep_objects: bool = False) -> Iterator[Scratch]:
    """Open a scratch space. With `keep_objects`, what is written goes into the repository's own objects."""
    try:
        with tempfile.TemporaryDirectory(prefix="wherewasi-", ignore_cleanup_errors=True) as name:
            yield Scratch(repository, Path(name), scratch_git(repository, Path(name), keep_objects))
    except OSError as error:
        raise UnavailableError(
            f"There is no room for temporary files: {error.strerror}.", "Free some space, or set TMPDIR."
        ) from error


def read_blobs(git: Git, names: Iterable[str]) -> dict[str, str]:
    """Read blobs by their hashes, or as `COMMIT:PATH`, leaving out the missing and the huge."""
    names = list(dict.fromkeys(names))
    answers = git.read_given(_lines(names), "cat-file", "--batch-check=%(objecttype) %(objectsize)")
    sizes = {}
    for name, answer in zip(names, answers.splitlines(), strict=True):
        kind, _, size = answer.partition(" ")
        if kind == "blob" and size.isdecimal() and int(size) <= limits.COMPARED_FILE_BYTES:
            sizes[name] = int(size)
    # With an empty format, each blob comes between two line breaks.
    output = encode(git.read_given(_lines(sizes), "cat-file", "--batch="))
    texts = {}
    start = 1
    for name, length in sizes.items():
        texts[name] = decode(output[start : start + length])
        start += length + 2
    return texts


def scratch_git(repository: Repository, folder: Path, keep_objects: bool = False) -> Git:
    """Return a git whose index is in `folder`, and whose new objects are too unless they are to be kept."""
    environment = {"GIT_INDEX_FILE": str(folder / "index")}
    if not keep_objects:
        (folder / "objects/info").mkdir(parents=True)
        (folder / "objects/info/alternates").write_bytes(
            os.fsencode(repository.common_dir / "objects") + b"\n"
        )
        environment["GIT_OBJECT_DIRECTORY"] = str(folder / "objects")
    git = repository.git
    # A split index would put its shared part in the real repository.
    config = {**git.config, "core.splitIndex": "false", "core.sparseCheckout": "false"}
    return replace(git, config=config, environment=environment)


def _lines(items: Iterable[str]) -> str:
    return "".join(f"{item}\n" for item in items)
