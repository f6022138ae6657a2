"""The repository's own documents whose text changed on the branches that the user follows."""

import math
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from urllib.parse import quote

from msgspec import Struct

from wherewasi.card.concerns import is_routine
from wherewasi.card.followed_branch import FollowedBranch
from wherewasi.card.upstream_changes import ChangeScan
from wherewasi.explore.commits.findings import commit_key
from wherewasi.explore.text import html_prose, passages, prose, text_changes
from wherewasi.explore.text.text_changes import SectionChange
from wherewasi.lockfiles.compare import UnreadableError, text_of
from wherewasi.lockfiles.formats import is_dependency_file
from wherewasi.model import limits
from wherewasi.model.file_kinds import is_changelog
from wherewasi.model.findings import Finding, Kind
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.private_files import is_secret_file
from wherewasi.model.symbols import is_compound
from wherewasi.model.text import counted, encode, size, well_formed
from wherewasi.search.telling_terms import shared_terms, telling_terms

_COMPARED = 60
_TRACED_COMMITS = 10
_DOCUMENT_BYTES = 512 * limits.KIB
_PROSE_ENDINGS = (".md", ".markdown", ".mdx", ".rst", ".adoc", ".asciidoc")
_HTML_ENDINGS = (".html", ".htm")
_FOLDER = re.compile(r"(?:^|/)(?:docs?|documentation|manual|guides?|wiki|adrs?|rfcs?)/")
_NAME = r"(?:readme|contributing|hacking|install|architecture|upgrading|migrating)(?:\.txt)?"
_NOT_DOCUMENTS = re.compile(
    r"(?:^|/)(?:node_modules|vendor|third[_-]party|fixtures|testdata|__snapshots__|_build|_?templates"
    r"|issue_template|licen[cs]es)/"
    r"|(?:^|/)(?:(?:\w+[-_])?(?:un)?licen[cs]es?|copying|notices?|patents|authors|contributors"
    r"|code[-_]of[-_]conduct|pull_request_template|cmakelists|robots|constraints|spelling_wordlist)"
    r"(?:[-_.][^/]*)?$"
)
_PATH_IN_TEXT = re.compile(r"[\w./-]+")
_ANY_FOLDERS_FILE = re.compile(r"(?:__init__|__main__|index|main|mod|lib|readme)\.\w+", re.IGNORECASE)


class _Edit(Struct, frozen=True):
    """All that happened to one document on one line."""

    line: FollowedBranch
    old_path: str
    path: str
    commits: tuple[tuple[str, str], ...]
    """Those that touched it, the oldest first, each with the path that it left the document at."""


class _Changed(Struct, frozen=True):
    edit: _Edit
    verb: str
    changes: list[SectionChange]
    weight: float
    reason: str


def is_document(path: str) -> bool:
    lower = path.lower()
    if _NOT_DOCUMENTS.search(lower) or is_dependency_file(path) or is_secret_file(path):
        return False
    # Elsewhere, HTML is a template and text is data.
    is_filed = lower.endswith((*_HTML_ENDINGS, ".txt")) and _FOLDER.search(lower)
    return bool(lower.endswith(_PROSE_ENDINGS) or is_filed or re.fullmatch(_NAME, lower.rpartition("/")[2]))


def find(scan: ChangeScan, subject: str, source: str, passed_over: Collection[str]) -> Iterator[Finding]:
    """Find the documents whose changed passages concern the work. Changelogs go with their commits."""
    edits = {each.path: each for line in scan.branches for each in _edits(line)}
    wanted = [
        each for each in edits.values() if not is_changelog(each.path) and each.old_path not in passed_over
    ]
    if not wanted:
        return
    work = _Work(telling_terms(subject), scan.my_paths, scan.own_work.functions)
    likely = sorted(wanted, key=lambda each: -work.promise(each))
    changed, unread = list[_Changed](), [each.path for each in likely[_COMPARED:]]
    for edit in likely[:_COMPARED]:
        try:
            changed += _compare(scan, edit, work)
        except UnreadableError as error:
            unread.insert(0, f"{edit.path} ({error})")
    for each in sorted(changed, key=lambda each: -each.weight):
        yield _finding(scan, each, work.wanted, source)
    if unread:
        title = f"{counted(len(unread), 'changed document')} could not be compared"
        text, why = well_formed("\n".join(unread)), "A change there may concern your work."
        yield Finding(
            source, "unread documents", title, text, why, urgency=0, kind=Kind.DOCUMENT, is_minor=True
        )


