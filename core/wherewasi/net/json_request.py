"""One JSON request, bounded in time and size."""

import json
import time
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from wherewasi.model import limits
from wherewasi.net import failures
from wherewasi.net.client import DROPPED, OverLimitError, new_client, read_capped
from wherewasi.net.failures import ServiceReply
from wherewasi.net.service import Service
from wherewasi.system.deadlines import within

_FIRST_PAUSE_SECONDS = 0.5


def post_json(service: Service, path: str, body: object, *, seconds: float, retries: int = 0) -> Any:
    """Return the reply's JSON, or raise a `WherewasiError`. `seconds` covers every attempt and pause."""
    deadline = time.monotonic() + seconds
    content = json.dumps(body).encode()
    try:
        # httpx limits each read but not their sum, and not the name lookup.
        reply = within(seconds, lambda: _post_with_retries(service, path, content, deadline, retries))
    except (TimeoutError, httpx.TimeoutException):
        raise failures.timed_out(service, seconds) from None
    except OverLimitError:
        raise failures.garbled(service, "is too large") from None
    except (httpx.InvalidURL, UnicodeError):
        raise service.bad_address() from None
    except (httpx.HTTPError, OSError) as error:
        raise failures.unreachable(service, error) from None
    if not 200 <= reply.status < 300:
        raise failures.refusal(service, path, reply)
    try:
        return json.loads(reply.body)
    except (ValueError, RecursionError):
        raise failures.garbled(service, "is not JSON") from None


def _post_with_retries(
    service: Service, path: str, content: bytes, deadline: float, retries: int
) -> ServiceReply:
    headers = {"Content-Type": "application/json"}
    if service.key:
        headers["Authorization"] = f"Bearer {service.key}"
    with new_client(direct=service.is_loopback, headers=headers) as client:
        for attempt in range(retries):
            pause = _FIRST_PAUSE_SECONDS * 2**attempt
            try:
                reply = _post(client, service, path, content, deadline)
            except DROPPED:
                pass
            else:
                pause = pause if reply.retry_after is None else reply.retry_after
                if not reply.is_passing_failure or time.monotonic() + pause >= deadline:
                    return reply
            time.sleep(pause)
        return _post(client, service, path, content, deadline)


def _post(client: httpx.Client, service: Service, path: str, content: bytes, deadline: float) -> ServiceReply:
    if (left := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    with client.stream("POST", service.url + path, content=content, timeout=left) as response:
        body = read_capped(response, limits.SERVICE_REPLY_BYTES, deadline)
    return ServiceReply(response.status_code, body, retry_after(response.headers.get("Retry-After", "")))


def retry_after(header: str) -> float | None:
    """The header holds seconds or a date."""
    try:
        return max(0.0, float(header))
    except ValueError:
        try:
            return max(0.0, parsedate_to_datetime(header).timestamp() - time.time())
        except (ValueError, OverflowError):
            return None
