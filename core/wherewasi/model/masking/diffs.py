"""Reads a unified diff as the file before and the file after, so that no rule need know of markers."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator

from wherewasi.model.masking.patterns import Span, regex
from wherewasi.model.masking.source import Source, syntax_of

Finder = Callable[[Source], Iterable[Span]]

_HEADER = r"""(?x)
    diff\ --git\ [^\n]*
    (?>(?:\n(?:index|(?:old|new|new\ file|deleted\ file)\ mode|(?:dis)?similarity\ index
            |(?:rename|copy)\ (?:from|to)|Binary\ files|---|\+\+\+)\ [^\n]*)*)
"""
_HUNK_NUMBERS = r"@@ -[0-9,]{1,25} \+[0-9,]{1,25} @@"


def is_diff(text: str) -> bool:
    return text.startswith(("diff --git ", "@@ -"))


def find_in_diff(diff: str, find: Finder) -> Iterator[Span]:
    """Yield what `find` sees in each file's lines, as offsets in `diff`. Headers are not read."""
    offset = 0
    for section in regex(r"\n(?=diff --git )").split(diff):
        header = regex(_HEADER).match(section)
        header_end = header.end() if header else 0
        path = section[:header_end].partition("\n")[0].rpartition(" ")[2].strip('"\r')
        # Every line of the body follows a line break, the first one too.
        body = section[header_end:] if header else f"\n{section}"
        body_start = offset + len(section) - len(body)
        for start, end in _find_in_sides(body, path, find):
            yield body_start + start, body_start + end
        offset += len(section) + 1


def _find_in_sides(body: str, path: str, find: Finder) -> Iterator[Span]:
    sides = [(marker, other) for marker, other in ("+-", "-+") if f"\n{marker}" in body]
    for marker, other in sides or [("+", "-")]:
        # The words after a hunk's numbers stay: git quotes an earlier line there.
        dropped = rf"\n(?:[{other}][^\n]*|\\ No newline at end of file)|\n{_HUNK_NUMBERS}"
        text, cuts, removed = _without(dropped, body)
        source = Source(text.replace(f"\n{marker}", "\n "), path, syntax_of(path))
        for start, end in find(source):
            shift = removed[bisect_right(cuts, start) - 1]
            yield start + shift, end + shift


def _without(pattern: str, body: str) -> tuple[str, list[int], list[int]]:
    """Return the text that is left, the offsets of the cuts in it, and how much is gone as of each cut."""
    kept: list[str] = []
    cuts = [0]
    removed = [0]
    done = 0
    for match in regex(pattern).finditer(body):
        start, end = match.span()
        if match[0].startswith("\n@@"):
            start += 1
        kept.append(body[done:start])
        cuts.append(start - removed[-1])
        removed.append(removed[-1] + end - start)
        done = end
    kept.append(body[done:])
    return "".join(kept), cuts, removed
