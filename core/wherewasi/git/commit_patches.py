"""What many commits say, and what each did to some files, from one run of git."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate

from msgspec import Struct

from wherewasi.git.new_commits import NewCommit
from wherewasi.git.repository import Repository
from wherewasi.model import limits
from wherewasi.model.patches import SECTION, header
from wherewasi.model.private_files import is_secret_file

_FORMAT = "--format=%x00%H%x00%ct%x00%an%x00%b%x00"
_OPENING = re.compile(r"\0([0-9a-f]{40,64})\0(\d*)\0([^\0]*)\0([^\0]*)\0")
_OPTIONS = (
    "--stdin",
    "--root",
    "--always",
    "-r",
    "--no-notes",
    "--no-ext-diff",
    "--no-textconv",
    "--no-color",
)
# Those of the opening, and the diff.
_FIELDS = _OPENING.groups + 1
_MOST_BYTES = 4 * limits.MIB


class CommitPatches(Struct, frozen=True):
    at: float
    author: str
    body: str
    """The message, without its subject. Neither it nor a patch is masked."""
    patches: Mapping[str, str]
    """They are keyed by path. A merge has none."""


def read_commit_patches(
    repository: Repository, commits: Sequence[NewCommit], paths: Iterable[str]
) -> dict[str, CommitPatches]:
    """Read commits with their patches to `paths`, never to a secret file. Give the wanted ones first.

    Paths that do not fit a command line are left out, and so are the commits past a limit on the output.
    """
    if not commits:
        return {}
    wanted = _fitting([path for path in dict.fromkeys(paths) if not is_secret_file(path)])
    patches = ("-p", "-M", "--", *wanted) if wanted else ("--no-patch",)
    given = "".join(f"{each.commit}\n" for each in commits)
    output = repository.git.read_given(
        given, "diff-tree", *_OPTIONS, _FORMAT, *patches, most_bytes=_MOST_BYTES
    )
    by_id, found = {each.commit: each for each in commits}, {}
    fields = _OPENING.split(output)[1:]
    for start in range(0, len(fields), _FIELDS):
        commit, at, author, body, diff = fields[start : start + _FIELDS]
        if commit in by_id:
            message = body.replace("\r\n", "\n")  # as a forge's web form writes it
            found[commit] = CommitPatches(float(at or 0), author, message, _by_path(by_id[commit], diff))
    return found


def _fitting(paths: list[str]) -> list[str]:
    lengths = accumulate(len(path) + 1 for path in paths)
    return [path for path, length in zip(paths, lengths, strict=True) if length <= limits.COMMAND_LINE_CHARS]


def _by_path(commit: NewCommit, diff: str) -> dict[str, str]:
    """A file that was moved is passed over unless both of its names were asked for."""
    owners = {header(touch.old_path or touch.path, touch.path): touch.path for touch in commit.touches}
    sections = SECTION.split(diff)[1:]
    return {path: section for section in sections if (path := owners.get(section.partition("\n")[0]))}
