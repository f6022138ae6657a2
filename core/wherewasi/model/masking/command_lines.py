"""Finds secrets on command lines, where one may follow nothing but a short option.

The same rules serve a command that was typed, and one in a script, a Makefile or a note.
"""

from collections.abc import Iterator
from typing import NamedTuple

from wherewasi.model.masking import values
from wherewasi.model.masking.candidates import could_be_password
from wherewasi.model.masking.patterns import Span, has, regex
from wherewasi.model.masking.source import Source, Syntax


class _Rule(NamedTuple):
    words: str  # The rule applies after each of these.
    leads_up: str  # This pattern runs from that word to the secret.
    follows: str = ""
    is_sure: bool = True  # If it is not, a script's value must also look like a password.


# The rest of the command, which may be continued on other lines or be written as a list.
# Each step is atomic, since a line break can be a continuation in two ways at once.
_LATER = r"(?>[^;|&\n]|(?<=[\\,])\n|(?<=\\\r)\n|\n(?=[ \t]{1,40}+-)){0,300}?(?<=[\s\"'])"
_GAP = r"(?:[\"'],\s{0,40}+|[\"']?\r?\n[ \t]{1,40}+- |[ \t]{1,40}+(?:\\\r?\n[ \t]{0,40}+)?)"
_ARGUMENT = r"[^\s;|&]{1,100}+ +"
_USER = r"[\"']?[^\s:%\"']{0,100}+"
_SECRET_OPTION = (
    r"(?:token|secret|pass(?:word|wd|phrase)?|pwd|(?:api|access|secret|auth|license)-?key|auth|bearer)"
)
_VALUE = r"""(?:"(?P<double>[^"\n]{0,500}+)"|'(?P<single>[^'\n]{0,500}+)'|(?P<bare>[^\s"'`;|&]{1,500}+))"""

# `--password value` is the same for every program.
_OPTION = rf"-(?<![^\s\"'\[]-)-?[\w.-]{{0,30}}?{_SECRET_OPTION}(?:=|{_GAP})(?!-)"
_RULES = (
    _Rule("mysql mysqldump mysqladmin mysqlimport mysqlcheck mariadb 7z unrar", rf"{_LATER}-p"),
    _Rule("sshpass", rf"{_LATER}-p{_GAP}?"),
    _Rule("login mongo mongosh mongodump mongorestore mongoimport cqlsh", rf"{_LATER}-p{_GAP}(?!-)"),
    _Rule("sqlcmd bcp osql zip unzip mosquitto ipmitool", rf"{_LATER}-P *"),
    _Rule("redis valkey", rf"-cli{_LATER}(?:-a|AUTH){_GAP}"),
    _Rule("curl wget", rf"{_LATER}(?:-[a-zA-Z]{{0,4}}u|--(?:proxy-)?user)(?:=|{_GAP})?{_USER}:"),
    _Rule("http https xh", rf"(?= ){_LATER}(?:-a|--auth)[= ]+{_USER}:"),
    _Rule("curl", rf"{_LATER}(?:-b|--cookie) +", is_sure=False),
    _Rule("smbclient rpcclient", rf"{_LATER}-U *{_USER}%"),
    _Rule("lftp", rf"{_LATER}-u +[\w.@-]{{1,60}},"),
    _Rule("ldapsearch ldapadd ldapmodify ldapdelete ldappasswd ldapwhoami", rf"{_LATER}-w +"),
    _Rule("openssl", rf"{_LATER}(?:-[kK] +|pass:)"),
    _Rule("keygen", rf"{_LATER}-[NP] +"),
    _Rule("security", rf" [a-z-]{{0,20}}(?:keychain|password|import){_LATER}-[pPw] +"),
    _Rule("htpasswd", rf" +-\w{{0,5}}b\w{{0,5}} +(?:{_ARGUMENT}){{1,2}}(?=\S{{1,100}}+ *+(?:[\r\n>|;&]|$))"),
    _Rule("mysqladmin nmcli", rf"{_LATER}(?:password|wifi-sec\.psk) +"),
    _Rule("rabbitmqctl", rf" +(?:add_user|change_password) +{_ARGUMENT}"),
    _Rule("vault", r" login +(?!-)", is_sure=False),
    _Rule("net", rf" use {_LATER}/user:{_ARGUMENT}(?!/)"),
    _Rule("wpa", rf"_passphrase +{_ARGUMENT}"),
    _Rule("convertto", r"-SecureString +(?:-\w{1,20} +){0,3}(?!-)"),
    _Rule("secret secrets", rf" (?:set|create|put){_LATER}(?:-b|--body|--value)[= ]+"),
    _Rule("literal", r"(?<=--from-literal)[= ][\"']?[\w.-]{1,60}=", is_sure=False),
    _Rule("secret", r"(?<=--secret)-string[= ]", is_sure=False),
    _Rule("config configure", rf" set +\S{{0,80}}?(?i:{_SECRET_OPTION}|access_key) +"),
    _Rule("echo", r" +(?:-n +)?[\"']?\w{1,40}:", r"[\"']? *\| *(?:sudo )?chpasswd"),
    _Rule(
        "echo printf",
        r" +(?:-n +)?",
        r" *\|[^;|&\n]{0,200}(?:sudo -S|\bpassw|login|secret|token)",
        is_sure=False,
    ),
    _Rule("sudo login passwd", rf"{_LATER}<<< *", is_sure=False),
)
# A typed command is only ever shown, so there these guesses cost little.
_GUESSES = (
    r"(?i:key|token|secret|pass(?:word|wd)?|pwd?|auth|credentials?|session(?:id)?)=",
    r"_auth\w{0,20} +|<<< *",
    r"\bset(?:env)? +(?:-\w+ +){0,3}\w{0,40}(?i:token|secret|password|key)\w{0,40} +",
    r"\b(?:echo|printf) +(?:-n +)?(?=[^;|&]{0,200}\|[^;|&]{0,200}(?:sudo|pass|login|secret|token|key))",
    r"\bopenssl\b[^;|&]{0,300}? -pass\w{0,5} +",
)
_PROGRAMS = frozenset(word for rule in _RULES for word in rule.words.split())


