"""Reads a value that is assigned to its name, on the same line or wrapped onto the next."""

from collections.abc import Iterator

from wherewasi.model.masking.candidates import Candidate, Form, string_in
from wherewasi.model.masking.names import Name
from wherewasi.model.masking.patterns import QUOTED, Span, has, regex
from wherewasi.model.masking.source import Source, Syntax

# What may close a name: `"password"`, `config["password"]`, `password[32]`.
_NAME_END = r"(?:\\?[\"'])?(?:\]|\[\w{0,20}\])?[ \t]{0,40}+"
_TYPE = r"(?:\??: ?&?'?[A-Za-z][\w.\[\]|&'<>? ]{1,30}?|(?<= )string|(?<= )As String|\{ get;[a-z; ]{0,15}\})"
_OPERATOR = r"(?::=|=>|<-|[?]?=(?!=)|:(?!:))"
_WRAP = r"[ \t]{0,40}+(?:[(\\]?[ \t]?\r?\n[ \t]{0,80}+)?"
# Calls that only give a string another type.
CONVERSION = r"""(?x:
    (?:new\ )?
    (?: \[\]byte | bytes | sensitive | F | _T | String(?:::from)?
      | [\w.:]{0,30}?Secret(?:Str|String|KeySpec|::new)?
      | Buffer\.from | TextEncoder\(\)\.encode | Encoding\.\w{1,10}\.GetBytes | Symmetric\w{1,20}Key )
    \(\s{0,40}+
)"""
_STRING = rf"{_NAME_END}(?:{_TYPE} ?=|{_OPERATOR}|[=!]==?|\{{(?=\")){_WRAP}{CONVERSION}{{0,2}}\(?{QUOTED}"
_NEXT_PIECE = rf"[\"'][ +\\]{{0,4}}\r?\n[ \t+]{{1,80}}+{QUOTED}(?=[\"'][ +\\;)]{{0,4}}\r?\n)"
WORD = r"(?P<word>(?>(?:[^\s\"'`<\\&;]|[&;](?![\w ]{1,40}=|[\s&\"']|amp;|$))+))"
ENDS_LINE = r"[ \t]{0,40}+(?:[\r\n#]|$)"
_REST_OF_LINE = r"(?: [\w!@$%^&*'-]{1,40}){1,12}(?=[ \t]{0,40}+(?:[\r\n#]|$))"
# A pointer, a YAML tag, anchor or block, a collection, a call or an option.
EXPRESSION = r"^[*&!@:][A-Za-z_:.-]*$|^[(\[{|>]|^[A-Za-z_][\w.?!:>-]*[(\[{]|^--?[a-z-]+$|^!?\w{1,5}[,}]"
# A line that is neither a key nor an item of a list.
_INDENTED_VALUE = (
    r"\r?\n(?P<indent>[+-]?[ \t]{1,120}+)"
    r"(?P<value>(?!- )(?>(?:[^\s:]|:(?!\s)| (?=\S)){1,500}))(?=[ \t]*+(?:[\r\n]|$))"
)
_ATTRIBUTE = r"^[A-Za-z_]\w*(?:(?:\??\.|->|::)[A-Za-z_]\w*)+$"


def assigned_string(source: Source, name: Name) -> Iterator[Candidate]:
    """Read `password = "value"` in any language, with a type, a conversion or a line break between."""
    match = regex(_STRING).match(source.text, name.end)
    if not match:
        return
    between = source.text[name.end : match.start("quote")]
    quote = match["quote"][-1]
    # In `input("Password: ") + "x"` the quote after the name closes a string, and opens none.
    is_inside = source.before(name.start).count(quote) % 2 == 1 and quote not in between
    if is_inside and not match["quoted"][:1].isalnum():
        return
    yield string_in(match, Form.DOUBTFUL if _is_no_assignment(source, name, between) else Form.STRING)
    if "\n" in between:
        yield from _further_pieces(source, match.end())


def _is_no_assignment(source: Source, name: Name, between: str) -> bool:
    """Tell whether the colon belongs to `shown ? "password" : "text"`, or opens a block."""
    if ":" not in between or "=" in between:
        return False
    opens_block = "\n" in between and "(" not in between and source.syntax is not Syntax.SETTINGS
    return opens_block or has(r"(?:\?|\bcase) *[\"']?$", source.before(name.start))


def _further_pieces(source: Source, offset: int) -> Iterator[Candidate]:
    """Read the rest of a long string that is written as one piece a line."""
    while match := regex(_NEXT_PIECE).match(source.text, offset):
        yield string_in(match, Form.DOUBTFUL)
        offset = match.end()


