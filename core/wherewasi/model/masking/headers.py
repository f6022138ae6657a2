"""Finds credentials in HTTP headers. `X-Api-Key` and its like are found by their names, elsewhere."""

from collections.abc import Iterator

from wherewasi.model.masking import values
from wherewasi.model.masking.patterns import Span, has, regex
from wherewasi.model.masking.source import Source

_AFTER_NAME = r"[\"'\]]{0,2}[ \t]{0,4}(?:=>|[:=, ])[ \t]{0,4}[bf]?[\"'`]?"
_CREDENTIALS = r"([\w.~+/=-]{4,}+)(?![(\[])"
_COOKIE = r"(?P<name>[\w.-]{1,60}+)=(?P<value>[\w%+/.:|~=-]++)"


def authorizations(source: Source) -> Iterator[Span]:
    """Find what follows `Authorization:` and its scheme, and a long word after a scheme alone."""
    matches = [
        *source.find(
            "authorization", rf"{_AFTER_NAME}(?:bearer|basic|token|bot|apikey) {{1,4}}{_CREDENTIALS}"
        ),
        *source.find("bearer", r" +([\w.~+/=-]{16,})"),
    ]
    for match in matches:
        value = source.written(match, 1)
        if has(r"[0-9=]", value) or values.looks_random(value) or values.looks_like_joined_words(value):
            yield match.span(1)
    matches = [
        *source.find("authorization", rf"{_AFTER_NAME}(?:[\w-]{{1,20}} )?{_CREDENTIALS}"),
        *source.find("basic ", _CREDENTIALS),
    ]
    for match in matches:
        if values.looks_like_key(source.written(match, 1), shortest=16):
            yield match.span(1)


def cookies(source: Source) -> Iterator[Span]:
    """Find the generated values in a `Cookie` header, and a session's id wherever it is assigned."""
    for header in source.find("cookie", rf"{_AFTER_NAME}([^\r\n\"']++)"):
        for cookie in regex(rf"(?<![\w.-]){_COOKIE}").finditer(source.text, *header.span(1)):
            if values.looks_like_key(cookie["value"].replace(":", "").replace("|", ""), shortest=16):
                yield cookie.span("value")
    for match in source.find("sess", r"(?:ion)?_?(?:id|cookie)?[\"']?(?:=|: ?| = )[\"']?([\w%+/.=-]{20,}+)"):
        value = source.written(match, 1)
        is_uuid = has(r"^\w{8}-\w{4}-", value)
        if values.looks_like_key(value) and not is_uuid:
            yield match.span(1)