def secret_arguments(source: Source) -> Iterator[Span]:
    """Find what follows an option that takes a secret, in any program or in one of those above."""
    for span, is_sure in _arguments(source):
        if _is_secret(source, span, is_sure):
            yield span


def short_option_passwords(source: Source) -> Iterator[Span]:
    """Find what follows `-p` in a program that has no rule, if it can be little else."""
    for match in regex(rf" -[pP] +{_VALUE}").finditer(source.text):
        start, end = match.span(match.lastgroup or 0)
        if values.is_unmistakable(source.text[start:end]) and has(r" (?:-[uU]|--user)", source.before(start)):
            yield start, end


def bare_arguments(source: Source) -> Iterator[Span]:
    """Find an argument of a typed command that looks like a key or a password, whatever the program."""
    if source.syntax is not Syntax.COMMAND:
        return
    for match in regex(r"(?<=[ \"'=])[^\s\"'/.=$-][^\s\"'/.=]{7,200}+(?![/.=])").finditer(source.text):
        value = match[0]
        is_hash = has(r"^[0-9a-f-]+$", value)
        is_test_name = has(r"(?i)test|spec", value)
        if (
            not is_hash
            and not is_test_name
            and (values.looks_like_key(value) or values.is_unmistakable(value))
        ):
            yield match.span()


def _arguments(source: Source) -> Iterator[tuple[Span, bool]]:
    patterns = [_OPTION] if "-" in source.text else []
    if source.syntax is Syntax.COMMAND:
        patterns += _GUESSES
    for pattern in patterns:
        for match in regex(f"(?:{pattern}){_VALUE}").finditer(source.text):
            yield match.span(match.lastgroup or 0), True
    for word in _PROGRAMS & source.words:
        ends = [found.end() for found in source.find(word, rf"(?<![a-z0-9]{word})(?=[ \t\"'_=-]|\.exe)")]
        for rule in _RULES:
            if ends and word in rule.words.split():
                yield from _arguments_after(source, rule, ends)


def _arguments_after(source: Source, rule: _Rule, offsets: list[int]) -> Iterator[tuple[Span, bool]]:
    pattern = regex(rule.leads_up + _VALUE + rule.follows)
    for offset in offsets:
        if match := pattern.match(source.text, offset):
            yield match.span(match.lastgroup or 0), rule.is_sure


def _is_secret(source: Source, span: Span, is_sure: bool) -> bool:
    value = source.text[span[0] : span[1]]
    if not value or value.startswith("[masked]") or has(r"^\$[({A-Za-z_]", value):
        return False
    if source.syntax is Syntax.COMMAND:
        return True
    if has(r"^[\d:.,]+$|^\w+=|^[\[(<]|[,)]$|^[A-Z_]+\]?$", value):  # a port, a setting, or a line of usage
        return values.looks_like_key(value)
    if values.looks_like_password(value) or values.looks_like_joined_words(value):
        return True
    # A plain word may be prose about the command: "give --password twice".
    is_script = source.syntax is Syntax.SETTINGS and not has(
        r"#|echo|description|help", source.before(span[0])
    )
    return is_sure and is_script and could_be_password(value) and not values.is_programmers_word(value)
