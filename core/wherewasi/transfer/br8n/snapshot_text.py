"""Reading the Markdown in which br8n keeps most of a snapshot."""

import re

from msgspec import Struct

from wherewasi.model.remote_snapshots import Report

_HYPOTHESIS = "**Hypothesis**:"
_FIELD = re.compile(r"^\*\*(Branch|Cursor|Open files)\*\*: `(.*)`(?: \(\+(\d{1,9}) more\))?[ \t]*$", re.M)
_DIFF_STAT, _TAIL = (
    re.compile(rf"^\*\*{name}\*\*:\s{{1,9}}```[ \t]*$", re.M) for name in ("Git diff stat", "Terminal tail")
)
_FOOTER = re.compile(r"^\*Captured (.{0,40}?) UTC [—–-]{1,2} trigger:(.*)\*[ \t]*$", re.M)
_CURSOR = re.compile(r"(.+):(-?\d{1,9})")
_FENCE = "\n```"


class SnapshotText(Struct, frozen=True):
    hypothesis: str
    report: Report
    """Without its time and its note."""
    unlisted_files: int
    """Open files that br8n counted and did not name."""
    captured: str
    """The time that the client sent, without its offset."""


def read_snapshot_text(content: str, stated: str = "") -> SnapshotText:
    """`stated` is the hypothesis where it was also kept apart. Text that is no field joins the hypothesis."""
    # Taking it off first keeps a snapshot that was pasted into it from being read as this one's fields.
    content, opening = content.lstrip(), f"{_HYPOTHESIS} {stated}"
    known = stated if stated and content.startswith(opening) else ""
    text = content.removeprefix(opening) if known else content
    footer = next(reversed(list(_FOOTER.finditer(text))), None)
    text, after = (text[: footer.start()], text[footer.end() :]) if footer else (text, "")
    text, tail = _without_block(text, _TAIL, to_last_fence=True)
    text, diff_stat = _without_block(text, _DIFF_STAT, to_last_fence=False)
    fields = {found[1]: found for found in _FIELD.finditer(text)}
    written = known + _FIELD.sub("", text).removeprefix(_HYPOTHESIS)
    cursor = fields["Cursor"][2] if "Cursor" in fields else ""
    placed, listed = _CURSOR.fullmatch(cursor), fields.get("Open files")
    report = Report(
        at=0,
        trigger=footer[2].strip() if footer else "",
        open_files=tuple(listed[2].split("`, `")) if listed else (),
        cursor_file=placed[1] if placed else cursor,
        cursor_line=int(placed[2]) if placed else None,
        diff_stat=diff_stat,
        terminal_tail=tail,
    )
    hypothesis = "\n\n".join(filter(None, (written.strip() or stated, after.strip())))
    return SnapshotText(hypothesis, report, int(listed[3] or 0) if listed else 0, footer[1] if footer else "")


def _without_block(text: str, heading: re.Pattern[str], to_last_fence: bool) -> tuple[str, str]:
    """The rest of the text, and what the block held. A terminal's output may have fences of its own."""
    if not (start := heading.search(text)):
        return text, ""
    rest = text[start.end() :]
    inside, fence, after = rest.rpartition(_FENCE) if to_last_fence else rest.partition(_FENCE)
    return text[: start.start()] + (after if fence else ""), (inside if fence else rest).strip("\n")
