"""The drafts that a branch gives: from its commits, whether the user's or a teammate's, and its name."""

import re
from collections.abc import Collection, Sequence
from functools import cached_property

from msgspec import Struct

from wherewasi.git.branch_refs import is_long_lived, is_workspace
from wherewasi.git.head import Head
from wherewasi.git.own_commits import is_tools_own
from wherewasi.git.reflog import BranchReflog
from wherewasi.git.repository import Repository
from wherewasi.model import drafts
from wherewasi.model.drafts import Draft, make_draft
from wherewasi.model.ticket_ids import ticket_in

_COMMITS_READ = 30
_SUBJECT_CHARS = 1_000
_PREFIX = re.compile(r"(?:(?:fixup|squash|amend)! |\[?wip\b\]?[:\s-]*|\w+(?:\([^)]*\))?!?: )+", re.I)
# Without one of these, a subject would name the fault, or say the opposite.
_VERB_PREFIX = re.compile(r"\b(fix|revert|remove|delete|drop|deprecate|disable|add)(?:\([^)]*\))?!?: ", re.I)
_DATE = re.compile(r"^20\d\d[-_]?[01]\d(?:[-_]?[0-3]\d)?(?=[-_])")
_EMPTY_WORDS = frozenset(
    """wip tmp temp fix fixes fixed fixup update updates updated change changes changed stuff things more
    minor misc test tests testing typo typos lint format formatting cleanup clean up save checkpoint commit
    work in progress initial first try again oops asdf foo bar review comments feedback address
    addressed pr code some small the a to and of on my new patch dev draft done add""".split()
)
_VERBS = frozenset(
    """add allow avoid bump drop enable disable handle improve make migrate move remove rename replace speed
    stop support update upgrade use""".split()
)
_BRANCH_KINDS = {
    **dict.fromkeys(("fix", "bugfix", "hotfix", "bug"), "Fixing"),
    **dict.fromkeys(("feat", "feature", "chore", "task", "wip", "spike", "issue"), "Working on"),
    "refactor": "Refactoring",
    "docs": "Documenting",
}


class _Commit(Struct, frozen=True):
    id: str
    email: str
    name: str
    subject: str
    branches: str


class BranchReader(Struct, frozen=True, dict=True):
    repository: Repository
    head: Head
    reflog: BranchReflog | None
    base_tips: Collection[str]
    is_shared: bool
    """Others' work lands on this branch, so that neither its name nor their commits speak of the user's."""

    @property
    def is_at_own_commit(self) -> bool:
        return (
            self.reflog is not None
            and self.head.commit is not None
            and self.head.commit == self.reflog.own_commit
        )

    def from_review(self) -> Draft | None:
        if self.is_shared or not self._unmerged or any(map(self._is_mine, self._unmerged)):
            return None
        # The first commit of a pull request mostly says what it is for, and the later ones answer reviews.
        subjects = (telling_subject(commit.subject) for commit in reversed(self._unmerged))
        if subject := next(filter(None, subjects), None):
            return make_draft(subject, drafts.REVIEW, "Reviewing “{}”", f" by {self._unmerged[-1].name}")
        return make_draft(self.head.branch or self._unmerged[-1].name, drafts.REVIEW, "Reviewing {}")

    def from_commits(self, is_dirty: bool) -> Draft | None:
        """Take the newest of the user's subjects that says something."""
        if is_dirty and self.is_shared:  # there, each commit is a piece of work that is over
            return None
        subject = telling_subject(self.head.subject or "") if self.is_at_own_commit and not is_dirty else None
        if subject is None and not self.is_shared:
            own = (telling_subject(commit.subject) for commit in self._unmerged if self._is_mine(commit))
            subject = next(filter(None, own), None)
        return make_draft(subject, drafts.COMMIT) if subject else None

    def from_name(self) -> Draft | None:
        """Take the branch's name, or in GitButler's workspace, that of a branch that is applied there."""
        if not is_tools_own(self.head.subject or ""):
            return None if self.is_shared else draft_of_branch_name(self.head.branch)
        applied = (name for commit in self._unmerged for name in commit.branches.split(", "))
        return next(filter(None, map(draft_of_branch_name, applied)), None)

    def _is_mine(self, commit: _Commit) -> bool:
        was_made_here = self.reflog is not None and commit.id in self.reflog.made_here
        return (
            was_made_here or commit.email.lower() in self._identity or commit.name.lower() in self._identity
        )

    @cached_property
    def _identity(self) -> set[str]:
        """Return the user's address and name. A forge's editor or another machine may use either."""
        name, _, rest = (self.repository.git.probe("var", "GIT_AUTHOR_IDENT") or "").lower().partition(" <")
        return {name, rest.partition(">")[0]} - {""}

    @cached_property
    def _unmerged(self) -> Sequence[_Commit]:
        """Return the commits that the base lacks, the newest first."""
        if not self.head.commit or not self.base_tips or self.head.commit in self.base_tips:
            return ()
        options = (
            "--no-merges",
            f"--max-count={_COMMITS_READ}",
            "--decorate-refs=refs/heads/",
            "--decorate=short",
        )
        span = (self.head.commit, "--not", *self.base_tips, "--")
        listed = self.repository.git.probe("log", *options, "--format=%H%x00%ae%x00%an%x00%s%x00%D", *span)
        commits = (_Commit(*line.split("\0")) for line in (listed or "").split("\n") if line.count("\0") == 4)
        return [commit for commit in commits if not is_tools_own(commit.subject)]


