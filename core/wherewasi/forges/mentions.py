"""The issues that a text or a branch's name refers to."""

import re
from collections.abc import Iterator

from wherewasi.forges.branch_location import is_project
from wherewasi.forges.hosts import GITHUB, Forge
from wherewasi.model.values import ComparedInPart

_NUMBER = r"(?P<number>[1-9]\d{0,6})"
_PATH = r"(?P<project>[\w.-]{1,100}(?:/\w[\w.-]{0,100}|/\.\w{1,100}){1,8}?)"
_IN_TEXT = re.compile(rf"(?<![\w&/#.-])(?:{_PATH}?#|gh-|issue ){_NUMBER}(?![\w-]|\.\d)", re.I | re.ASCII)
_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`", re.S)
_NAMED_IN_BRANCH = re.compile(rf"(?:(?<![a-z0-9])(?:issues?|gh|gl)[-_/]?|#){_NUMBER}(?![a-z0-9.])", re.I)
# A date or a version goes on with another number.
_BARE_IN_BRANCH = re.compile(
    rf"(?:^|/)(?:(?:fix|fixes|bug|bugfix|feat|feature)[-_])?{_NUMBER}(?:$|[-_/](?!\d+(?![a-z])|x$))", re.I
)
_NUMBERED_OTHERWISE = re.compile(r"(?:releases?|stable|sprint|version|v|dependabot|renovate)/", re.I)


class Mention(ComparedInPart, frozen=True):
    project: str
    number: int
    by: str
    """What names it, as a sentence's subject."""
    is_guess: bool = False
    """A bare number in a branch's name may mean something else, as in `fix/404-page`."""

    not_compared = ("by", "is_guess")


def in_text(text: str, forge: Forge, home: str, by: str) -> Iterator[Mention]:
    """`#12`, `GH-12`, `issue 12`, `owner/name#12`, and addresses on this forge."""
    kinds = "(?:issues|pull)" if forge.kind == GITHUB else "(?:-/)?(?:issues|work_items)"
    site = rf"https?://(?:www\.)?{re.escape(forge.host)}(?::\d+)?/{re.escape(forge.folder)}"
    address = re.compile(rf"{site}{_PATH}/{kinds}/{_NUMBER}\b", re.I | re.ASCII)
    prose = _CODE.sub(" ", text)
    # A link's label may be another site's issue number.
    unlinked = re.sub(r"\[[^\]\n]{0,200}\]\(|https?://\S+", lambda found: " " * len(found[0]), prose)
    for found in sorted([*address.finditer(prose), *_IN_TEXT.finditer(unlinked)], key=re.Match.start):
        if is_project(forge, project := (found["project"] or home).lower()):
            yield Mention(project, int(found["number"]), by)


def in_branch(name: str, home: str) -> Iterator[Mention]:
    by = "The branch's name"
    yield from (Mention(home, int(found["number"]), by) for found in _NAMED_IN_BRANCH.finditer(name))
    if not _NUMBERED_OTHERWISE.match(name) and (found := _BARE_IN_BRANCH.search(name)):
        yield Mention(home, int(found["number"]), by, is_guess=True)
