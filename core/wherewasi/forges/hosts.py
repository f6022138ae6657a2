"""Which API serves a repository's host."""

import re
from urllib.parse import urlsplit

from msgspec import Struct

from wherewasi.forges.context import ForgeContext
from wherewasi.model.hosts import is_loopback

GITHUB = "github"
GITLAB = "gitlab"
PUBLIC_HOSTS = {GITHUB: "github.com", GITLAB: "gitlab.com"}

_TENANT = re.compile(r"[a-z0-9-]+\.ghe\.com")
# The hosts for SSH over port 443, and the usual way to name a second account in ~/.ssh/config.
_OTHER_SPELLING = re.compile(r"(?:www\.|ssh\.|altssh\.)?(git(?:hub|lab)\.com)(?:[-_][\w-]+)?")


class Forge(Struct, frozen=True):
    kind: str
    host: str
    """Of its repositories, not of its API."""
    url: str

    @property
    def is_public(self) -> bool:
        return self.host == PUBLIC_HOSTS[self.kind]

    @property
    def folder(self) -> str:
        """A GitLab may be installed below its host's root. With a slash at its end, or empty."""
        path = urlsplit(self.url).path.removesuffix("api/v4").lstrip("/").lower()
        return path if self.kind == GITLAB else ""


def forge_for(context: ForgeContext, host: str) -> Forge | None:
    """A configured endpoint serves its own host. On loopback it stands in for the public one too."""
    host = found[1] if (found := _OTHER_SPELLING.fullmatch(host)) else host
    for kind, public_host in PUBLIC_HOSTS.items():
        configured = context.settings.endpoints.get(kind, "")
        if host == public_host:
            stands_in = is_loopback(host_of(configured))
            return Forge(kind, host, _stand_in(kind, configured) if stands_in else _hosted(kind, host))
        if kind == GITHUB and is_tenant(host):
            return Forge(kind, host, _hosted(kind, host))
        if serves(configured, host):
            return Forge(kind, host, _self_hosted(kind, configured, host))
    return None


def is_tenant(host: str) -> bool:
    """Of GitHub Enterprise Cloud with data residency."""
    return bool(_TENANT.fullmatch(host))


def serves(address: str, host: str) -> bool:
    return bool(address) and host_of(address) in (host, f"api.{host}")


def host_of(address: str) -> str:
    """With or without a scheme, as GH_HOST and GITLAB_HOST are written."""
    try:
        return urlsplit(address if "//" in address else f"//{address}").hostname or ""
    except ValueError:
        return ""


def _hosted(kind: str, host: str) -> str:
    return f"https://api.{host}" if kind == GITHUB else f"https://{host}/api/v4"


def _stand_in(kind: str, url: str) -> str:
    return url if kind == GITHUB else f"{url.removesuffix('/api/v4')}/api/v4"


def _self_hosted(kind: str, url: str, host: str) -> str:
    is_front_page = kind == GITHUB and host_of(url) == host and not urlsplit(url).path
    return f"{url}/api/v3" if is_front_page else _stand_in(kind, url)
