"""Masking a shell command, where a secret may follow nothing but a short option."""

import re

from wherewasi.model import limits
from wherewasi.model.masking.mask import MASK, mask_secrets
from wherewasi.model.text import one_line, shorten

_VALUE = r"""(?P<secret>"[^"]*"|'[^']*'|[^\s"';|&]+)"""
_LATER = r"\b[^;|&]{0,300}?\s"
_RULES = [
    re.compile(f"(?:{before}){_VALUE}{after}", re.I)
    for before, after in (
        (r"\s--?[\w-]{0,30}(?:token|secret|pass(?:word|wd|phrase)?|api-?key|auth|bearer)(?:=| +)(?!-)", ""),
        (rf"\b(?:mysql\w{{0,30}}|mariadb[\w-]{{0,30}}|7z|unrar){_LATER}(?-i:-p)", ""),
        (rf"\b(?:sshpass|login|mongo\w*|sqlcmd|unzip|zip){_LATER}-p *", ""),
        (rf"\b(?:redis-cli|valkey-cli){_LATER}-a +", ""),
        (rf"\b(?:curl|wget|https?|xh){_LATER}(?:-u|-a|--user|--proxy-user)[= ]*+[\"']?[^\s:]+:", ""),
        (
            r"\b(?:echo|printf) +(?:-n +)?",
            r"[^;|&]{0,100}\|[^;|&]{0,200}(?:sudo|pass|login|secret|token|key)",
        ),
        (r"\b\w{0,40}(?:key|token|secret|pass(?:word|wd)?|pwd?|auth|credentials?|session(?:id)?)=", ""),
        (r"_auth\w{0,20} +|\bvault login +(?!-)|<<< *", ""),
        (rf"\b(?:ldap\w+{_LATER}-w|openssl{_LATER}-(?:k|pass\w*)|curl{_LATER}(?:-b|--cookie)) +", ""),
        (rf"\bsecret (?:set|create|put){_LATER}(?:-b|--body|--value|--from-literal)[= ]+", ""),
        (r"\bhtpasswd +-\w*b\w* +\S+ +\S+ +", ""),
        (r"(?:^|[;&|] *)(?:set|setenv) +(?:-\w+ +){0,3}\w{0,40}(?:token|secret|password|key)\w{0,40} +", ""),
    )
]


def mask_command(text: str) -> str:
    """On one line, and short. Masking comes first, since a cut could split a secret."""
    text = one_line(mask_secrets(text[: 20 * limits.COMMAND_CHARS]).replace("\\\n", " ")).strip()
    for rule in _RULES:
        text = rule.sub(_hidden, text)
    return shorten(text, limits.COMMAND_CHARS)


def _hidden(found: re.Match[str]) -> str:
    start, end = (at - found.start() for at in found.span("secret"))
    return (
        found[0] if found["secret"].strip('"').startswith("$") else found[0][:start] + MASK + found[0][end:]
    )
