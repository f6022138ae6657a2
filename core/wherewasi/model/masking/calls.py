"""Finds credentials that are passed to a call by position, with no name beside them."""

from collections.abc import Iterator
from functools import lru_cache
from string import ascii_letters, digits
from typing import NamedTuple

from wherewasi.model.masking import values
from wherewasi.model.masking.candidates import could_be_password
from wherewasi.model.masking.patterns import Span, has, regex
from wherewasi.model.masking.source import Source


class _Callee(NamedTuple):
    words: str  # a pattern for the end of its name, in lower-case words joined by `_`
    password_at: int | None = None  # which argument is the password, counted from 0
    takes_passwords: bool = True  # or only generated keys


_CALLEES = (
    _Callee(r"(?:plain_auth|get_connection|mysqli?(?:_connect)?|pdo|sequelize|ftp|dbi_connect)$", 2),
    _Callee(r"create_(?:super)?user$", 2),
    _Callee(r"(?:log_?[io]n|sign_?in|authenticate|bind(?:_s)?)(?:_as|_user|_async|_with_\w+)?$", 1),
    _Callee(
        r"(?:basic|digest|ntlm|set)_?auth\w*$|^auth(?:_basic)?$|credentials?(?:_basic|_create|_provider)?$", 1
    ),
    _Callee(
        r"password_authentication(?:_token)?$|(?:wi_?fi\w*_(?:begin|connect)|wlan_connect|(?:soft|add)_ap)$",
        1,
    ),
    _Callee(r"jwt_(?:sign|verify|encode|decode)$|create_hmac$|^sign_with$", 1),
    _Callee(r"^(?:signed_string|hmac_\d+|cookie_parser|set_signing_key)$", 0),
    _Callee(r"connect(?:ion)?$|auth|cred|sign|hmac|cipher|crypt|fernet|secret|password|hashpw|key_?store"),
    _Callee(
        r"client|(?:^|_)(?:api|sdk|bot|init|initialize|configure|twilio|stripe)(?:_|$)", takes_passwords=False
    ),
)
_CALLEE_CHARACTERS = ascii_letters + digits + "_.:->"
# Most literals are names, routes, options, or single words that come first. Skipping them saves time.
_NOT_A_NAME = r"(?![/-]|[a-z]{1,20}+[_.][a-z_.]{1,60}+[\"'])(?!(?<=\(.)[A-Za-z-]{1,14}+[\"'])"
_LITERAL = r"([a-z]{3,20}+(?: [a-z]{3,20}){2,7}|[^\"'\\\s]{6,300}+)"  # a passphrase, or one word
_ENDS_ARGUMENT = r"(?=[,).\]]|\s{1,40}+\)|\r?\n|$)"
_USER = r"""(?xi)
    (?: ["'](?:admin\w{0,10}|root|sa|postgres|\w{0,20}user\w{0,10}|[\w.+-]{1,40}@[\w.-]{1,40})["']
      | \b(?:\w{0,20}user(?:_?name)?|\w{0,20}ssid) )\s{0,4},\s{0,40}$"""
_LOGIN_WORD = r"(?i)auth|basic|btoa|base64|cred|user|admin|root"
_LOOK_BACK = 240


def credential_arguments(source: Source) -> Iterator[Span]:
    for start, end in _literal_arguments(source):
        value = source.text[start:end]
        if _is_passed_as_credential(source, start, value) or _is_password_by_its_neighbours(
            source, start, value
        ):
            yield start, end


def _is_passed_as_credential(source: Source, start: int, value: str) -> bool:
    """Tell whether the value is a secret that `login`, `connect`, `sign` or their like is given."""
    call = _enclosing_call(source, start)
    if not call or values.is_placeholder(value):
        return False
    callee, position = call
    if values.looks_like_key(value, shortest=24):
        return True
    follows_user = position > 0 and has(_USER, source.text[max(0, start - 100) : start - 1])
    if position == callee.password_at:
        # A short word may as well be a role or a mode.
        is_short_word = has(r"^[A-Za-z][a-z]{0,8}$", value)
        if is_short_word and (source.holds_examples or not follows_user or len(value) < 8):
            return False
        return could_be_password(value) and not has(r"^\w+(?:\.\w+){2}", value)
    if not callee.takes_passwords or (position == 0 and callee.password_at):
        return False
    return values.is_unmistakable(value) or (follows_user and values.looks_like_joined_words(value))


def _is_password_by_its_neighbours(source: Source, start: int, value: str) -> bool:
    """Tell whether a user's name comes before the value in any call or tuple, or `toCharArray` after it."""
    if not values.is_unmistakable(value) and not values.looks_like_joined_words(value):
        return False
    if source.text.startswith(".toCharArray", start + len(value) + 1):
        return True
    before = source.text[max(0, start - 100) : start - 1]
    is_auth_pair = has(r"(?i)(?:auth|credentials?|creds|login)\W{1,6}[\w.@-]{1,40}[\"']?, ?$", before)
    return is_auth_pair or (values.is_unmistakable(value) and has(_USER, before))


def user_and_password(source: Source) -> Iterator[Span]:
    """Find the second half of `"user:value"`, which is about to become a header."""
    for match in regex(r":(?<=\w:)([\w!@#$%^&*+-]{8,100}+)[\"']").finditer(source.text):
        before = source.before(match.start())
        is_login = has(r"[\"'][a-z][\w.@-]{0,40}$", before) and has(_LOGIN_WORD, before)
        if is_login and values.is_unmistakable(match[1]):
            yield match.span(1)


def _literal_arguments(source: Source) -> Iterator[Span]:
    for quote in "\"'":
        if quote in source.text:
            pattern = rf"{quote}(?<=[(,\sb@]{quote}){_NOT_A_NAME}{_LITERAL}{quote}{_ENDS_ARGUMENT}"
            for match in regex(pattern).finditer(source.text):
                yield match.span(1)


def _enclosing_call(source: Source, offset: int) -> tuple[_Callee, int] | None:
    """Return the call that takes credentials around the literal at `offset`, and the argument's position."""
    before = source.text[max(0, offset - _LOOK_BACK) : offset - 1]
    # A conversion is not the call that we are after.
    before = before.removesuffix("b").removesuffix("[]byte(").removesuffix("Some(")
    if not before.rstrip().endswith((",", "(")):
        return None
    # Ruby needs no brackets.
    if source.path.endswith(".rb") and (bare := regex(r"(\w{1,30}) [^\s,(=]{1,60}, $").search(before[-80:])):
        before = f"{bare[1]}(,"
    depth = 0
    position = 0
    for mark in regex(r"[()\[\]{},]").finditer(before[::-1]):
        if mark[0] in ")]}":
            depth += 1
        elif mark[0] == ",":
            position += depth == 0
        elif depth:
            depth -= 1
        else:
            if mark[0] != "(":
                return None
            lead = before[: -mark.end()].rstrip(" =:')")
            callee = _callee_named(lead[len(lead.rstrip(_CALLEE_CHARACTERS)) :])
            return (callee, position) if callee else None
    return None


@lru_cache(maxsize=1024)
def _callee_named(written: str) -> _Callee | None:
    """A method is known by its own name, or together with the object before it, as `jwt.sign` is."""
    parts = regex(r"\.|::|->").split(written)
    own = "_".join(values.words_of(parts[-1]))
    qualified = "_".join(values.words_of(" ".join(parts[-2:])))
    for callee in _CALLEES:
        if has(callee.words, own) or (callee.password_at and has(callee.words, qualified)):
            return callee
    is_hashing = has("bcrypt|hmac|key_?store|argon", qualified)
    return _Callee(qualified) if is_hashing else None
