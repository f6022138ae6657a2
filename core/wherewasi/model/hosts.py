"""Telling hosts apart by their spelling alone, since a name's lookup is in others' hands."""

from ipaddress import IPv4Address, IPv6Address, ip_address

EVERY_NETWORK = "0.0.0.0"


def address_of(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(host.strip("[]"))
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = address_of(host)
    return address.is_loopback if address else host.lower() == "localhost"


def in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host
