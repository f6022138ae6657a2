"""Making an HTTP client, and reading a reply within a size and a time."""

import math
import ssl
import threading
import time
import zlib
from collections.abc import Mapping

import httpx
from socksio import SOCKSError

from wherewasi import __version__
from wherewasi.model import limits
from wherewasi.net import blocked
from wherewasi.net.certificates import trusted_authorities
from wherewasi.net.proxies import proxy_for

AGENT = "wherewasi"
# Gzip alone is asked for, since `read_capped` unpacks it itself.
HEADERS = {"User-Agent": f"{AGENT}/{__version__}", "Accept-Encoding": "gzip"}
# The connection broke partway, so the request is worth sending again.
DROPPED = (httpx.ReadError, httpx.WriteError, httpx.RemoteProtocolError)


class OverLimitError(Exception):
    """The reply is longer than its reader allows. The caller says what that means to the user."""


def new_client(
    *,
    direct: bool = False,
    pinned: ssl.SSLContext | None = None,
    headers: Mapping[str, str] | None = None,
    seconds: float = limits.REQUEST_SECONDS,
) -> httpx.Client:
    """Return a client that follows no redirect. A `direct` one ignores the environment's proxies.

    Where a certificate or a proxy is in the way, its requests raise an `UnavailableError` that says so.
    """
    transport = _TransportByOrigin(direct, pinned)
    return httpx.Client(headers={**HEADERS, **(headers or {})}, transport=transport, timeout=seconds)


class _TransportByOrigin(httpx.BaseTransport):
    """This chooses the proxy for each origin, and reads no certificates until a request needs them."""

    def __init__(self, direct: bool, pinned: ssl.SSLContext | None) -> None:
        self._direct, self._pinned = direct, pinned
        self._lock = threading.Lock()
        self._transports: dict[tuple[str, bytes], httpx.HTTPTransport] = {}

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        url = request.url
        proxy = None if self._direct else proxy_for(url)
        host = request.extensions.get("sni_hostname", url.host)
        try:
            response = self._transport_for(url, proxy).handle_request(request)
        except httpx.TransportError as error:
            if explained := blocked.explain(error, host, proxy):
                raise explained from None
            raise
        except SOCKSError:  # httpx lets these through
            raise blocked.refused_by_proxy(proxy or "", host, "it does not speak SOCKS5") from None
        if proxy and response.status_code == httpx.codes.PROXY_AUTHENTICATION_REQUIRED:
            response.close()
            raise blocked.refused_by_proxy(proxy, host, str(response.status_code))
        return response

    def close(self) -> None:
        for transport in list(self._transports.values()):
            transport.close()

    def _transport_for(self, url: httpx.URL, proxy: str | None) -> httpx.HTTPTransport:
        with self._lock:
            if (origin := (url.scheme, url.netloc)) not in self._transports:
                verify = url.scheme == "https" and (self._pinned or trusted_authorities())
                self._transports[origin] = httpx.HTTPTransport(verify=verify, proxy=_parsed(proxy))
            return self._transports[origin]


def _parsed(proxy: str | None) -> httpx.Proxy | None:
    if not proxy:
        return None
    try:
        return httpx.Proxy(proxy, ssl_context=trusted_authorities() if proxy.startswith("https:") else None)
    except (ValueError, httpx.InvalidURL):
        raise blocked.unusable_proxy() from None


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
