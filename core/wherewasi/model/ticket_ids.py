"""Ticket ids, as Jira and Linear write them, and finding one in a branch's name."""

import re

from wherewasi.model.errors import InvalidError

_KEY = re.compile(r"[A-Z][A-Z0-9_]{0,19}-[0-9]{1,10}")
# Not the start of a version or a date, such as `django-4.2` or `backup-2024-05`.
_IN_BRANCH = re.compile(
    r"(?<![^\W_])([A-Z][A-Z0-9]{1,9})-([1-9][0-9]{0,6})(?![^\W_]|\.[0-9x]|-[01][0-9](?![^\W_]))",
    re.IGNORECASE | re.ASCII,
)
_ENCODINGS_AND_STANDARDS = (
    "aes base cp cve ecma es http ieee ipv iso latin md oauth pep rfc rsa sha tls utf x86"
)
_STEPS = """
    add alpha and at attempt backport backup beta branch bug bugfix build bump chapter chore copy day demo
    dev draft error experiment feat feature fix for from hotfix in issue issues iteration main master
    milestone of old on option page part patch phase port pr pull rc release releases retry rev revert round
    sprint stable stage step support take task temp test tests the ticket tmp to top try update upgrade use
    version week wip with
"""
_PRODUCTS = """
    android angular centos clang debian django dotnet eslint fedora gcc go gpt gtk ios java jdk llvm macos
    mysql next node nodejs numpy php postgres py pydantic python qt rails react rhel ruby swift ubuntu vite
    vue webpack win windows
"""
_WORDS = frozenset(f"{_STEPS} {_PRODUCTS}".split())
_NEVER = frozenset([*_ENCODINGS_AND_STANDARDS.split(), "release", "hotfix"])


def ticket_key(given: str) -> str:
    key = given.strip().upper()
    if not _KEY.fullmatch(key):
        raise InvalidError("That is not a ticket's id.", "Give one such as PAY-123.").because(
            "INVALID_TICKET"
        )
    return key


def optional_key(given: str | None) -> str | None:
    return ticket_key(given) if given and given.strip() else None


def ticket_in(branch: str | None) -> str | None:
    """One in capitals counts anywhere. One in small letters must start a part, and not be a common word."""
    text = branch or ""
    found = [each for each in _IN_BRANCH.finditer(text) if each[1].lower() not in _NEVER]
    in_capitals = (each for each in found if each[1].isupper() and not re.fullmatch(r"V\d+", each[1]))
    first = next(in_capitals, None) or next((each for each in found if _leads(text, each)), None)
    return first[0].upper() if first else None


def _leads(branch: str, found: re.Match[str]) -> bool:
    before = branch[: found.start()].rpartition("/")[2]
    is_first = re.fullmatch(r"((feat|feature|fix|bug|bugfix|hotfix|chore|task)[-_])?", before, re.IGNORECASE)
    return bool(is_first) and found[1].lower().rstrip("0123456789") not in _WORDS | {"v"}
