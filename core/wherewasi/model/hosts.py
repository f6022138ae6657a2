"""Telling hosts apart by their spelling alone, since a name's lookup is in others' hands."""

from ipaddress import IPv4Address, IPv6Address, ip_address

EVERY_NETWORK = "0.0.0.0"
_INNER_ENDINGS = (
    *(".local", ".localhost", ".localdomain", ".internal", ".intranet"),
    *(".corp", ".lan", ".home", ".home.arpa", ".private"),
)


def address_of(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(host.strip("[]"))
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = address_of(host)
    return address.is_loopback if address else host.lower() == "localhost"


def is_inner_name(host: str) -> bool:
    """Say whether it is spelled as only the names inside a network are."""
    name = host.lower().rstrip(".")
    return "." not in name or name.endswith(_INNER_ENDINGS)


def in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host