class _Work:
    """What the user was doing, to weigh a document against."""

    def __init__(self, wanted: frozenset[str], paths: set[str], functions: Collection[str]) -> None:
        self.wanted, self._paths = wanted, paths
        self._files = {
            name: path for path in sorted(paths) if not is_routine(path) for name in _names_for(path)
        }
        self._functions = set(filter(is_compound, functions))

    def promise(self, edit: _Edit) -> float:
        """Guess by its path alone."""
        return self._is_mine(edit) + len(shared_terms(self.wanted, edit.path))

    def weigh(self, edit: _Edit, section: SectionChange) -> tuple[float, str]:
        """Weigh one section from 0 to 1, with the reason. A long document has every word somewhere."""
        if self._is_mine(edit):
            return 0.7, "You were working on this document."
        written = [each.strip("./") for each in _PATH_IN_TEXT.findall(section.text)]
        if name := next((it for each in written for it in each.split(".") if it in self._functions), None):
            return 0.8, f"The change names {name}, which you were working on."
        shared = len(shared_terms(self.wanted, f"{PurePosixPath(edit.path).stem} {section.text}"))
        if shared and shared >= _words_needed(len(self.wanted)):
            return 0.3 + 0.6 * shared / len(self.wanted), "The change is about what you were working on."
        if path := next((self._files[each] for each in written if each in self._files), None):
            return 0.5, f"The change names {path}, which you were working on."
        return 0, ""

    def _is_mine(self, edit: _Edit) -> bool:
        return not self._paths.isdisjoint((edit.path, edit.old_path))


def _words_needed(in_the_note: int) -> int:
    """Two words of a short note, or a third of a long one, are no coincidence."""
    return min(in_the_note, max(2, math.ceil(in_the_note / 3)))


def _names_for(path: str) -> Iterable[str]:
    """As a document would write it: `auth/token.py`, `token.py` or `auth.token`."""
    file = PurePosixPath(path)
    is_telling = file.suffix and not _ANY_FOLDERS_FILE.fullmatch(file.name)
    tails = (file.parts[start:] for start in range(len(file.parts) - 1))
    spellings = (it for tail in tails for it in ("/".join(tail), ".".join((*tail[:-1], file.stem))))
    return (*spellings, *([file.name] if is_telling else []))


def _edits(line: FollowedBranch) -> list[_Edit]:
    found: dict[str, _Edit] = {}
    for new_commit in line.commits:
        for touch in (each for each in new_commit.touches if is_document(each.path)):
            earlier = found.pop(touch.old_path or touch.path, None)
            old_path = earlier.old_path if earlier else touch.old_path or touch.path
            commits = (*(earlier.commits if earlier else ()), (new_commit.commit, touch.path))
            found[touch.path] = _Edit(line, old_path, touch.path, commits)
    return [each for each in found.values() if not is_secret_file(each.old_path)]


def _compare(scan: ChangeScan, edit: _Edit, work: _Work) -> list[_Changed]:
    """Return nothing unless a section that concerns the work has changed."""
    old, new = _read(scan, edit.line.before, edit.old_path), _read(scan, edit.line.tip, edit.path)
    weighed = [(work.weigh(edit, each), each) for each in text_changes.compare(old or "", new or "")]
    if not (changes := [section for (weight, _), section in weighed if weight]):
        return []
    verb = "added" if old is None else "deleted" if new is None else "changed"
    return [_Changed(edit, verb, changes, *max(reason for reason, _ in weighed))]


def _commit_behind(scan: ChangeScan, changed: _Changed) -> str:
    """Find the commit since which the document has had the new text, or else the last to touch it."""
    commits = changed.edit.commits[-_TRACED_COMMITS:]
    if len(commits) > 1 and (added := {line for each in changed.changes for line in each.added}):
        with suppress(UnreadableError):
            for commit, path in commits:
                if added.issubset(each.text for each in passages.sentences(_read(scan, commit, path) or "")):
                    return commit
    return commits[-1][0]


def _read(scan: ChangeScan, commit: str, path: str) -> str | None:
    if (raw := scan.files.read(commit, path)) is None:
        return None
    if len(raw) > _DOCUMENT_BYTES:
        raise UnreadableError(f"it is over {size(_DOCUMENT_BYTES)}")
    if "\0" in (text := text_of(raw)):
        raise UnreadableError("it is not text")
    if path.lower().endswith(_HTML_ENDINGS):
        return mask_secrets(html_prose.from_page(text).text)
    # Masked first: a secret is known by its line, and prose joins lines.
    return prose.from_markup(mask_secrets(text))


def _finding(scan: ChangeScan, changed: _Changed, wanted: frozenset[str], source: str) -> Finding:
    edit, git = changed.edit, scan.branch_state.repository.git
    commit = _commit_behind(scan, changed)
    at, _, author = git.read("log", "-1", "--no-notes", "--format=%ct %an", commit, "--").partition(" ")
    moved = f" (once {edit.old_path})" if edit.old_path != edit.path else ""
    return Finding(
        source,
        f"document {edit.path}",
        f"{edit.path}{moved} was {changed.verb}",
        text_changes.describe(changed.changes, wanted),
        f"{changed.reason} Edited by {author.strip()} on {edit.line.name} ({commit[:7]}).",
        _page_of(scan, edit, changed.verb == "deleted"),
        float(at),
        urgency=0.25 + 0.4 * changed.weight,
        kind=Kind.DOCUMENT,
        event=commit_key(commit),
    )


def _page_of(scan: ChangeScan, edit: _Edit, is_gone: bool) -> str | None:
    """GitHub and GitLab both answer at these paths."""
    reference = edit.line.reference
    remote = reference.split("/")[2] if reference.startswith("refs/remotes/") else "origin"
    if (address := scan.branch_state.repository.remotes.get(remote, "/")).startswith("/"):
        return None
    last = edit.commits[-1][0]
    page = f"commit/{last}" if is_gone else f"blob/{last}/{quote(encode(edit.path))}"
    return f"https://{address}/{page}"
