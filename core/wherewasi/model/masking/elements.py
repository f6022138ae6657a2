"""Reads the value of a name in XML."""

from collections.abc import Iterator

from wherewasi.model.masking.candidates import Candidate, Form, string_in
from wherewasi.model.masking.names import Name
from wherewasi.model.masking.patterns import QUOTED, has, regex
from wherewasi.model.masking.source import Source

_XML_ATTRIBUTES = r"(?:\s{1,80}+[\w:.-]{1,40}=\"[^\"<>]{0,80}\"){0,4}?"
_XML_TEXT = r">\s{0,80}+(?:<!\[CDATA\[)?(?P<text>[^<>\s][^<>\r\n]{0,2000}?)(?:\]\]>)?\s{0,80}+</"
_VALUE_ATTRIBUTE = rf"\s{{1,80}}+(?:\w{{1,20}}:)?(?i:value)={QUOTED}"
# <password>value</password>
_AFTER_TAG_NAME = rf"{_XML_ATTRIBUTES}(?:{_VALUE_ATTRIBUTE}|{_XML_TEXT})"
# <key>password</key> <string>value</string>
_AFTER_NAME_ELEMENT = rf"</[\w-]{{1,20}}>\s{{0,80}}+<(?i:string|[\w-]{{0,20}}value){_XML_TEXT}"
# <add key="password" value="value"/>, or with the value as its text or its child
_AFTER_NAME_ATTRIBUTE = rf"\"{_XML_ATTRIBUTES}(?:{_VALUE_ATTRIBUTE}|(?:>\s{{0,80}}+<value)?{_XML_TEXT})"


def xml_value(source: Source, name: Name) -> Iterator[Candidate]:
    """Read the text or `value` of the element that the name is on, or of the element after it."""
    before = source.before(name.start)
    if before.endswith(("<", ":")):
        pattern = _AFTER_TAG_NAME
    elif before.endswith(">"):
        pattern = _AFTER_NAME_ELEMENT
    elif before.lower().endswith(('name="', 'key="')):
        pattern = _AFTER_NAME_ATTRIBUTE
    else:
        return
    if match := regex(pattern).match(source.text, name.end):
        is_markup = has(r"<(?:a|b|td|span|label|button|option|input|textarea)\b[^<]*$", before)
        yield string_in(match, Form.DOUBTFUL if is_markup else Form.STRING)


def earlier_attribute(source: Source, name: Name) -> Iterator[Candidate]:
    """Read `<add value="value" key="Password"/>`."""
    if source.text.endswith('="', 0, name.start):
        pattern = r"\bvalue=\"([^\"<>]{1,200}+)\"\s{1,40}+(?:\w{1,20}:)?(?:name|key)=\"\Z"
        if match := regex(pattern).search(source.text, max(0, name.start - 250), name.start):
            yield Candidate(match.span(1), Form.STRING)
