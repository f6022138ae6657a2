"""What has been worked out from a checkout in one state: its git files and its worktree."""

from collections.abc import Callable, Set
from typing import Any, TypeVar, cast

_Value = TypeVar("_Value")
_MOST_VALUES = 32


class Memo:
    def __init__(self) -> None:
        self.ignored: Set[str] | None = None
        """Set once it is sure that any change would be noticed. Until then nothing is recalled."""
        self.has_failed = False
        """A failure of git's may pass, so nothing that could have come of one is kept."""
        self._values: list[tuple[object, Any]] = []

    def recall(
        self, key: object, work: Callable[[], _Value], is_lasting: Callable[[_Value], bool] = lambda _: True
    ) -> _Value:
        """Keys need only be comparable. Callers share the value, and must not change it."""
        known = next((each for each in self._values if each[0] == key), None)
        if known and self.ignored is not None:
            return cast(_Value, known[1])
        try:
            value = work()
        except Exception:
            self.has_failed = True
            raise
        if not known and not self.has_failed and is_lasting(value):
            self._values = [(key, value), *self._values[: _MOST_VALUES - 1]]
        return value
