"""Functions and types that the user's new lines use, and that upstream renamed, removed or re-signed.

Such a change merges cleanly and then breaks the user's code, so nothing else would tell of it.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from pathlib import PurePosixPath

from msgspec import Struct

from wherewasi.card.followed_branch import FollowedBranch, paths_of
from wherewasi.card.relevance.own_work import OwnWork, is_written
from wherewasi.explore.commits.definitions import definitions
from wherewasi.git.new_commits import NewCommit
from wherewasi.git.runner import Git
from wherewasi.git.scratch import read_blobs
from wherewasi.model import limits
from wherewasi.model.file_kinds import is_test_file
from wherewasi.model.symbols import CODE_SUFFIXES, defined_by, is_compound

_NAME = re.compile(r"(?:(\w+)\.|(\.))?\b([A-Za-z_]\w{2,})\b(\()?")
_STRING_OR_COMMENT = re.compile(r"""(?<!f)(?:"[^"]*"|'[^']*')|(?:^|\s)(?:#|//|/?\*) .*""")
_JAVASCRIPT = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".vue", ".svelte")
_C = (".c", ".cc", ".cpp", ".cxx", ".h", ".hpp")
_READ_FILES = 500
_SEARCH_BYTES = 4 * limits.MIB


class ChangedSymbol(Struct, frozen=True):
    commit: NewCommit
    name: str
    path: str
    fate: str
    """It completes a sentence that starts with "It", as in "removes charge()"."""
    used_in: str

    @property
    def reason(self) -> str:
        return f"It {self.fate}, which your change to {self.used_in} uses."


class _Use(Struct, frozen=True):
    path: str
    receiver: str | None
    """What stands before its dot. It is empty after an expression, and None with no dot."""


def find(git: Git, work: OwnWork, branch: FollowedBranch) -> Iterator[ChangedSymbol]:
    uses = _uses(work)
    languages = {_language(use.path) for use in uses.values()}
    touched = sorted(path for path in paths_of(branch.commits) if _language(path) in languages)
    paths = [path for path in touched if is_written(path) and path.isprintable()][:_READ_FILES]
    for path, old_text in _read(git, branch.before, paths).items():
        old = definitions(path, old_text, uses.keys())
        if names := [name for name in old if _is_meant(name, path, uses[name], work)]:
            new = definitions(path, _read(git, branch.tip, [path]).get(path, ""), names)
            for name in names:
                if new.get(name) != old[name] and _homes(git, branch.before, name, path) == {path}:
                    yield from _trace(git, branch, name, path, uses[name].path)


def _uses(work: OwnWork) -> dict[str, _Use]:
    """Find the names in the user's added lines. One that is an ordinary word counts only if it is called."""
    runs = [run for run in work.runs if PurePosixPath(run.path).suffix in CODE_SUFFIXES]
    own = {symbol.removesuffix("()") for run in runs for line in run.added if (symbol := defined_by(line))}
    uses = {}
    for run in runs:
        for line in run.added:
            for receiver, dot, name, bracket in _NAME.findall(_STRING_OR_COMMENT.sub(" ", line)):
                if name not in own and (bracket or is_compound(name)):
                    uses[name] = _Use(run.path, receiver if receiver or dot else None)
    return uses


def _is_meant(name: str, path: str, use: _Use, work: OwnWork) -> bool:
    """Say whether a use is of this definition. A name such as `get` or `open` is in every library."""
    if _language(path) != _language(use.path):
        return False
    if is_compound(name):
        return True
    home, user = PurePosixPath(path), PurePosixPath(use.path)
    if use.receiver in ("self", "this"):
        return home == user
    if use.receiver is not None:
        return use.receiver in (home.stem, home.parent.name)
    added = (line for run in work.runs if run.path == use.path for line in run.added)
    text = "\n".join([work.texts.get(use.path, ""), *added])
    names_its_module = re.search(
        rf"^.*\b(?:import|from|use|require)\b.*\b{re.escape(home.stem)}\b", text, re.M
    )
    return home == user or bool(names_its_module) or (home.parent == user.parent and home.suffix == ".go")


def _trace(git: Git, branch: FollowedBranch, name: str, path: str, used_in: str) -> Iterator[ChangedSymbol]:
    """Find the first and the last commit that changed the definition, and say what each did to it."""
    commits = [each for each in branch.commits if path in paths_of([each])]
    texts = read_blobs(git, [f"{each.commit}{parent}:{path}" for each in commits for parent in ("^", "")])
    changes = []
    for commit in commits:
        old, new = (texts.get(f"{commit.commit}{parent}:{path}", "") for parent in ("^", ""))
        if definitions(path, old, [name]) != definitions(path, new, [name]):
            changes.append((commit, old, new))
    for commit, old, new in changes[:1] + changes[1:][-1:]:
        fate = _fate(git, branch.tip, name, path, definitions(path, old), definitions(path, new))
        yield ChangedSymbol(commit, name, path, fate, used_in)


def _fate(
    git: Git, tip: str, name: str, path: str, old: Mapping[str, set[str]], new: Mapping[str, set[str]]
) -> str:
    label = f"{name}()" if any(old.get(name, ())) else name
    if name in new:
        return f"changes the signature of {label}"
    if homes := _homes(git, tip, name, path) - {path}:
        return f"moves {label} to {min(homes)}"
    # A new name with the same parameters, after the same neighbour, is the old definition renamed.
    follows_old, follows_new = ({b: a for a, b in pairwise(["", *names])} for names in (old, new))
    for other in new.keys() - old.keys():
        if new[other] == old.get(name) and follows_new[other] == follows_old.get(name):
            return f"renames {label} to {label.replace(name, other)}"
    return f"removes {label}"


def _homes(git: Git, commit: str, name: str, like: str) -> set[str]:
    """Return the files, in the language of `like`, that define a name. A test's stand-in is no definition."""
    options = ("-I", "-z", "-w", "-F", "--no-color", "--no-line-number", "--no-column", "--no-textconv")
    output = git.run(
        "grep", *options, "--no-recurse-submodules", "-e", name, commit, most_bytes=_SEARCH_BYTES
    ).output
    homes = set()
    for record in output.split("\n"):
        path, _, line = record.removeprefix(f"{commit}:").partition("\0")
        is_stand_in = is_test_file(path) and not is_test_file(like)
        if _language(path) == _language(like) and not is_stand_in and definitions(path, line, [name]):
            homes.add(path)
    return homes


def _read(git: Git, commit: str, paths: list[str]) -> dict[str, str]:
    blobs = read_blobs(git, [f"{commit}:{path}" for path in paths]) if paths else {}
    return {name.partition(":")[2]: text for name, text in blobs.items()}


def _language(path: str) -> str:
    suffix = PurePosixPath(path).suffix
    return next((family[0] for family in (_JAVASCRIPT, _C) if suffix in family), suffix)
