"""Leaving a service alone for as long as it asks, in this explore and in later ones."""

import hashlib
import threading
from collections.abc import Mapping
from contextlib import suppress
from itertools import zip_longest

import httpx
from msgspec import Struct

from wherewasi.model.errors import UnavailableError, WherewasiError
from wherewasi.model.text import DAY, MINUTE, duration
from wherewasi.net.json_request import retry_after
from wherewasi.store.web_cache import WebCache

_LONGEST_WAIT_SECONDS = 5
_PAUSE_AFTER_FAILURE_SECONDS = 0.25


class RateLimitError(UnavailableError):
    pass


class Allowance(Struct, frozen=True):
    """The requests that a service counts together."""

    host: str
    key: str


def allowance_for(url: httpx.URL, secrets: Mapping[str, str]) -> Allowance:
    """GitHub counts searches apart from the rest, and each token apart from anonymous use."""
    parts = ["pause", url.netloc.decode()]
    if url.path.endswith("/search/issues"):
        parts.append("search")
    if secrets:
        parts.append(hashlib.sha256(repr(sorted(secrets.items())).encode()).hexdigest())
    return Allowance(url.host, " ".join(parts))


class RateLimiter:
    def __init__(self, cache: WebCache, cancelled: threading.Event) -> None:
        self._cache, self._cancelled = cache, cancelled
        self._until: dict[Allowance, float] = {}

    def wait(self, allowance: Allowance) -> None:
        """Sits out a short pause, and raises for a long one."""
        if allowance not in self._until:
            self._until[allowance] = self._cache.load(allowance.key) or 0
        if (left := self._until[allowance] - self._cache.now()) > _LONGEST_WAIT_SECONDS:
            raise _limited(allowance, left)
        self._cancelled.wait(max(left, 0))

    def hold(self, allowance: Allowance, seconds: float) -> None:
        self._until[allowance] = until = self._cache.now() + min(seconds, DAY)
        if seconds > _LONGEST_WAIT_SECONDS:
            with suppress(WherewasiError):
                self._cache.save(allowance.key, until)

    def asks_again(
        self, allowance: Allowance, status: int, headers: httpx.Headers, body: bytes, last: bool
    ) -> bool:
        """Takes note of a reply, and says whether its request is worth repeating."""
        asked, reset = retry_after(headers.get("retry-after", "")), self._until_reset(headers)
        # GitHub answers 403 for a limit as well as for a lack of permission.
        is_limit = status == 429 or (
            status == 403 and (asked is not None or reset or b"rate limit" in body[:2000])
        )
        if is_limit or (status == 503 and asked is not None):
            self.hold(allowance, pause := asked if asked is not None else reset or MINUTE)
            if last or pause > _LONGEST_WAIT_SECONDS:
                raise _limited(allowance, pause)
            return True
        if reset:
            self.hold(allowance, reset)
        if status in (502, 503, 504) and not last:
            self.hold(allowance, max(reset or 0, _PAUSE_AFTER_FAILURE_SECONDS))
            return True
        return False

    def _until_reset(self, headers: httpx.Headers) -> float | None:
        """If the allowance is used up. Brave lists two allowances, and counts from now."""
        for prefix in ("x-ratelimit", "ratelimit"):
            columns = (headers.get(f"{prefix}-{name}", "") for name in ("limit", "remaining", "reset"))
            windows = zip_longest(*(each.replace(" ", "").split(",") for each in columns), fillvalue="")
            # A limit of 0 is how Brave says that a plan has none.
            spent = [reset for limit, left, reset in windows if left == "0" and limit != "0"]
            if waits := [int(each) for each in spent if each.isdecimal()]:
                return max(max(waits) - self._cache.now() if max(waits) > 366 * DAY else max(waits), 0.001)
        return None


def _limited(allowance: Allowance, seconds: float) -> RateLimitError:
    return RateLimitError(
        f"{allowance.host} is limiting requests.",
        f"Try again in {duration(max(seconds, 1))}; a key may raise the limit.",
    )
