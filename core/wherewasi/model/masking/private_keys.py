"""Finds the lines of a private key in PEM or a like format."""

from collections.abc import Iterator

from wherewasi.model.masking.patterns import Span, has, regex
from wherewasi.model.masking.source import Source
from wherewasi.model.masking.values import looks_random

_ARMOUR = r"----[- ](BEGIN|END) ([A-Z0-9 ]{1,40}?) ?----"
_BASE64 = r"(?:[A-Za-z0-9+/]|\\/)"
_KEY_LINE = rf"\\[nr]|(?P<body>{_BASE64}{{16,}}+=*)"
# What separates a key's lines: real or escaped breaks, diff markers, indentation, quotes, comment signs.
_GLUE = r"(?>(?:[ \t\r\"'`,#*>]|\+(?=\s)|\n[+-]?|\\{1,2}[nr]|\\(?=\r?\n)){1,100})"
_LAST_LINE = rf"{_GLUE}({_BASE64}{{1,76}}+={{0,2}})(?=[\\\"'`\r\n]|\Z| ?----)"
_FULL_LINE = r"\n(?:@@ [-+0-9, ]{5,50}@@)?[-+ ]?[ \t]{0,40}+[\"']?([A-Za-z0-9+/]{64,76}+)(?=[\\\"'\r\n]|\Z)"
_SHORTEST_FULL_LINE = 64
_MAX_GAP = 200  # Leaves room for the headers of an encrypted key, or a hunk header.


def key_bodies(source: Source) -> Iterator[Span]:
    """Look at each stretch between armour lines; a hunk may show one end of a key, both or neither."""
    text = source.text
    if len(text) < 25:
        return
    start, opened = 0, ""
    armours = regex(_ARMOUR).finditer(text) if "----" in text else ()
    for armour in (*armours, None):
        end = armour.start() if armour else len(text)
        closed = armour[2] if armour and armour[1] == "END" else ""
        after_begin, before_end = _is_private(opened), _is_private(closed)
        if after_begin or before_end:
            yield from _key_body(text, start, end, after_begin, before_end)
        if not (opened and closed) and end - start > 190 and source.has_run(_SHORTEST_FULL_LINE, start, end):
            yield from _bare_key_body(text, start, end, bool(opened), bool(closed))
        if armour:
            start, opened = armour.end(), armour[2] if armour[1] == "BEGIN" else ""


def _is_private(label: str) -> bool:
    return "PRIVATE KEY" in label or "SECRET KEY" in label


def _key_body(text: str, start: int, end: int, after_begin: bool, before_end: bool) -> Iterator[Span]:
    lines = [
        match.span()
        for match in regex(_KEY_LINE).finditer(text, start, end)
        if (body := match["body"]) and body != body.lower() and (len(body) >= 40 or looks_random(body))
    ]
    for run in _runs(lines, _MAX_GAP):
        if (after_begin and run[0][0] - start <= _MAX_GAP) or (before_end and end - run[-1][1] <= _MAX_GAP):
            yield from _with_last_lines(text, run)
    if before_end:
        alone = regex(rf"(?:^[+-]?|\n[+-]?|\\n)[ \t]*+({_BASE64}{{2,}}+=*){_GLUE}\Z")
        if last := alone.search(text, max(start, end - _MAX_GAP), end):
            yield last.span(1)


def _bare_key_body(text: str, start: int, end: int, opened: bool, closed: bool) -> Iterator[Span]:
    """Wrapped base64 that no armour line explains may be the middle of a key."""
    lines = [match.span(1) for match in regex(_FULL_LINE).finditer(text, start, end)]
    for run in _runs([(a, b) for a, b in lines if not has(r"^[0-9a-fA-F]+$", text[a:b])], 50):
        explained = (opened and run[0][0] - start <= _MAX_GAP) or (closed and end - run[-1][1] <= _MAX_GAP)
        if len(run) >= 3 and not explained and any(looks_random(text[a:b]) for a, b in run):
            yield from _with_last_lines(text, run)


def _runs(spans: list[Span], gap: int) -> list[list[Span]]:
    runs: list[list[Span]] = []
    for span in spans:
        if not runs or span[0] - runs[-1][-1][1] > gap:
            runs.append([])
        runs[-1].append(span)
    return runs


def _with_last_lines(text: str, run: list[Span]) -> Iterator[Span]:
    for span in run:
        yield span
        if last := regex(_LAST_LINE).match(text, span[1]):
            yield last.span(1)
