"""Identifiers: 26 characters of lower-case base 32, safe in URLs and on a command line."""

import hashlib
import secrets

_DIGITS = "0123456789abcdefghjkmnpqrstvwxyz"
_LENGTH = 26
_SHORT_LENGTH = 8
SHORT_COMMIT = 7
"""How many characters of a commit's id are shown."""


def new_id(now: float) -> str:
    """A random id that sorts by the millisecond it was made in."""
    return _encode(int(now * 1000) << 80 | secrets.randbits(80))


def derived_id(*natural_key: str) -> str:
    """The id that every machine gives to the same natural key."""
    digest = hashlib.sha256("\0".join(natural_key).encode("utf-8", "surrogatepass")).digest()
    return _encode(int.from_bytes(digest[:16]))


def is_id(text: str) -> bool:
    # 128 bits leave only three for the first digit.
    return len(text) == _LENGTH and text[0] in _DIGITS[:8] and not text.strip(_DIGITS)


def short_id(full_id: str) -> str:
    """The end of an id, since ids made close together share their start."""
    return full_id[-_SHORT_LENGTH:]


def _encode(number: int) -> str:
    return "".join(_DIGITS[number >> shift & 31] for shift in range(5 * (_LENGTH - 1), -1, -5))
