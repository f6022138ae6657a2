"""Two special kinds of immutable value, and reading the fields of any.

Any other is a plain frozen `msgspec.Struct`. A frozen dataclass takes half a millisecond to define, and a
command loads well over a hundred.
"""

import inspect
from typing import Any, ClassVar

from msgspec import Struct


class ComparedInPart(Struct, frozen=True):
    """A value that equals another even if the fields named in `not_compared` differ."""

    not_compared: ClassVar[tuple[str, ...]] = ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._compared() == other._compared()

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self._compared())

    def _compared(self) -> tuple[object, ...]:
        return tuple(getattr(self, name) for name in self.__struct_fields__ if name not in self.not_compared)


class Unprintable(Struct, frozen=True):
    """A value that holds a secret or a window's title, which must not reach a log or a traceback."""

    def __repr__(self) -> str:
        return f"{type(self).__name__}(…)"

    def __rich_repr__(self) -> list[tuple[str, object]]:
        return []


def declared_types(kind: type[Struct]) -> dict[str, Any]:
    """Return each field's type as it is written. msgspec's `fields` fails on a name that is imported late."""
    written: dict[str, Any] = {}
    for base in reversed(kind.__mro__):
        written |= inspect.get_annotations(base)
    return {name: written[name] for name in kind.__struct_fields__}
