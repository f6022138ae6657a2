"""The upstream and the default branch: new commits to the user's files, and the conflicts they bring."""

import re
from collections.abc import Iterator
from contextlib import suppress

from wherewasi.errors import WherewasiError
from wherewasi.explore.quest import Quest
from wherewasi.explore.refreshing import followed, refresh
from wherewasi.explore.sources import Step
from wherewasi.model.changes import Change
from wherewasi.model.findings import Finding
from wherewasi.model.patches import main_edit, snippet
from wherewasi.model.redaction import is_secret_file
from wherewasi.resume.moves import Concern, Survey
from wherewasi.resume.standing import read_tips

NAME = "git"
_DESCRIBED = 100
_WITH_AN_EDIT = 20
_NAMED_FILES = 3
_PATCH_BYTES = 100_000
_TRAILER = re.compile(r"^(?:[A-Z][a-z]+(?:-[A-Za-z]+)+: .*|\(cherry picked from .*)$", re.MULTILINE)


def plan(quest: Quest) -> list[Step]:
    remotes, branches = (
        quest.repository.remotes,
        () if quest.offline else followed(quest.repository, quest.place),
    )
    fetches = [
        Step(remotes[it.remote], f"git fetch of {it.there}, moving none of your refs") for it in branches
    ]
    return [*fetches, Step(None, "the new commits, and a trial merge with your work")]


def gather(quest: Quest) -> Iterator[Finding]:
    """What is already here is reported even if the fetch fails."""
    survey, failure = quest.local, None
    try:
        if not quest.offline:
            try:
                refresh(quest.store, quest.repository, quest.place, quest.now(), quest.cancelled)
            except WherewasiError as error:
                failure = error
            tips = read_tips(quest.store, quest.repository, quest.place)
            survey = Survey(survey.standing.with_tips(tips), survey.baseline)
        with suppress(WherewasiError):
            _ = survey.lines  # worked out once, before the other sources ask
    finally:
        quest.fetched.set_result(survey)
    yield from (_plain(each, "It changes what your branch stands on.", 1) for each in survey.upheavals)
    yield from (_conflict(survey, each) for each in survey.conflicts)
    yield from _commits(survey)
    if failure:
        raise failure


def _plain(change: Change, why: str, urgency: float) -> Finding:
    return Finding(NAME, change.text, change.text, "", why, urgency=urgency)


def _conflict(survey: Survey, change: Change) -> Finding:
    causes = [it for it in survey.concerns if any(change.where in (t.path, t.old_path) for t in it.touches)]
    text = "\n".join(f"{each.arrival.commit[:7]} {each.arrival.subject}" for each in causes[:5])
    return Finding(
        NAME, f"conflict {change.where}", change.text, text, "Merging or rebasing will stop here.", urgency=1
    )


def _commits(survey: Survey) -> Iterator[Finding]:
    git, concerns = survey.standing.repository.git, survey.concerns
    for start in range(0, len(concerns), _DESCRIBED):
        lot = {each.arrival.commit: each for each in concerns[start : start + _DESCRIBED]}
        listed = git.read(
            "log", "--no-walk=unsorted", "--no-notes", "-z", "--format=%H%n%ct%n%an%n%b", *lot, "--"
        )
        for number, record in enumerate(listed.split("\0")[:-1], start):
            commit, at, author, body = record.split("\n", 3)
            concern, paths = lot[commit], [each.path for each in lot[commit].touches]
            more = f" and {len(paths) - _NAMED_FILES} more" * (len(paths) > _NAMED_FILES)
            message = _TRAILER.sub("", body).strip()[:600]
            files = ", ".join(paths[:_NAMED_FILES]) + more
            yield Finding(
                NAME,
                f"commit {commit}",
                concern.text,
                "\n\n".join(
                    filter(None, (message, _edit(survey, concern) if number < _WITH_AN_EDIT else ""))
                ),
                f"{author} changed {files} on {concern.line.name} ({commit[:7]}).",
                _page_of(survey, concern),
                float(at),
                urgency=0.8 if any(each.status in "RD" for each in concern.touches) else 0.7,
            )


def _edit(survey: Survey, concern: Concern) -> str:
    """A few lines of what it did to one of the user's files."""
    if not (paths := [it.path for it in concern.touches if it.status == "M" and not is_secret_file(it.path)]):
        return ""
    command = ("diff-tree", "-p", "--no-ext-diff", "--no-textconv", concern.arrival.commit, "--", paths[0])
    lines = snippet(main_edit(survey.standing.repository.git.run(*command, most_bytes=_PATCH_BYTES).output))
    return (
        "\n".join([f"{paths[0]}:{lines[0].number}", *(f"{it.mark} {it.text}" for it in lines)])
        if lines
        else ""
    )


def _page_of(survey: Survey, concern: Concern) -> str | None:
    """GitHub, GitLab and their relatives all answer at this path."""
    remote = (
        concern.line.reference.split("/")[2]
        if concern.line.reference.startswith("refs/remotes/")
        else "origin"
    )
    address = survey.standing.repository.remotes.get(remote, "/")
    return None if address.startswith("/") else f"https://{address}/commit/{concern.arrival.commit}"
