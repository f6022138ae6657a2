"""A line of an entry as the reader shows it. The process that makes these has no Qt."""

from enum import Enum, auto

from msgspec import Struct


class Style(Enum):
    PROSE = auto()
    FACT = auto()
    WARNING = auto()
    FILE = auto()
    HEADING = auto()
    CONTEXT = auto()
    REMARK = auto()
    ADDED = auto()
    REMOVED = auto()


class ReaderLine(Struct, frozen=True):
    style: Style
    text: str
    label: str = ""
    continues: bool = False
    """It is a later piece of a line that is too long to lay out whole."""
