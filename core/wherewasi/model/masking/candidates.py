"""A value that was found beside a secret's name, and the verdict on it."""

import re
from enum import Enum, auto
from typing import NamedTuple

from wherewasi.model.masking import values
from wherewasi.model.masking.names import Name, Promise
from wherewasi.model.masking.patterns import Span, has
from wherewasi.model.masking.source import Source


class Form(Enum):
    STRING = auto()  # It is certainly text, and certainly the name's value.
    WORD = auto()  # It stands alone with no quotes, in a text whose syntax is not known.
    DOUBTFUL = auto()  # It may as well be code, prose, or something else's value.
    EXPRESSION = auto()  # It is code.


class Candidate(NamedTuple):
    span: Span
    form: Form


_SECRET_WORD = r"""(?x)
    pass(?:w|phr|code) | secret | token | credential | ^(?:(?:api)?keys?|pwd|authorization|bearer|current)$
  | ^(?:passe?|senha|kennwort|wachtwoord|parola|salasana|heslo|clave)$  # in other languages
"""
_LAZY_PASSWORD = r"(?i)^(?:my)?[_-]?(?:super|top|very)[_-]?secret|^my(?:secret|password)[a-z]*$"
_PROSE_WORD = r"(?:ed|ing|ly|[^s]s)\b|\b(?:too|was|has|and|but|after|before|from|never|only|still)\b"
_MESSAGE_WORD = (
    r"\b(?:is|are|be|not|must|should|can|will|your?|this|that|if|when|too|least|please|for|de|la)\b"
)


def string_in(match: re.Match[str], form: Form = Form.STRING) -> Candidate:
    """Make a candidate of the last group that matched, which in every reader's pattern is the value."""
    return Candidate(match.span(match.lastgroup or 0), form)


def is_secret(source: Source, name: Name, candidate: Candidate) -> bool:
    if candidate.form is Form.EXPRESSION:
        return False
    start, end = candidate.span
    value = source.text[start:end]
    if has(r"^0x[0-9a-fA-F]{40}$", value):  # the address of a token on a blockchain
        return False
    if _is_generated(name, value, candidate.form):
        return True
    if values.is_placeholder(value) or name.promise is Promise.KEY:
        return False
    if candidate.form is Form.DOUBTFUL or name.promise is Promise.MAYBE:
        return _speaks_for_itself(name, value, candidate.form)
    if candidate.form is Form.WORD and not _is_plain_password(value):
        return False
    is_example = source.holds_examples and has(r"^[a-z -]{0,12}$", value)
    if is_example or source.holds_translations or _is_reference(name, value):
        return values.looks_like_password(value)
    return could_be_password(value, is_phrase_expected="phrase" in name.words)


def could_be_password(value: str, is_phrase_expected: bool = False) -> bool:
    """Judge a string that stands where a password belongs. It is one, unless it is an example or a label."""
    if values.is_placeholder(value):
        return False
    if has(_LAZY_PASSWORD, value):
        return True
    if values.is_stand_in(value) or values.is_address(value) or _is_label(value):
        return False
    if " " in value:
        return not value.startswith(" ") and (is_phrase_expected or not _is_sentence(value))
    return len(value) > 3 or not value.isdigit()


def _is_generated(name: Name, value: str, form: Form) -> bool:
    """A framework's key is drawn from all of ASCII, so a part of it may well look like a placeholder."""
    if name.promise is Promise.SECRET and form is Form.STRING and has(r"^[!-~]{40,200}$", value):
        is_template = has(r"[{}\[\]/]", value)
        if not is_template and values.looks_random(value) and has(r"[!@#%^&*]\w*[!@#%^&*]", value):
            return True
    if values.is_placeholder(value) or values.is_address(value):
        return False
    if name.words == "key" and has(r"^[0-9a-f-]+$", value):  # a hash or an id in a table
        return False
    return values.looks_like_key(value, shortest=16 if name.words != "key" else 24)


def _speaks_for_itself(name: Name, value: str, form: Form) -> bool:
    if name.promise is Promise.SECRET or has(r"pass|pwd?$", name.words):
        return values.looks_like_password(value) or values.looks_like_joined_words(value)
    # In a parser, a token is any scrap of text.
    is_word = has(r"^[A-Za-z]{3,}\d{3,}[A-Za-z]*$", value)
    is_random = has(r"^[\w+/=.:-]{10,}$", value) and values.looks_random(value) and form is not Form.DOUBTFUL
    is_login = has(r"^\w+:[^:]+$", value) and values.looks_like_password(value.partition(":")[2])
    is_variable = name.written.isupper() and "_" in name.words and values.looks_like_joined_words(value)
    return is_word or is_random or is_login or is_variable


def _is_plain_password(value: str) -> bool:
    """`password: swordfish` on a line of its own is configuration, unless the word is a programmer's."""
    if values.looks_like_password(value) or values.looks_like_joined_words(value):
        return True
    is_word = has(r"^[a-z][a-z-]{5,}$", value) and not values.is_programmers_word(value)
    is_phrase = has(r"^[a-z]{3,}(?: [a-z]{3,}){3,}$", value) and not has(_PROSE_WORD, value)
    return is_word or is_phrase or has(_LAZY_PASSWORD, value)


def _is_reference(name: Name, value: str) -> bool:
    """In Kubernetes, `secret: shop-tls` names the object that holds the secret."""
    return has(r"secret(?:_key)?$", name.words) and has(r"^[a-z]+(?:-[a-z]+){1,2}$", value)


def _is_label(value: str) -> bool:
    """Tell whether the value names the secret, as `api-key`, `Enter password` and `Contraseña` do."""
    if not value.isascii() and has(r"^[^0-9!-&]+$", value) and not value.islower():
        return True
    if has(r"^(?:required|nullable|sometimes)\|", value):  # a rule for a form's field
        return True
    is_wordy = has(r"^[A-Za-z_ .,:/'()!?-]+$", value) and not values.looks_random(value)
    return is_wordy and any(has(_SECRET_WORD, word) for word in values.words_of(value))


def _is_sentence(value: str) -> bool:
    """A passphrase is a few words in one case. A message has grammar, a capital or punctuation."""
    is_capitalised = has(r"^[A-Z][a-z']* [a-z]", value) and not has(r"[0-9]", value)
    is_title = has(r"^[A-Z][a-z]+ [A-Z][a-z]+$", value)
    return is_capitalised or is_title or has(rf"{_MESSAGE_WORD}|[.?:]$|[,(){{}}<>=]|%s", value[:200])
