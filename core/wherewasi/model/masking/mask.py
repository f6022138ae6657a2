"""Masks secrets in notes, commit subjects, paths and diffs.

A rule is a function that reads a `Source` and yields the spans to hide. Each family of rules is a module.
"""

from collections.abc import Iterator
from functools import lru_cache

from wherewasi.model.ids import is_id
from wherewasi.model.masking import (
    calls,
    command_lines,
    databases,
    diffs,
    headers,
    kubernetes,
    named_values,
    private_keys,
    tokens,
    urls,
)
from wherewasi.model.masking.patterns import Span, regex
from wherewasi.model.masking.source import Source, Syntax

MASK = "[masked]"

_RULES = (
    tokens.known_tokens,
    tokens.prefixed_tokens,
    private_keys.key_bodies,
    named_values.secret_values,
    calls.credential_arguments,
    calls.user_and_password,
    command_lines.secret_arguments,
    command_lines.short_option_passwords,
    command_lines.bare_arguments,
    databases.sql_passwords,
    databases.connection_passwords,
    kubernetes.secret_data,
    kubernetes.encoded_text,
    urls.url_secrets,
    headers.authorizations,
    headers.cookies,
)
_MAX_PASSES = 8
_SHORT_CHARS = 200
_LINE_BREAK = r"[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]"  # Everything str.splitlines() splits at.


def mask_secrets(text: str, syntax: Syntax = Syntax.UNKNOWN) -> str:
    """Return `text` with secrets replaced by MASK. Line breaks, diff markers and headers stay as they are.

    A diff's syntax is told from its header. `syntax` is that of any other text.
    """
    return _mask_short(text, syntax) if len(text) <= _SHORT_CHARS else _mask(text, syntax)


# Paths, names and ids come back in one snapshot after another.
@lru_cache(maxsize=2048)
def _mask_short(text: str, syntax: Syntax) -> str:
    return text if is_id(text) else _mask(text, syntax)


def _mask(text: str, syntax: Syntax) -> str:
    # A mask can uncover a word boundary that makes its neighbour recognisable, so look again.
    for _ in range(_MAX_PASSES):
        spans = diffs.find_in_diff(text, _find) if diffs.is_diff(text) else _find(Source(text, syntax=syntax))
        masked = _hide(text, sorted(spans))
        if masked == text:
            break
        text = masked
    return text


def _find(source: Source) -> Iterator[Span]:
    for rule in _RULES:
        # Entries point to each other by ids, which look as random as a key, as in the tag `session:ID`.
        yield from ((start, end) for start, end in rule(source) if not is_id(source.text[start:end]))


def _hide(text: str, spans: list[Span]) -> str:
    parts: list[str] = []
    done = 0
    for start, end in spans:
        if end <= done:
            continue
        # A note may hold a part of a diff, with no header to say so.
        if text[start] in "+- " and (start == 0 or text[start - 1] in "\r\n"):
            start += 1
        if line_break := regex(_LINE_BREAK).search(text, start, end):
            end = line_break.start()
        if start >= end:
            continue
        if start > done or not parts:
            parts += text[done:start], MASK
        done = max(done, end)
    return "".join(parts) + text[done:]
