"""Which proxy a request goes through, by the environment or else by the system's settings."""

import ipaddress
import urllib.request
from contextlib import suppress

import httpx

from wherewasi.model.hosts import address_of, is_loopback


def proxy_for(url: httpx.URL) -> str | None:
    """Return the proxy's address, which may hold a password, or None to connect directly."""
    proxies = urllib.request.getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or is_loopback(url.host) or _is_exempt(url, proxies.get("no", "")):
        return None
    scheme, _, place = proxy.strip().rpartition("://")
    # GNOME writes `socks://`, which httpx does not know.
    return f"{'socks5' if scheme == 'socks' else scheme or 'http'}://{place}"


def _is_exempt(url: httpx.URL, no_proxy: str) -> bool:
    """Say whether the host is listed as one to reach directly. urllib knows names, but not `10.0.0.0/8`."""
    if address := address_of(url.host):
        for each in no_proxy.split(","):
            with suppress(ValueError):
                if address in ipaddress.ip_network(each.strip(), strict=False):
                    return True
    return bool(urllib.request.proxy_bypass(url.netloc.decode()))
