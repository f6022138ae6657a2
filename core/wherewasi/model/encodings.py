"""Telling how an editor or a shell saved a text file."""

import codecs


def encoding_of(start: bytes) -> str:
    """From the file's first four bytes. The codec it names drops a byte-order mark."""
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in start[:2]:
        return "utf-16-le" if start[0] else "utf-16-be"
    return "utf-8-sig"
