"""When to read a file that was written: at once for a save, and seldom for one that never rests. No clock."""

from collections.abc import Collection

from msgspec import Struct

from wherewasi.model import limits


class _Rate(Struct, frozen=True):
    burst: int
    """So many readings may come straight after each other."""
    seconds: float
    """After that, there is one in so long."""


_FILE_IN_PLAY = _Rate(20, 20)
_ALL_OTHER_FILES = _Rate(5, 8)
_OTHERS = ""


class Pacer:
    """This collects one checkout's written paths, and hands them out as their turns come."""

    def __init__(self) -> None:
        self.in_play: Collection[str] = ()
        """The files that are open or changed. Each has a rate of its own, and the rest share one."""
        self.focused_file: str | None = None
        """It is always read at once, since an editor may save it every second."""
        self._waiting: set[str] = set()
        self._others = 0
        # For each rate's holder, the time at which its burst will be whole again.
        self._rested_at: dict[str, float] = {}

    def add(self, path: str) -> None:
        """Record a write. Past the size of a flood the names do not matter, as the whole worktree is read."""
        is_other = self._holder(path) == _OTHERS
        if path not in self._waiting and not (is_other and self._others > limits.FLOOD_FILES):
            self._waiting.add(path)
            self._others += is_other

    def seconds_to_wait(self, now: float) -> float | None:
        """Return how long it is until the next turn, or None if nothing is waiting."""
        return min((self._wait_of(path, now) for path in self._waiting), default=None)

    def take(self, now: float) -> set[str]:
        """Return the paths whose turn has come."""
        due = {path for path in self._waiting if not self._wait_of(path, now)}
        self._waiting -= due
        self._others = sum(self._holder(path) == _OTHERS for path in self._waiting)
        self._rested_at = {holder: at for holder, at in self._rested_at.items() if at > now}
        for holder in {self._holder(path) for path in due if path != self.focused_file}:
            self._rested_at[holder] = self._rested_at.get(holder, now) + _rate_of(holder).seconds
        return due

    def put_back(self, paths: Collection[str]) -> None:
        """Take back paths that could not be read, and give them their turn again."""
        for holder in {self._holder(path) for path in paths} & self._rested_at.keys():
            self._rested_at[holder] -= _rate_of(holder).seconds
        for path in paths:
            self.add(path)

    def _wait_of(self, path: str, now: float) -> float:
        if path == self.focused_file:
            return 0
        holder = self._holder(path)
        rate = _rate_of(holder)
        return max(self._rested_at.get(holder, now) - (rate.burst - 1) * rate.seconds - now, 0)

    def _holder(self, path: str) -> str:
        return path if path in self.in_play or path == self.focused_file else _OTHERS


def _rate_of(holder: str) -> _Rate:
    return _ALL_OTHER_FILES if holder == _OTHERS else _FILE_IN_PLAY
