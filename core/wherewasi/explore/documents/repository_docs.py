"""The repository's own documents whose text changed on the branches that the user follows."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import quote

from wherewasi.card.followed_branch import FollowedBranch
from wherewasi.card.upstream_changes import ChangeScan
from wherewasi.explore.text import html_prose, passages, prose, text_changes
from wherewasi.explore.text.text_changes import SectionChange
from wherewasi.lockfiles.compare import UnreadableError, text_of
from wherewasi.lockfiles.formats import is_dependency_file
from wherewasi.model import limits
from wherewasi.model.findings import Finding
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.private_files import is_secret_file
from wherewasi.model.text import counted, encode, size, well_formed

_COMPARED = 40
_REPORTED = 5
_LISTED = 15
_DOCUMENT_BYTES = 512 * limits.KIB
_PROSE_ENDINGS = (".md", ".markdown", ".mdx", ".rst", ".adoc", ".asciidoc")
_HTML_ENDINGS = (".html", ".htm")
_FOLDER = re.compile(r"(?:^|/)(?:docs?|documentation|manual|guides?|wiki|adrs?|rfcs?)/")
_NAME = r"(?:readme|contributing|hacking|install|architecture|upgrading|migrating)(?:\.txt)?"
# What everyone who works on the project is meant to know.
_GUIDE = re.compile(
    r"(?:\.github/|docs?/)?(?:readme|contributing|hacking|architecture|upgrading)(?:\.\w+)?"
    r"|(?:.*/)?(?:adrs?|decisions)/.*"
)
_NOT_DOCUMENTS = re.compile(
    r"(?:^|/)(?:node_modules|vendor|third[_-]party|fixtures|testdata|__snapshots__|_build|_?templates"
    r"|issue_template|licen[cs]es)/"
    r"|(?:^|/)(?:(?:\w+[-_])?(?:un)?licen[cs]es?|copying|notices?|patents|authors|contributors"
    r"|code[-_]of[-_]conduct|pull_request_template|cmakelists|robots|constraints|spelling_wordlist)"
    r"(?:[-_.][^/]*)?$"
)
_PATH_IN_TEXT = re.compile(r"[\w./-]+")
_ANY_FOLDERS_FILE = re.compile(r"(?:__init__|__main__|index|main|mod|lib|readme)\.\w+", re.IGNORECASE)


@dataclass(frozen=True)
class _Edit:
    """All that happened to one document on one line."""

    line: FollowedBranch
    old_path: str
    path: str
    commit: str
    """The last that touched it."""


@dataclass(frozen=True)
class _Changed:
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


def find(scan: ChangeScan, subject: str, source: str) -> Iterator[Finding]:
    """Those that bear on the work, each with its changes; then one finding that lists the rest."""
    edits = {each.path: each for line in scan.branches for each in _edits(line)}
    if not edits:
        return
    work = _Work(passages.telling_terms(subject), scan.my_paths)
    likely = sorted(edits.values(), key=lambda each: -work.promise(each))
    changed, unread = list[_Changed](), list[str]()
    for edit in likely[:_COMPARED]:
        try:
            changed += _compare(scan, edit, work)
        except UnreadableError as error:
            unread.append(f"{edit.path} (not compared: {error})")
    unread += [f"{each.path} (not compared)" for each in likely[_COMPARED:]]
    changed.sort(key=lambda each: -each.weight)
    reported = [each for each in changed if each.weight][:_REPORTED]
    yield from (_finding(scan, each, work.wanted, source) for each in reported)
    if rest := [f"{it.edit.path} ({it.verb})" for it in changed[len(reported) :]] + unread:
        title = f"{counted(len(rest), 'other document' if reported else 'document')} changed"
        text = "\n".join(rest[:_LISTED])
        if len(rest) > _LISTED:
            text += f"\n… and {len(rest) - _LISTED:,} more"
        why = "They seem to bear less on your work."
        yield Finding(source, "other documents", title, well_formed(text), why, urgency=0.1)


class _Work:
    """What the user was doing, to weigh a document against."""

    def __init__(self, wanted: frozenset[str], paths: set[str]) -> None:
        self.wanted, self._paths = wanted, paths
        self._folders = {str(folder) for path in paths for folder in PurePosixPath(path).parents} - {"."}
        self._names = {name: path for path in sorted(paths) for name in _names_for(path)}

    def promise(self, edit: _Edit) -> float:
        """By its path alone."""
        return self._by_place(edit)[0] + len(passages.shared_terms(self.wanted, edit.path))

    def weigh(self, edit: _Edit, changes: list[SectionChange]) -> tuple[float, str]:
        """From 0 to 1, with the strongest reason."""
        texts = [each.text for each in changes]
        reasons = [self._by_place(edit), self._by_mention(texts), self._by_words(edit, texts)]
        return min(sum(weight for weight, _ in reasons), 1), max(reasons)[1]

    def _by_place(self, edit: _Edit) -> tuple[float, str]:
        folder, _, name = edit.path.rpartition("/")
        if {edit.path, edit.old_path} & self._paths:
            return 0.7, "You were working on this document."
        if folder in self._folders and name.lower().startswith("readme"):
            return 0.4, "It describes the folder that you were working in."
        return (0.1, "It guides all work here.") if _GUIDE.fullmatch(edit.path.lower()) else (0, "")

    def _by_mention(self, texts: list[str]) -> tuple[float, str]:
        written = (each.strip("./") for text in texts for each in _PATH_IN_TEXT.findall(text))
        path = next((self._names[each] for each in written if each in self._names), None)
        return (0.6, f"The change names {path}, which you were working on.") if path else (0, "")

    def _by_words(self, edit: _Edit, texts: list[str]) -> tuple[float, str]:
        """Within one section: a long document has every word somewhere."""
        stem = PurePosixPath(edit.path).stem
        shared = max(len(passages.shared_terms(self.wanted, f"{stem} {text}")) for text in texts)
        if not shared or (shared == 1 and len(self.wanted) > 3):
            return 0, ""
        return 0.2 + 0.6 * shared / len(self.wanted), "The change is about what you were working on."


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
            found[touch.path] = _Edit(line, old_path, touch.path, new_commit.commit)
    return [each for each in found.values() if not is_secret_file(each.old_path)]


def _compare(scan: ChangeScan, edit: _Edit, work: _Work) -> list[_Changed]:
    """Nothing if it says what it said."""
    old, new = _read(scan, edit.line.before, edit.old_path), _read(scan, edit.line.tip, edit.path)
    if not (changes := text_changes.compare(old or "", new or "")):
        return []
    verb = "added" if old is None else "deleted" if new is None else "changed"
    return [_Changed(edit, verb, changes, *work.weigh(edit, changes))]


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
    at, _, author = git.read("log", "-1", "--no-notes", "--format=%ct %an", edit.commit, "--").partition(" ")
    moved = f" (once {edit.old_path})" if edit.old_path != edit.path else ""
    return Finding(
        source,
        f"document {edit.path}",
        f"{edit.path}{moved} was {changed.verb}",
        text_changes.describe(changed.changes, wanted),
        f"{changed.reason} Last edit by {author.strip()} on {edit.line.name} ({edit.commit[:7]}).",
        _page_of(scan, edit, changed.verb == "deleted"),
        float(at),
        urgency=0.25 + 0.4 * changed.weight,
    )


def _page_of(scan: ChangeScan, edit: _Edit, is_gone: bool) -> str | None:
    """GitHub and GitLab both answer at these paths."""
    reference = edit.line.reference
    remote = reference.split("/")[2] if reference.startswith("refs/remotes/") else "origin"
    if (address := scan.branch_state.repository.remotes.get(remote, "/")).startswith("/"):
        return None
    page = f"commit/{edit.commit}" if is_gone else f"blob/{edit.commit}/{quote(encode(edit.path))}"
    return f"https://{address}/{page}"
