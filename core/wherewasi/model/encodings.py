"""Turning a file's bytes into text: UTF-8, or the Unicode encoding that its first bytes announce."""

import json
from typing import Literal

NOT_TEXT = "not UTF-8 or UTF-16 text"


def encoding_of(start: bytes) -> str:
    """Name the codec for a file that starts with these bytes. It drops a byte-order mark."""
    return json.detect_encoding(start)


def decode_text(raw: bytes, errors: Literal["strict", "replace"] = "strict") -> str:
    """Return the text. Pass "replace" for text that is only shown or indexed, which is never refused."""
    return raw.decode(encoding_of(raw), errors)
