"""Which addresses a link from a note or a page may lead to."""

import ipaddress
import socket

import httpx

from wherewasi.model.errors import ForbiddenError, InvalidError, UnavailableError

_USUAL_PORTS = {"http": 80, "https": 443}
_NAT64 = ipaddress.ip_network("64:ff9b::/96")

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
        answers = socket.getaddrinfo(url.raw_host.decode(), origin(url)[2], type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise UnavailableError(f"Cannot find {url.host}.", "Check the connection.") from error
    found = [str(answer[4][0]) for answer in answers]
    if not all(map(is_public, found)):
        raise ForbiddenError(
            f"{url.host} is on this machine or a private network, so it was not fetched.",
            "A service there can be named under [explore.endpoints].",
        )
    return min(found, key=lambda address: ":" in address)


def is_public(text: str) -> bool:
    address = ipaddress.ip_address(text.partition("%")[0])
    if isinstance(address, ipaddress.IPv6Address):
        wrapped = ipaddress.IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or wrapped or address
    return address.is_global and not address.is_multicast
