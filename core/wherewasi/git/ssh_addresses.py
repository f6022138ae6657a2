"""The address that a repository has over HTTPS, given the one by which SSH reaches it."""

import re

_PUBLIC_FORGES = frozenset(
    {"github.com", "gitlab.com", "bitbucket.org", "codeberg.org", "dev.azure.com", "git.sr.ht", "gitee.com"}
)
# A forge's host for SSH alone, as on port 443.
_SSH_HOST = re.compile(r"(?:alt)?ssh\.([^.]+\..+)")
_DOMAIN_NAME = re.compile(r"(?:[a-z0-9-]++\.)++(?!localhost$|localdomain$)[a-z]++")
_AZURE_PATH = re.compile(r"v3/([^/]+/[^/]+)/([^/]+)")


def usual_address(address: str) -> str:
    """Return a lower-case `host/path` with the host's own name in place of an alias or a host for SSH."""
    host, slash, path = address.partition("/")
    host = _real_host(host)
    if host == "dev.azure.com" and (found := _AZURE_PATH.fullmatch(path)):
        path = f"{found[1]}/_git/{found[2]}"
    return host + slash + path


def _real_host(written: str) -> str:
    """Follow an alias, unless it may lead to a tunnel or a proxy, whose name says nothing of the server."""
    host = _without_ssh_label(written)
    if not host or host in _PUBLIC_FORGES:
        return host
    from wherewasi.git.ssh_config import resolve_alias

    if not (destination := resolve_alias(written)):
        return host
    target = _without_ssh_label(destination.host)
    if target in _PUBLIC_FORGES:
        return target
    if destination.is_gateway or not _DOMAIN_NAME.fullmatch(target):
        return host
    return host if _DOMAIN_NAME.fullmatch(host) and not _is_named_after(host, target) else target


def _is_named_after(alias: str, host: str) -> bool:
    """Say whether it is like `git.acme.example.work`, `work.git.acme.example` or `work-git.acme.example`."""
    # `git.acme.example` is no alias of `acme.example`, which may be the way in to several servers.
    return alias.startswith(f"{host}.") or (host.count(".") > 1 and alias.endswith((f".{host}", f"-{host}")))


def _without_ssh_label(host: str) -> str:
    found = _SSH_HOST.fullmatch(host)
    return found[1] if found else host
