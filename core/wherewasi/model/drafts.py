"""A headline drafted from the evidence, for when nothing was typed."""

import re
from collections.abc import Iterable, Sequence

from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.patches import hunk_lines
from wherewasi.model.snapshots import ChangedFile
from wherewasi.model.text import shorten

_TODO = re.compile(r"(?:#|//|/\*|--|<!--|;|^\s*\*)\s?(TODO|FIXME|XXX|HACK)\b(?:\([^)]{0,40}\))?[:\s-]+(\S.*)")
_VERBS = {"untracked": "Writing", "added": "Writing", "deleted": "Removing", "renamed": "Moving"}
_LENGTH = 140


def fresh_todo(patches: Iterable[str]) -> str | None:
    """The first TODO comment that these patches add, as opposed to move or indent."""
    for patch in patches:
        if not any(word in patch for word in ("TODO", "FIXME", "XXX", "HACK")):
            continue
        lines = list(hunk_lines(patch))
        removed = {line.text.strip() for line in lines if line.mark == "-"}
        for line in lines:
            if (
                line.mark == "+"
                and line.text.strip() not in removed
                and (found := _TODO.search(line.text[:400]))
            ):
                return f"{found[1]}: {found[2].strip().removesuffix('*/').removesuffix('-->').strip()}"
    return None


def draft_headline(
    *,
    branch: str | None,
    state: str | None,
    files: Sequence[ChangedFile],
    symbol: str | None,
    todo: str | None,
    subject: str | None,
    subject_is_own: bool,
    previous: str | None = None,
) -> str:
    """`files` come most relevant first. `symbol` is being edited in the first, and `previous` was before."""
    changed = [file for file in files if file.is_uncommitted]
    if conflicted := [file for file in changed if file.status == "conflicted"]:
        text = f"Resolving conflicts in {conflicted[0].path}"
    elif state == "bisect":
        text = f"Bisecting, now at: {subject}"
    elif todo:
        text = todo
    elif changed:
        verb = _VERBS.get(changed[0].status, "Editing")
        text = f"{verb} {symbol} in {changed[0].path}" if symbol else f"{verb} {changed[0].path}"
        text += f", after {previous}" if previous else ""
    elif subject and subject_is_own:
        text = f"Commit: {subject}"
    elif read := [file for file in files if file.status == "open" or file.tab is not None]:
        text = f"Reading {read[0].path}"
    elif branch and re.search(r"[-_/]", branch):
        text = f"Working on {re.sub(r'[-_]+', ' ', branch).replace('/', ': ', 1)}"
    else:
        text = f"Last commit: {subject}" if subject else f"Starting on {branch or 'a detached HEAD'}"
    # Mask first: a cut through a secret would leave a part that no rule knows.
    return shorten(mask_secrets(text), _LENGTH)
