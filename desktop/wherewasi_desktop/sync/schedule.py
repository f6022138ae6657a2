"""When the next background sync is due. No Qt, and no clock."""

from dataclasses import dataclass

from wherewasi.model.text import MINUTE

_USUAL_SECONDS = 5 * MINUTE
_LEAST_SECONDS = 10
# Soon, since a network comes up a little after its machine has woken.
_FIRST_RETRY_SECONDS = 15
_LONGEST_RETRY_SECONDS = 30 * MINUTE
_MOST_DOUBLINGS = 20


@dataclass
class SyncSchedule:
    ended_at: float | None = None
    failures: int = 0
    is_awaited: bool = False
    """The user is back, so it is worth one try even if the hub was down."""

    def wait(self, now: float, has_unsent: bool) -> float:
        if self.ended_at is None or now < self.ended_at:
            return 0
        return max(self.ended_at + self._gap(has_unsent) - now, 0)

    def record(self, now: float, is_reached: bool) -> None:
        self.ended_at, self.failures = now, 0 if is_reached else self.failures + 1

    def _gap(self, has_unsent: bool) -> float:
        if self.is_awaited:
            return _LEAST_SECONDS
        if self.failures:
            doubled = _FIRST_RETRY_SECONDS << min(self.failures - 1, _MOST_DOUBLINGS)
            return min(doubled, _LONGEST_RETRY_SECONDS)
        return _LEAST_SECONDS if has_unsent else _USUAL_SECONDS
