"""Finds passwords in SQL, and in the connection strings that are neither URLs nor lists of names."""

from collections.abc import Iterator

from wherewasi.model.masking import values
from wherewasi.model.masking.candidates import could_be_password
from wherewasi.model.masking.patterns import Span, has
from wherewasi.model.masking.source import Source

_STRING = r"[ne]?\\?(?P<quote>['\"])(?P<secret>[^'\"\\\r\n]{1,200}+)\\?(?P=quote)"
_IDENTIFIED = r"\s{1,40}+(?:with\s\w{1,40}\s{1,40}+)?by\s{1,40}+(?:password\s)?"
_ACCOUNT_STATEMENT = r"\b(?:create|alter)\s+(?:user|role|login|master)\b[^;]*$|\b(?:with|encrypted|login)\s+$"
_ORACLE_PASSWORD = r"\w{1,40}/(?P<secret>[^\s@/\"']{1,100}+)"


def sql_passwords(source: Source) -> Iterator[Span]:
    """Find `IDENTIFIED BY 'value'`, `WITH PASSWORD 'value'` and `PASSWORD('value')`."""
    for match in source.find("identified", _IDENTIFIED + _STRING):
        value = source.written(match, "secret")
        if (
            _is_about_account(source, match.start()) and could_be_password(value)
        ) or values.looks_like_password(value):
            yield match.span("secret")
    for match in source.find("identified", rf"{_IDENTIFIED}(?P<secret>[\w#$]{{6,100}}+)"):
        value = source.written(match, "secret")
        is_no_word = values.looks_like_password(value) or values.looks_like_joined_words(value)
        if is_no_word and _is_about_account(source, match.start()):
            yield match.span("secret")
    for match in source.find("password", rf"(?:\s{{1,40}}+|\(| for \S{{1,80}} ?= ?){_STRING}"):
        before = source.lower[max(0, match.start() - 120) : match.start()]
        is_statement = has(_ACCOUNT_STATEMENT, before) or before.endswith("set ")
        is_function = source.text.startswith("PASSWORD(", match.start())
        if (is_statement or is_function) and could_be_password(source.written(match, "secret")):
            yield match.span("secret")


def _is_about_account(source: Source, offset: int) -> bool:
    """Prose says "identified by" too."""
    is_statement = has(
        r"\b(?:(?:create|alter) (?:user|role)|grant)\b", source.lower[max(0, offset - 120) : offset]
    )
    return is_statement or source.text.startswith("IDENTIFIED", offset)


def connection_passwords(source: Source) -> Iterator[Span]:
    """Find Go's `user:value@tcp(host)` and Oracle's `user/value@host`."""
    matches = [
        *source.find("jdbc:oracle:", rf"\w{{1,10}}:{_ORACLE_PASSWORD}@"),
        *source.find("sqlplus", rf" (?:-\w{{1,10}} ){{0,3}}[\"']?{_ORACLE_PASSWORD}"),
    ]
    if "@tcp(" in source.lower or "@unix(" in source.lower:
        matches += source.find(":", r"(?P<secret>[^\s:\"']{1,100}?)@(?:tcp|unix)\(")
    for match in matches:
        if could_be_password(source.written(match, "secret")):
            yield match.span("secret")
