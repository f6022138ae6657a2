"""Leaving a service alone for as long as it asks, in this explore and in later ones."""

import threading
from contextlib import suppress

import httpx

from wherewasi.model.errors import UnavailableError, WherewasiError
from wherewasi.model.text import DAY, MINUTE, duration
from wherewasi.net.json_request import retry_after
from wherewasi.store.web_cache import WebCache

_LONGEST_WAIT_SECONDS = 5
_PAUSE_AFTER_FAILURE_SECONDS = 0.25


class RateLimitError(UnavailableError):
    pass


class RateLimiter:
    def __init__(self, cache: WebCache, cancelled: threading.Event) -> None:
        self._cache, self._cancelled = cache, cancelled
        self._until: dict[str, float] = {}

    def wait(self, url: httpx.URL) -> None:
        """Sits out a short pause, and raises for a long one."""
        if (bucket := _bucket(url)) not in self._until:
            self._until[bucket] = self._cache.load(bucket) or 0
        if (left := self._until[bucket] - self._cache.now()) > _LONGEST_WAIT_SECONDS:
            raise _limited(url, left)
        self._cancelled.wait(max(left, 0))

    def hold(self, url: httpx.URL, seconds: float) -> None:
        self._until[_bucket(url)] = until = self._cache.now() + min(seconds, DAY)
        if seconds > _LONGEST_WAIT_SECONDS:
            with suppress(WherewasiError):
                self._cache.save(_bucket(url), until)

    def asks_again(
        self, url: httpx.URL, status: int, headers: httpx.Headers, body: bytes, last: bool
    ) -> bool:
        """Takes note of a reply, and says whether its request is worth repeating."""
        asked, reset = retry_after(headers.get("retry-after", "")), self._until_reset(headers)
        # GitHub answers 403 for a limit as well as for a lack of permission.
        is_limit = status == 429 or (
            status == 403 and (asked is not None or reset or b"rate limit" in body[:2000])
        )
        if is_limit or (status == 503 and asked is not None):
            self.hold(url, pause := asked if asked is not None else reset or MINUTE)
            if last or pause > _LONGEST_WAIT_SECONDS:
                raise _limited(url, pause)
            return True
        if reset:
            self.hold(url, reset)
        if status in (502, 503, 504) and not last:
            self.hold(url, max(reset or 0, _PAUSE_AFTER_FAILURE_SECONDS))
            return True
        return False

    def _until_reset(self, headers: httpx.Headers) -> float | None:
        """If the allowance is used up. Brave lists two allowances, and counts from now."""
        for prefix in ("x-ratelimit", "ratelimit"):
            left, resets = (headers.get(f"{prefix}-{name}", "").split(",") for name in ("remaining", "reset"))
            spent = [it.strip() for count, it in zip(left, resets, strict=False) if count.strip() == "0"]
            if waits := [int(each) for each in spent if each.isdecimal()]:
                return max(max(waits) - self._cache.now() if max(waits) > 366 * DAY else max(waits), 0.001)
        return None


def _bucket(url: httpx.URL) -> str:
    """GitHub counts searches apart from the rest."""
    key = f"pause {url.netloc.decode()}"
    return f"{key} search" if url.path.endswith("/search/issues") else key


def _limited(url: httpx.URL, seconds: float) -> RateLimitError:
    return RateLimitError(
        f"{url.host} is limiting requests.",
        f"Try again in {duration(max(seconds, 1))}; a key may raise the limit.",
    )
