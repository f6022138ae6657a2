"""Reads a value that stands in another argument or field than its name."""

from collections.abc import Iterator

from wherewasi.model.masking.assignments import indented_lines
from wherewasi.model.masking.candidates import Candidate, Form, string_in
from wherewasi.model.masking.names import Name
from wherewasi.model.masking.patterns import QUOTED, has, regex
from wherewasi.model.masking.source import Source, Syntax
from wherewasi.model.masking.values import is_unmistakable

_TAKES_PAIRS = (
    r"(?i)(?:define|set|put|get|env|add|fetch|header|config|property|insert|option)\w*!?"
    r"\(\s*(?:\"\w+\", )?[\"']$"
)
_NAME_FIELD = r"(?i)(?:name|key|variable)[\"']?[ \t]*(?:=>|[:=])[ \t]*[\"']?[\w/:]{0,60}$"
_VALUE_FIELD = (
    r"[\"']?(?i:(?:parameter_?|current|secret_?)?value|default)[\"']?[ \t]{0,40}+(?:=>|[:=])[ \t]{0,40}+"
)
_WORD = r"(?P<word>[^\s\"'{\[!*&][^\s,}]{0,500}+)(?=[ \t]*+[\r\n#}]|$)"
_VALUE = rf"(?:{QUOTED}|(?P<block>[|>][-+]?)(?=\r?\n)|{_WORD})"
_SEPARATOR = r"[ \t]{0,4},?[ \t]{0,4}(?:\r?\n[+-]?[ \t]{0,80}+)?"
# A field that describes the value, and so does not start the next entry.
_DETAIL = (
    r"[\"']?(?i:type|description|sensitive|nullable|required|noecho|enabled|secure|m[ia][nx]length)[\"']?"
    r"[ \t]{0,40}+[:=][ \t]{0,4}(?:\"[^\"\r\n]{0,200}\"|[^\r\n{}\"]{1,200}+)"
)
_FIELDS = rf"{_SEPARATOR}(?:{_DETAIL}{_SEPARATOR}){{0,4}}{_VALUE_FIELD}{_VALUE}"
# A value before the name counts only if it opens the entry. Otherwise it is that of the entry before.
_EARLIER_VALUE = (
    rf"(?:- |\{{\s{{0,80}}+){_VALUE_FIELD}{_VALUE}[\"']?{_SEPARATOR}[\"']?\w{{1,20}}[\"']? ?[:=] ?[\"']?\Z"
)


def next_argument(source: Source, name: Name) -> Iterator[Candidate]:
    """Read `define("DB_PASSWORD", "value")` and `getenv("DB_PASSWORD", "value")`, but no list of fields."""
    match = regex(rf"[\"'],\s{{0,80}}+{QUOTED}").match(source.text, name.end)
    if match and not name.written.startswith("-"):
        before = source.text[max(0, name.start - 80) : name.start]
        if has(_TAKES_PAIRS, before):
            yield string_in(match)
        elif is_unmistakable(match["quoted"]):
            yield string_in(match, Form.DOUBTFUL)


def typed_into_field(source: Source, name: Name) -> Iterator[Candidate]:
    """Read what a browser test types, as in `get("#password").type("value")`."""
    pattern = rf"[\"'\])]{{2,5}}\.(?:type|fill|send_?[Kk]eys|setValue)\({QUOTED}"
    if match := regex(pattern).match(source.text, name.end):
        yield string_in(match, Form.DOUBTFUL)


def sibling_value(source: Source, name: Name) -> Iterator[Candidate]:
    """Read `name: DB_PASSWORD` beside `value: ...`, in either order, in YAML, JSON, HCL or code."""
    if not source.text.startswith(('"', "'", "\r", "\n", ",", " "), name.end):
        return
    if not has(_NAME_FIELD, source.before(name.start)[-40:]):
        return
    if following := list(_value_field(source, rf"[\"']?{_FIELDS}", name.end)):
        yield from following
        return
    if match := regex(_EARLIER_VALUE).search(source.text, max(0, name.start - 200), name.start):
        yield string_in(match, _form_of(source, bool(match["quote"])))


def block_default(source: Source, name: Name) -> Iterator[Candidate]:
    """Read the `default` or `value` in a block that has the name, such as a Terraform variable."""
    yield from _value_field(source, rf"[\"']?(?: ?[:=]? ?\{{|:(?=\r?\n)){_FIELDS}", name.end)


def _value_field(source: Source, pattern: str, offset: int) -> Iterator[Candidate]:
    match = regex(pattern).match(source.text, offset)
    if match and match["block"]:
        field = source.before(match.start("block"))
        yield from indented_lines(source, match.end(), len(field) - len(field.lstrip("+- \t")))
    elif match:
        yield string_in(match, _form_of(source, bool(match["quote"])))


def _form_of(source: Source, is_quoted: bool) -> Form:
    if is_quoted or source.syntax is Syntax.SETTINGS:
        return Form.STRING
    return Form.EXPRESSION if source.syntax is Syntax.CODE else Form.WORD
