"""Reads the value that stands in when a secret's variable is not set."""

from collections.abc import Iterator

from wherewasi.model.masking.candidates import Candidate, string_in
from wherewasi.model.masking.names import Name
from wherewasi.model.masking.patterns import QUOTED, has, regex
from wherewasi.model.masking.source import Source

_LOOKUP = r"[\"']?\]? ?:?= ?[\w.$:\[(]{1,60}+(?:[\"']\w{1,60}[\"'])?"  # `secret = env("OTHER")`
_OTHERWISE = r"""(?x:
    \|\|=? | \?\?=? | \?: | or(?=\s)
  | (?<=[\"']\)\ )\{(?=\ )                                    # Ruby's block after `fetch`
  | \|\ ?default[(\ ]                                         # a template's filter
  | ,\s{0,80}+(?:default|fallback)\w{0,6}\ ?[=:]              # a keyword argument
  | \.(?:unwrap_or|unwrap_or_else|orElse|getOrElse)\((?:\|_?\|)?
)"""


def fallback(source: Source, name: Name) -> Iterator[Candidate]:
    """Read `env.PASSWORD || "value"`, and its like in other languages."""
    pattern = rf"(?:{_LOOKUP})?[\"']?[\])]{{0,2}}\s{{0,80}}+{_OTHERWISE}\s{{0,80}}+{QUOTED}"
    match = regex(pattern).match(source.text, name.end)
    # In `a == "password" or "pass" in b`, each string is a part of a condition.
    if match and not has(r"^[\"'] (?:in|not|[=!]=)", source.text[match.end() : match.end() + 5]):
        yield string_in(match)


def expansion_default(source: Source, name: Name) -> Iterator[Candidate]:
    """Read the shell's `${PASSWORD:-value}` and Spring's `${db.password:value}`."""
    inside = r"(?::?[-=]|:)(?![?+])(?P<value>[^{}\s\"']{1,200}+)\}"
    pattern = (
        inside if source.text.endswith("${", 0, name.start) else rf"[=:] ?\"?\$\{{[\w.]{{1,60}}+{inside}"
    )
    if match := regex(pattern).match(source.text, name.end):
        yield string_in(match)
