"""Finds the part of a URL that grants access: its password, its signature, or a key in its path."""

from collections.abc import Iterator

from wherewasi.model.masking import values
from wherewasi.model.masking.patterns import Span, has, regex
from wherewasi.model.masking.source import Source

_PASSWORD = r"[^\s:/?#\"'<>]{0,100}+:([^\s/\"'<>]{1,300})@(?=[\w\[${])"
_USER = r"([\w.-]{16,200}+)(?::[\w-]{0,20})?@"
_PARAMETER = (
    r"(?i)[?&;](?:[\w-]{0,20}[_-]|api|access)?(?:sig|signature|key|code|token|auth|hmac|jwt|sas|secret|appid)"
    r"=([\w%+/.~=-]++)"
)
# Whoever knows such a URL may use it.
_PRIVATE_ADDRESS = (
    r"(?i)hook|/bot\d|/(?:api_?)?keys?/|/tokens?/|/secret|/private-|ping\b|\brpc\b|mainnet|/v\d/[\w-]+/?$"
)
_PATH_SEGMENT = r"(?:/bot\d{5,15}:|/private-|/)([\w-]{20,}+)(?![.\w])"


def url_secrets(source: Source) -> Iterator[Span]:
    for match in source.find("://", r"(?P<url>(?>(?:[^\s\"'<>:]|:(?!//))*))"):
        start, end = match.span("url")
        if "@" in match["url"]:
            yield from _user_secrets(source, start)
        if source.has_run(16, start, end):
            yield from _parameters(source, start, end)
            yield from _path_keys(source, start, end)
    # A query may be kept apart from its address.
    for match in source.find("&sig", r"(?:nature)?=([\w%+/=-]{20,}+)"):
        if values.looks_like_key(source.written(match, 1)):
            yield match.span(1)
    # A chat bot's token is its number and a key, inside a URL or not.
    for match in source.find(":aa", r"(?<=\d{6}:aa)[\w-]{30,}+"):
        if source.text.startswith(":AA", match.start()):
            yield match.start() + 1, match.end()


def _user_secrets(source: Source, start: int) -> Iterator[Span]:
    """Find `user:password@host`, and a key in the place of the user."""
    password = regex(_PASSWORD).match(source.text, start)
    if password and _is_password(password[1]):
        yield password.span(1)
    user = regex(_USER).match(source.text, start)
    if user and values.looks_like_key(user[1], shortest=16):
        yield user.span(1)


def _is_password(value: str) -> bool:
    is_only_escapes = has(r"^\w?(?:%[0-9A-Fa-f]{2}|\W){1,100}\w?$", value)
    return not (is_only_escapes or values.is_placeholder(value) or values.is_stand_in(value))


def _parameters(source: Source, start: int, end: int) -> Iterator[Span]:
    for match in regex(_PARAMETER).finditer(source.text, start, end):
        if values.looks_like_key(match[1], shortest=16):
            yield match.span(1)


def _path_keys(source: Source, start: int, end: int) -> Iterator[Span]:
    address = source.text[start:end].partition("?")[0]
    if not has(_PRIVATE_ADDRESS, address[:300]) or has(r"/(?:commits?|blob|tree|raw)/|^raw\.", address):
        return
    for match in regex(_PATH_SEGMENT).finditer(address):
        if values.looks_like_key(match[1]):
            yield start + match.start(1), start + match.end(1)
