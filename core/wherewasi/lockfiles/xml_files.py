"""Reading the XML of Maven's and MSBuild's projects."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_REFERENCE = re.compile(r"\$[{(]([\w.-]+)[})]")
_MOST_NESTED = 5
_LONGEST_VALUE = 200


def parse(text: str) -> "Element":
    """Return the root, with no namespace on any tag."""
    from xml.etree import ElementTree

    try:
        root = ElementTree.fromstring(text.strip())
    except ElementTree.ParseError as error:
        raise ValueError(str(error)) from error
    for each in root.iter():
        each.tag = each.tag.rpartition("}")[2]
    return root


def expanded(value: str, properties: Mapping[str, str]) -> str:
    """Fill in each `${name}` or `$(name)` that the file itself defines."""
    for _ in range(_MOST_NESTED):
        value = _REFERENCE.sub(lambda found: properties.get(found[1], found[0]), value)[:_LONGEST_VALUE]
    return value.strip()
