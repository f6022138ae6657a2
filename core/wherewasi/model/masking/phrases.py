"""Reads a value that follows its name with no operator between them."""

from collections.abc import Iterator

from wherewasi.model.masking.assignments import CONVERSION, ENDS_LINE, EXPRESSION, WORD, opens_line
from wherewasi.model.masking.candidates import Candidate, Form, string_in
from wherewasi.model.masking.names import Name
from wherewasi.model.masking.patterns import QUOTED, has, regex
from wherewasi.model.masking.source import Source, Syntax
from wherewasi.model.masking.values import is_unmistakable

_AFTER_SPACE = rf"[ \t]{{1,40}}+(?:{QUOTED}|(?![=:]){WORD}(?=;?{ENDS_LINE}))"
_DECLARATION = r"""(?x)
    (?:\#\s*define | \b(?:ENV|ARG|SetEnv|setx?) | _header | _param | \((?:def\w*|setq) | \blogin\ \S+)\s+$
  | [\ {]:$ | \bset\($ | ^[-+\ \t]*@$  # Clojure, CMake and Elixir
"""


def declared_value(source: Source, name: Name) -> Iterator[Candidate]:
    """Read the value after a word that declares a name, such as `#define` or `ENV`."""
    match = regex(_AFTER_SPACE).match(source.text, name.end)
    if match and has(_DECLARATION, source.before(name.start)):
        if match["quote"]:
            yield string_in(match)
        else:
            is_variable = name.written.isupper() and source.syntax is not Syntax.CODE
            yield string_in(match, Form.STRING if is_variable else Form.WORD)


def directive(source: Source, name: Name) -> Iterator[Candidate]:
    """Read a line that is a name and a value alone, as in `redis.conf` or a Gradle script."""
    match = regex(_AFTER_SPACE).match(source.text, name.end)
    if not match or not opens_line(source, name):
        return
    if match["quote"]:
        if regex(rf".;?{ENDS_LINE}").match(source.text, match.end()):
            yield string_in(match)
    elif source.syntax is not Syntax.CODE and not has(EXPRESSION, match["word"][:100]):
        yield string_in(match, Form.WORD if source.syntax is Syntax.SETTINGS else Form.DOUBTFUL)


def setter_argument(source: Source, name: Name) -> Iterator[Candidate]:
    """Read `setPassword("value")` and a builder's `.password("value")`."""
    pattern = rf"\(\s{{0,80}}+{CONVERSION}?{QUOTED}(?![\"'],)"
    if match := regex(pattern).match(source.text, name.end):
        method = name.written.rpartition(".")[2]
        is_setter = has(r"^(?:[Ss]et|[Ww]ith)", method) or (
            method != name.written and has(r"^[a-z]|^Password$", method)
        )
        yield string_in(match, Form.STRING if is_setter else Form.DOUBTFUL)


def stated_in_prose(source: Source, name: Name) -> Iterator[Candidate]:
    """Read `the password for staging is value`, and Markdown's `**Password:** value`."""
    between = r"(?: for(?: [\w.-]{1,30}){1,3}?)? is(?: now)?:?|:\*\*|\*\*:"
    pattern = rf"(?:{between}) [\"'`]?{WORD}"
    if match := regex(pattern).match(source.text, name.end):
        start = match.start("word")
        yield Candidate((start, start + len(match["word"].rstrip(",.)"))), Form.DOUBTFUL)


def next_word(source: Source, name: Name) -> Iterator[Candidate]:
    """Read `enable secret 0 value` and its like in the middle of a line, if it can be little else."""
    match = regex(r"(?: \d)? (?:\w{1,30}:)?(?P<word>[\w!@#$%^&*+-]{8,200}+)(?!\S)").match(
        source.text, name.end
    )
    if match and source.syntax is not Syntax.CODE and is_unmistakable(match["word"]):
        yield string_in(match, Form.DOUBTFUL)
