"""A text as its difference from another: runs to copy from that one, and the bytes between them."""

import re
import struct

_STEP = struct.Struct("<III")
"""Where a copied run starts in the base, its length, and the length of the new bytes that follow."""
# A shorter line, such as a closing bracket, would match all over the base.
_SHORTEST_RUN = _STEP.size
# A hunk's numbers stand apart from the rest of their line, since an edit above changes only those.
_LINE = re.compile(rb"@@ -[\d,]+ \+[\d,]+|[^\n]*\n|[^\n]+")


def make_delta(base: bytes, text: bytes) -> bytes:
    """Describe `text` by whole lines of `base`, in time that grows with their lengths and no faster."""
    starts: dict[bytes, int] = {}
    offset = 0
    for line in _LINE.findall(base):
        if len(line) >= _SHORTEST_RUN:
            starts.setdefault(line, offset)
        offset += len(line)

    delta, new = bytearray(), bytearray()
    start = end = 0
    for line in _LINE.findall(text):
        if not new and base.startswith(line, end):
            end += len(line)
        elif line in starts:
            delta += _STEP.pack(start, end - start, len(new)) + new
            new.clear()
            start = starts[line]
            end = start + len(line)
        else:
            new += line
    return bytes(delta + _STEP.pack(start, end - start, len(new)) + new)


def apply_delta(base: bytes, delta: bytes) -> bytes:
    parts = []
    offset = 0
    while offset < len(delta):
        start, copied, new = _STEP.unpack_from(delta, offset)
        offset += _STEP.size
        parts += [base[start : start + copied], delta[offset : offset + new]]
        offset += new
    return b"".join(parts)
