"""Finds the names that secrets go by, and says how much each one promises."""

from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from string import ascii_letters, digits
from typing import NamedTuple

from wherewasi.model.masking.patterns import has, regex
from wherewasi.model.masking.source import Source
from wherewasi.model.masking.values import words_of


class Promise(Enum):
    SECRET = auto()  # `db_password`: nearly any value is a secret.
    MAYBE = auto()  # `token`, `reset_password`: the value must look like a password.
    KEY = auto()  # `maps_key`, `salt`: the value must look like a generated key.


class Name(NamedTuple):
    written: str
    start: int
    end: int
    words: str  # in lower case, joined by `_`, with no qualifier
    promise: Promise


# How a secret's name ends. `token_type` and `password_file` are about a secret, and hold none.
_ENDINGS = {
    "pass": "(?:word|wd|phrase|code)?",
    "pw": "d?",
    "psk": "",
    "secret": "",
    "token": "",
    "key": "",
    "auth": "",
    "credential": "s?",
    "salt": "",
    "pepper": "",
}
_QUALIFIER = (
    r"(?:[_-]?(?:\d{1,2}|value|string|base|hex|b64|base64|prod|production|dev|staging|test|live|old|new))?"
)
_NAME_CHARACTERS = ascii_letters + digits + "_.-"

_SECRET = r"""(?x)
    (?:password|passwd|pass_?phrase|passcode|secret|psk|[a-z0-9]_(?:pass|pwd|pw)
    | (?:db|pg|ssh|require|store|key|root|admin|user|smtp|bind)(?:pass|pwd?)|masterauth
    | (?:api|access|secret|private|signing|encryption|master|license|account|auth|app|client|shared|jwt)_?key
    | (?:api|access|auth|refresh|bearer|bot|session|private|secret|github|gitlab|slack|npm)_?token)$"""
_MAYBE = r"token$|(?:^|_)(?:pass|pwd|pw|auth|credentials?)$"
_KEY = r"key$|(?:^|_)(?:salt|pepper)$"
# Such a name is that of a flag, an action, a message or another object, more often than of a secret.
_ABOUT_A_SECRET = r"""(?x)
    (?:^|_)(?:is|has|use|no|ask|show|hide|needs?|requires?(?!_?pass$)|get|read|check|validate|verify|enter
      |forgot|reset|change|update|confirm|repeat|retype|invalid|wrong|incorrect|missing|weak|expired|empty
      |err|error|label|msg|hint|prompt|title|pref|extra|column|field|header|param|existing|pull|tls)_
  | (?:first|second|next|last|render|shadow)_pass$"""
_PUBLIC = r"""(?x)
    (?:^|_)(?:public|pub|publishable|site|host|gpg|pgp|cache|primary|foreign|sort|partition|row|idempotency
      |object|storage|websocket|socket)_?key(?:_token)?$ | (?:page|continuation|cancel)_token$"""


def find_names(source: Source) -> Iterator[Name]:
    for literal, ending in _ENDINGS.items():
        for match in source.find(literal, rf"(?P<ending>{ending}){_QUALIFIER}(?![\w-])"):
            lead = source.text[max(0, match.start() - 60) : match.end("ending")]
            stem = lead[len(lead.rstrip(_NAME_CHARACTERS)) :]
            words, promise = read_name(stem)
            if promise is Promise.KEY and not _has_long_word(source, match.end()):
                continue
            if promise:
                start = match.end("ending") - len(stem)
                yield Name(source.text[start : match.end()], start, match.end(), words, promise)


@lru_cache(maxsize=1024)
def read_name(written: str) -> tuple[str, Promise | None]:
    """Return a name's words, and its promise if it has one."""
    words = "_".join(words_of(written))
    if has(_PUBLIC, words):
        return words, None
    if has(_SECRET, words):
        # What stands before a dot is an object or a section, and says little of the value.
        own_words = "_".join(words_of(written.rpartition(".")[2]))
        is_about = has(_ABOUT_A_SECRET, own_words) or has(r"^(?:error|label|message)s?\.", written)
        return words, Promise.MAYBE if is_about else Promise.SECRET
    if has(_MAYBE, words):
        return words, Promise.MAYBE
    return words, Promise.KEY if has(_KEY, words) else None


def _has_long_word(source: Source, offset: int) -> bool:
    """Code is full of `key`, and this spares reading after most of them."""
    return regex(r"[0-9][\w+/=-]{7}").search(source.text, offset, offset + 160) is not None
