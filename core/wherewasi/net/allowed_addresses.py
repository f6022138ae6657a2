"""Which addresses a link from a note or a page may lead to."""

import ipaddress
import socket

import httpx

from wherewasi.model.errors import ForbiddenError, InvalidError, UnavailableError
from wherewasi.model.hosts import address_of, is_inner_name
from wherewasi.system.deadlines import within

_USUAL_PORTS = {"http": 80, "https": 443}
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_LOOK_UP_SECONDS = 3

Origin = tuple[str, str, int]


def parse(address: str | httpx.URL) -> httpx.URL:
    """Without any user name, password or fragment."""
    try:
        url = httpx.URL(address)
        if url.scheme in _USUAL_PORTS and url.host:
            return url.copy_with(userinfo=b"", fragment=None)
    except (httpx.InvalidURL, ValueError):
        pass
    raise InvalidError("That is not a web address.", "Give one that starts with https:// or http://.")


def origin(url: httpx.URL) -> Origin:
    return url.scheme, url.host, url.port or _USUAL_PORTS[url.scheme]


def public_address(url: httpx.URL) -> str:
    """The address to connect to. Asking the name again at that point could give another."""
    try:
        found = _look_up(url)
    except (OSError, UnicodeError) as error:
        raise UnavailableError(f"Cannot find {url.host}.", "Check the connection.") from error
    if not all(map(is_public, found)):
        raise _private(url)
    return min(found, key=lambda address: ":" in address)


def check_for_proxy(url: httpx.URL) -> None:
    """Refuse what is known here to be private. Often only the proxy can look up an outside name."""
    if not address_of(url.host) and is_inner_name(url.host):
        raise _private(url)
    try:
        found = within(_LOOK_UP_SECONDS, lambda: _look_up(url))
    except (OSError, UnicodeError):  # a time-out too
        # No name ends in a number, so this is an address in a spelling that the proxy might understand.
        if url.host.rstrip(".").rpartition(".")[2][:1].isdigit():
            raise _private(url) from None
        return
    if not all(map(is_public, found)):
        raise _private(url)


def _look_up(url: httpx.URL) -> list[str]:
    answers = socket.getaddrinfo(url.raw_host.decode(), origin(url)[2], type=socket.SOCK_STREAM)
    return [str(answer[4][0]) for answer in answers]


def _private(url: httpx.URL) -> ForbiddenError:
    return ForbiddenError(
        f"{url.host} is on this machine or a private network, so it was not fetched.",
        "A service there can be named under [explore.endpoints].",
    )


def is_public(text: str) -> bool:
    address = ipaddress.ip_address(text.partition("%")[0])
    if isinstance(address, ipaddress.IPv6Address):
        wrapped = ipaddress.IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or wrapped or address
    return address.is_global and not address.is_multicast