def assigned_word(source: Source, name: Name) -> Iterator[Candidate]:
    """Read `password: value` and `PASSWORD=value`, where the value has no quotes."""
    pattern = rf"{_NAME_END}(?P<operator>{_OPERATOR}[ \t]{{0,40}}+)(?:&\w{{1,40}} )?(?![bfruLN@][\"']){WORD}"
    match = regex(pattern).match(source.text, name.end)
    if not match:
        return
    start, end = match.span("word")
    word = match["word"].rstrip(",.:)}")
    span = start, start + len(word)
    if has(EXPRESSION, word[:100]):
        yield Candidate(span, Form.EXPRESSION)
    elif match["operator"] == "=" and _is_parameter(source, name, span[1]):
        yield Candidate(span, Form.STRING)
    elif source.syntax is Syntax.SETTINGS and opens_line(source, name):
        yield _setting(source, span, end)
    elif _is_identifier(source, name, word):
        yield Candidate(span, Form.EXPRESSION)
    elif source.syntax is not Syntax.CODE and opens_line(source, name) and "=" not in match["operator"]:
        setting = _setting(source, span, end)
        if setting.form is Form.STRING:
            yield Candidate(setting.span, Form.WORD)
        yield Candidate(span, Form.DOUBTFUL)
    else:
        yield Candidate(span, Form.DOUBTFUL)


def _is_identifier(source: Source, name: Name, word: str) -> bool:
    if has(r"^\w{1,40}(?:Key|Keys|Types?|Token|Secret|Password)$", word):  # such as `Ed25519PrivateKey`
        return True
    if has(_ATTRIBUTE, word[:200]):
        return not has(r"(?:[0-9][A-Za-z]+){2}|[0-9][a-z][A-Z]", word[:200])
    return (
        source.syntax is Syntax.CODE
        and has(r"^(?:[a-z_]\w{0,22}|[A-Za-z_]+)$", word)
        and not _is_in_text(source, name)
    )


def _setting(source: Source, word: Span, end: int) -> Candidate:
    """Take the rest of the line as a setting's value. One that does not fill its line is in a script."""
    if phrase := regex(_REST_OF_LINE).match(source.text, end):
        return Candidate((word[0], phrase.end()), Form.STRING)
    is_attribute = has(r"^\$?\.?[A-Za-z_]+(?:\.[A-Za-z_]+){2,}$", source.text[word[0] : word[1]][:200])
    fills_line = regex(ENDS_LINE).match(source.text, word[1])
    return Candidate(word, Form.STRING if fills_line and not is_attribute else Form.DOUBTFUL)


def _is_parameter(source: Source, name: Name, value_end: int) -> bool:
    """Tell a shell variable, an option or a part of a URL or connection string from a keyword argument."""
    before = source.before(name.start)
    if name.written.startswith("-") or before.endswith(("?", "&", ";")):
        return True
    if source.syntax is Syntax.CODE:
        return _is_in_text(source, name) and has(r"\w=\S+ $|[\"']$", before)
    is_variable = name.written.isupper() or source.syntax is Syntax.SETTINGS or has(r"\w=[^\s,]+ $", before)
    return is_variable and not source.text.startswith((",", ")"), value_end)


def opens_line(source: Source, name: Name) -> bool:
    return has(r"^[-+ \t]*$", source.before(name.start)) and not has(r"^(?:self|this)\.", name.written)


def _is_in_text(source: Source, name: Name) -> bool:
    """Tell whether the name is inside a string or a comment."""
    before = source.before(name.start)
    return any(before.count(quote) % 2 for quote in "\"'`") or has(r"#|//|^\W*\*", before)


def yaml_lines(source: Source, name: Name) -> Iterator[Candidate]:
    """Read the lines of a YAML block scalar, or a lone word on the line below its key."""
    opening = regex(r"[\"']?:(?P<block> {1,4}[|>][-+]?)? {0,4}(?=\r?\n)").match(source.text, name.end)
    if opening and source.syntax is not Syntax.CODE and opens_line(source, name):
        column = len(source.before(name.start))
        yield from indented_lines(source, opening.end(), column, is_block=bool(opening["block"]))


def indented_lines(source: Source, offset: int, column: int, is_block: bool = True) -> Iterator[Candidate]:
    """Read the lines after `offset` that are indented beyond `column`, while each may be a bare value."""
    while (match := regex(_INDENTED_VALUE).match(source.text, offset)) and len(match["indent"]) > column:
        if has(r"^----|^#|^\w+ ?= ?[^=]|^[\"'\[{]", match["value"]):
            return
        is_first = source.text[offset - 1] in "|>-+"
        yield string_in(match, Form.STRING if is_block and is_first else Form.WORD)
        offset = match.end()
