"""What a checkpoint can point to: a link, or a commit at the stage that it has really reached."""

import os
import re
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.engine import Engine
from wherewasi.git.default_branch import default_tips, is_default
from wherewasi.git.head import describe_commit, read_head
from wherewasi.git.merged import was_merged
from wherewasi.git.repository import Repository
from wherewasi.git.status import list_worktree
from wherewasi.model import checkpoint, limits
from wherewasi.model.checkpoint import COMMITTED, GIT, LINK, MERGED, PR_OPEN, PUSHED, RELEASED, Draft
from wherewasi.model.errors import InvalidError, NotFoundError, WherewasiError
from wherewasi.model.text import one_line, shorten
from wherewasi.model.ticket_ids import ticket_in
from wherewasi.projects.project_identity import identify_checkout
from wherewasi.teams.checkpoints import placed

if TYPE_CHECKING:
    from wherewasi.forges.items import Proposal
# So that a tag such as `backup` or `wip-2` is not taken for a release.
_VERSION = re.compile(r"\d\.\d|(?:^|[/_-])v\d|^release", re.IGNORECASE)


class Attachment(Struct, frozen=True):
    artifact: dict[str, Any]
    title: str
    warning: str | None = None
    """Why the stage may be too modest."""

    def added_to(self, draft: Draft, folder: Path | None) -> Draft:
        """A commit brings its own repository and branch. A link gets those of `folder`."""
        summary = draft.summary.strip() or shorten(self.title, limits.CHECKPOINT_SUMMARY_CHARS)
        draft = replace(draft, summary=summary, artifacts=(*draft.artifacts, self.artifact))
        if self.artifact["kind"] != GIT:
            return placed(draft, folder)
        branch = draft.branch or self.artifact["branch"]
        ticket = draft.ticket or ticket_in(branch)
        return replace(
            draft,
            repository=self.artifact["repo"],
            branch=branch,
            ticket=ticket,
            commit=self.artifact["commit"],
        )


def attachment(engine: Engine, given: str, folder: Path | None, revision: str | None = None) -> Attachment:
    """`given` is an address, or a folder as seen from `folder`."""
    if "://" in given:
        if revision:
            raise InvalidError(
                "A link has no commit.", "Name a folder in its place, or leave the commit out."
            )
        return Attachment({"kind": LINK, "url": (url := checkpoint.read_link(given))}, url)
    path = (folder or Path()) / os.path.expanduser(given)  # noqa: PTH111 - pathlib's can raise
    shown = shorten(one_line(given), 200)
    if path.is_absolute() and os.path.isfile(path):  # noqa: PTH113 - likewise
        hint = "Commit it and attach its folder, or put it where the team can reach it and attach the link."
        raise InvalidError(f"{shown} is a file, and a team keeps none.", hint).because(
            "FILES_STAY_WHERE_THEY_ARE"
        )
    if not (path.is_absolute() and os.path.isdir(path)):  # noqa: PTH112 - likewise
        hint = "Give an address that starts with https://, or a repository's absolute path."
        raise NotFoundError(f"“{shown}” is neither a link nor a folder.", hint)
    return _commit(engine, Repository.at(path), revision)


def _commit(engine: Engine, repository: Repository, revision: str | None) -> Attachment:
    head, git = read_head(repository), repository.git
    name = one_line(revision or "HEAD")
    if not (
        commit := git.probe("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
    ):
        raise NotFoundError(f"There is no commit “{shorten(name, 100)}” here.", "`git log` lists them.")
    if git.probe("show-ref", "--verify", f"refs/heads/{name}"):
        branch: str | None = name
    else:
        branch = head.branch if head.commit and repository.is_ancestor(commit, head.commit) else None
    found = commit_stage(repository, commit)
    artifact = {
        "kind": GIT,
        "repo": repository.origin and checkpoint.repository_label(repository.origin),
        "branch": branch and one_line(branch),
        "commit": commit,
        "uncommitted_changes": commit == head.commit and bool(list_worktree(repository)),
        "stage": found.stage,
        "pr": None,
        "release": found.release and one_line(found.release),
    }
    title = describe_commit(repository, commit)[1] or commit
    try:
        more = _on_the_forge(engine, repository, branch, commit) if branch and found.stage == PUSHED else {}
    except WherewasiError as error:
        return Attachment(artifact, title, f"Its pull request could not be looked up. {error.message}")
    return Attachment(artifact | more, title)


def _on_the_forge(engine: Engine, repository: Repository, branch: str, commit: str) -> dict[str, Any]:
    """A pull request counts only if it holds this commit, and as merged only into the default branch."""
    from wherewasi.forges import items

    for each in _proposals(engine, repository, branch):
        if not (
            each.commit.isalnum() and (each.commit == commit or repository.is_ancestor(commit, each.commit))
        ):
            continue
        is_merged = each.state == items.MERGED and is_default(each.target, default_tips(repository))
        if is_merged or each.state == items.OPEN:
            pull_request = {"number": each.number, "url": checkpoint.read_link(each.url)}
            return {"stage": MERGED if is_merged else PR_OPEN, "pr": pull_request}
    return {}


def _proposals(engine: Engine, repository: Repository, branch: str) -> list["Proposal"]:
    from wherewasi.forges.branch_location import NoForgeError, locate
    from wherewasi.forges.context import forge_context
    from wherewasi.forges.reader import ForgeReader

    project = identify_checkout(engine.store, repository, engine.now()).project
    with forge_context(engine, repository, project.id, threading.Event()) as context:
        try:
            where = locate(context, branch)
        except NoForgeError:
            return []
        with ForgeReader(context, where.forge, where.home, is_home=True).asking() as api:
            if where.number:
                return [api.proposal(where.targets[0], where.number)]
            return [it for each in where.targets if where.head for it in api.proposals(each, where.head)]


class Reached(Struct, frozen=True):
    stage: str
    release: str | None = None


def commit_stage(repository: Repository, commit: str) -> Reached:
    """Say how far a commit has come, by what this clone last fetched or pushed."""
    # Only the first remote's counts: a fork's own default branch has merged nothing upstream.
    tips = (tip for name, tip in default_tips(repository).items() if name.startswith("refs/remotes/"))
    default = next(tips, None)
    if default and repository.is_ancestor(commit, default):
        tags = _containing(repository, commit, "refs/tags")
        release = next(filter(_VERSION.search, tags), None)
        return Reached(RELEASED if release else MERGED, release)
    base = default and repository.git.probe("merge-base", commit, default)
    if default and base and was_merged(repository, [commit], commit, base, default):  # squashed
        return Reached(MERGED)
    return Reached(PUSHED if _containing(repository, commit, "refs/remotes") else COMMITTED)


def _containing(repository: Repository, commit: str, under: str) -> list[str]:
    """The oldest first."""
    options = ("--format=%(refname:lstrip=2)", "--sort=creatordate", f"--contains={commit}")
    return repository.git.read("for-each-ref", *options, under).split()
