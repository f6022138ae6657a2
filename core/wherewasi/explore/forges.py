"""Which API serves a repository's host, and which token belongs to that API."""

import os
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from wherewasi.explore.fetcher import Endpoint
from wherewasi.explore.quest import Quest

GITHUB = "github"
GITLAB = "gitlab"
_PUBLIC = {
    GITHUB: ("github.com", "https://api.github.com"),
    GITLAB: ("gitlab.com", "https://gitlab.com/api/v4"),
}
_GITHUB_HEADERS = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"}
_GH_SECONDS = 5


@dataclass(frozen=True)
class Forge:
    kind: str
    host: str
    """Of its repositories, not of its API."""
    url: str
    has_key: bool
    """Whether the key named after its kind is meant for it."""


def forge_for(quest: Quest, host: str) -> Forge | None:
    """A configured endpoint serves its own host and takes the key. On loopback it is the public one too."""
    for kind, (public_host, public_url) in _PUBLIC.items():
        configured = quest.settings.endpoints.get(kind, "")
        own_host = (urlsplit(configured).hostname or "").removeprefix("api.")
        stands_in = own_host in ("localhost", "::1") or own_host.startswith("127.")
        if configured and (host == own_host or (stands_in and host == public_host)):
            return Forge(kind, host, _with_api_path(kind, configured), has_key=True)
        if host == public_host:
            return Forge(kind, host, public_url, has_key=not configured)
    return None


def endpoint_for(quest: Quest, forge: Forge) -> Endpoint:
    """May ask the keyring or `gh`, so it is not for a plan."""
    token = quest.credentials.get(forge.kind) if forge.has_key else None
    if forge.kind == GITLAB:
        return Endpoint(GITLAB, forge.url, secrets={"PRIVATE-TOKEN": token} if token else {})
    token = token or _from_gh(forge)
    return Endpoint(GITHUB, forge.url, _GITHUB_HEADERS, {"Authorization": f"Bearer {token}"} if token else {})


def _with_api_path(kind: str, url: str) -> str:
    return f"{url}/api/v4" if kind == GITLAB and not url.endswith("/api/v4") else url


def _from_gh(forge: Forge) -> str | None:
    """Only for the API of the very host that `gh` has it for."""
    if (urlsplit(forge.url).hostname or "").removeprefix("api.") != forge.host:
        return None
    # `gh` would otherwise answer with these, which may be another host's.
    environment = {
        name: value for name, value in os.environ.items() if name not in ("GH_TOKEN", "GITHUB_TOKEN")
    }
    with suppress(OSError, subprocess.SubprocessError):
        command = ["gh", "auth", "token", "--hostname", forge.host]
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_GH_SECONDS,
            env=environment,
            check=True,
        )
        return done.stdout.decode("ascii", "ignore").strip() or None
    return None