def telling_subject(subject: str) -> str | None:
    """Return a subject without a prefix such as `wip:` or `feat(api):`, or None if it says nothing."""
    if is_tools_own(subject) or subject.startswith(("Merge ", "WIP on ", "index on ")):
        return None
    subject = subject[:_SUBJECT_CHARS]
    found = _PREFIX.match(subject)
    rest = subject[found.end() :].strip() if found else subject.strip()
    words = re.findall(r"[^\W\d_]{2,}", rest.lower())
    if _EMPTY_WORDS.issuperset(words) or (len(words) == 1 and rest.isascii()):
        return None
    if found and (verb := _VERB_PREFIX.search(found[0])):
        return f"{verb[1].capitalize()}: {rest}"
    return rest[0].upper() + rest[1:] if rest.split()[0].isalpha() and rest.split()[0].islower() else rest


def draft_of_branch_name(branch: str | None) -> Draft | None:
    """Return `Fixing key rotation order` for `fix/key-rotation-order`, or None for a name such as `pr-88`."""
    if not branch or is_long_lived(branch) or is_workspace(branch):
        return None
    ticket = ticket_in(branch)
    *folders, name = (re.sub(re.escape(ticket), "", branch, flags=re.I) if ticket else branch).split("/")
    words = [word for word in re.split(r"[-_ ]+", _DATE.sub("", name)) if word]
    if words[:1] and words[0].isdecimal():
        ticket = ticket or f"#{words[0]}"
        del words[0]
    kinds = [_BRANCH_KINDS[folder.lower()] for folder in folders if folder.lower() in _BRANCH_KINDS]
    if words[1:] and words[0].lower() in _BRANCH_KINDS:
        kinds.insert(0, _BRANCH_KINDS[words.pop(0).lower()])
    telling = [word for word in words if word.isalpha() and word.lower() not in _EMPTY_WORDS]
    # One word alone, such as `ids`, says less than the function being edited.
    if not telling or not (words[1:] or kinds or ticket):
        return None
    ending = f" ({ticket})" if ticket else ""
    if words[0].lower() in _VERBS:
        return make_draft(" ".join([words[0].capitalize(), *words[1:]]), drafts.BRANCH, ending=ending)
    return make_draft(" ".join(words), drafts.BRANCH, f"{kinds[0] if kinds else 'Working on'} {{}}", ending)
