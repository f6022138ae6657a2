"""Making an HTTP client, and reading a reply within a size and a time."""

import math
import os
import ssl
import threading
import time
import zlib
from collections.abc import Mapping
from functools import lru_cache

import httpx

from wherewasi import __version__
from wherewasi.model import limits

AGENT = "wherewasi"
# Gzip alone is asked for, since `read_capped` unpacks it itself.
HEADERS = {"User-Agent": f"{AGENT}/{__version__}", "Accept-Encoding": "gzip"}
# The connection broke partway, so the request is worth sending again.
DROPPED = (httpx.ReadError, httpx.WriteError, httpx.RemoteProtocolError)


class OverLimitError(Exception):
    """The reply is longer than its reader allows. The caller says what that means to the user."""


def new_client(
    *,
    direct: bool,
    verify: ssl.SSLContext | bool = True,
    headers: Mapping[str, str] | None = None,
    seconds: float = limits.REQUEST_SECONDS,
) -> httpx.Client:
    """Return a client that follows no redirect. A `direct` one ignores the environment's proxies."""
    if verify is True:
        verify = _authorities(os.getenv("SSL_CERT_FILE"), os.getenv("SSL_CERT_DIR"))
    # A transport of our own turns the proxy variables off.
    transport = httpx.HTTPTransport(verify=verify) if direct else None
    return httpx.Client(
        headers={**HEADERS, **(headers or {})}, verify=verify, transport=transport, timeout=seconds
    )


def read_capped(
    response: httpx.Response, most: int, deadline: float = math.inf, cancelled: threading.Event | None = None
) -> bytes:
    """Return a streamed reply's body, or raise `OverLimitError` once it is over `most` bytes.

    `TimeoutError` is raised after `deadline`, which is on the monotonic clock, or once `cancelled` is set.
    """
    is_packed = response.headers.get("content-encoding", "").lower() in ("gzip", "deflate")
    unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32)
    body = bytearray()
    for chunk in response.iter_raw():
        try:
            # A limited amount at a time: a megabyte of gzip can hold a gigabyte.
            body += unpacker.decompress(chunk, most + 1) if is_packed else chunk
        except zlib.error as error:
            raise httpx.DecodingError(str(error)) from error
        if len(body) > most:
            raise OverLimitError
        if time.monotonic() > deadline or (cancelled and cancelled.is_set()):
            raise TimeoutError
    return bytes(body)


@lru_cache(maxsize=1)
def _authorities(*_named_by: str | None) -> ssl.SSLContext:
    """Load the trusted certificates once, since that takes a tenth of a second."""
    return httpx.create_ssl_context()
