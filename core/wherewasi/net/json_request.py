"""One JSON request, bounded in time and size."""

import json
import time
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from wherewasi import __version__
from wherewasi.model import limits
from wherewasi.net import failures
from wherewasi.net.failures import Reply
from wherewasi.net.service import Service
from wherewasi.system.deadlines import within

_FIRST_PAUSE_SECONDS = 0.5
_DROPPED = (httpx.ReadError, httpx.WriteError, httpx.RemoteProtocolError)


def post_json(service: Service, path: str, body: object, *, seconds: float, retries: int = 0) -> Any:
    """`seconds` covers every attempt and the pauses between. Every failure is a `WherewasiError`."""
    deadline = time.monotonic() + seconds
    content = json.dumps(body).encode()
    try:
        # httpx limits each read but not their sum, and not the name lookup.
        reply = within(seconds, lambda: _post_with_retries(service, path, content, deadline, retries))
    except (TimeoutError, httpx.TimeoutException):
        raise failures.timed_out(service, seconds) from None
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


def _post_with_retries(service: Service, path: str, content: bytes, deadline: float, retries: int) -> Reply:
    with _client(service) as client:
        for attempt in range(retries):
            pause = _FIRST_PAUSE_SECONDS * 2**attempt
            try:
                reply = _post(client, service, path, content, deadline)
            except _DROPPED:
                pass
            else:
                pause = pause if reply.retry_after is None else reply.retry_after
                if not reply.is_passing_failure or time.monotonic() + pause >= deadline:
                    return reply
            time.sleep(pause)
        return _post(client, service, path, content, deadline)


def _client(service: Service) -> httpx.Client:
    headers = {"Content-Type": "application/json", "User-Agent": f"wherewasi/{__version__}"}
    if service.key:
        headers["Authorization"] = f"Bearer {service.key}"
    # A transport of our own turns the proxy variables off. Plain HTTP need not wait for certificates to load.
    direct = httpx.HTTPTransport(verify=not service.url.startswith("http:")) if service.is_loopback else None
    try:
        return httpx.Client(headers=headers, transport=direct, follow_redirects=False)
    except (ValueError, ImportError, OSError, httpx.InvalidURL):
        raise failures.bad_environment(service) from None


def _post(client: httpx.Client, service: Service, path: str, content: bytes, deadline: float) -> Reply:
    if (left := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    body = bytearray()
    with client.stream("POST", service.url + path, content=content, timeout=left) as response:
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > limits.SERVICE_REPLY_BYTES:
                raise failures.garbled(service, "is too large")
            if time.monotonic() > deadline:
                raise TimeoutError
    return Reply(response.status_code, bytes(body), retry_after(response.headers.get("Retry-After", "")))


def retry_after(header: str) -> float | None:
    """The header holds seconds or a date."""
    try:
        return max(0.0, float(header))
    except ValueError:
        try:
            return max(0.0, parsedate_to_datetime(header).timestamp() - time.time())
        except (ValueError, OverflowError):
            return None
