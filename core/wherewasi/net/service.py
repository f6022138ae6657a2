"""Calling outside services over HTTP. Importing this loads no HTTP library."""

import ipaddress
from urllib.parse import urlsplit

from wherewasi.model.errors import InvalidError
from wherewasi.model.values import Unprintable


class Service(Unprintable, frozen=True):
    url: str
    section: str
    """Where config.toml names it, for remedies."""
    key_name: str
    key: str | None = None

    @property
    def host(self) -> str:
        try:
            parts = urlsplit(self.url)
            if parts.hostname and parts.port != 0:
                return parts.hostname
        except ValueError:
            pass
        raise self.bad_address()

    @property
    def label(self) -> str:
        """The host and port, without any password that the address holds."""
        return self.url.partition("://")[2].rpartition("@")[2].partition("/")[0]

    @property
    def is_loopback(self) -> bool:
        try:
            address = ipaddress.ip_address(self.host)
        except ValueError:
            return f".{self.host}".rstrip(".").endswith(".localhost")
        return address.is_loopback or address.is_unspecified

    def bad_address(self) -> InvalidError:
        return InvalidError(
            f"`{self.section}.url` is not a usable web address.", "Correct it in config.toml."
        )
