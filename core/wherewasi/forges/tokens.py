"""Finding the token that belongs to a forge. Each token has one host, and goes to no other."""

import os
import re
import subprocess
from contextlib import suppress

from wherewasi.config.credentials.lookup import variable_in_use
from wherewasi.forges.context import ForgeContext
from wherewasi.forges.hosts import GITHUB, GITLAB, PUBLIC_HOSTS, Forge, host_of, is_tenant, serves
from wherewasi.model.errors import InvalidError
from wherewasi.model.values import Unprintable
from wherewasi.net.fetcher import Endpoint
from wherewasi.system.children import UNSEEN
from wherewasi.system.programs import which

_ENTERPRISE_KEY = "github-enterprise"
_CLOUD_VARIABLES = ("GH_TOKEN", "GITHUB_TOKEN")
_SERVER_VARIABLES = ("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN")
_GITHUB_HEADERS = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"}
_FITS_A_HEADER = re.compile(r"[!-~]+")
_GH_SECONDS = 5


class Token(Unprintable, frozen=True):
    value: str
    origin: str
    """Where it came from, to follow "the token"."""


def endpoint_for(context: ForgeContext, forge: Forge) -> Endpoint:
    """May ask the keyring or `gh`, so it is not for a plan."""
    return endpoint_with(forge, token_for(context, forge))


def endpoint_with(forge: Forge, token: Token | None) -> Endpoint:
    # GitLab takes OAuth tokens only in this header, and its other kinds too.
    secrets = {"Authorization": f"Bearer {token.value}"} if token else {}
    return Endpoint(forge.kind, forge.url, _GITHUB_HEADERS if forge.kind == GITHUB else {}, secrets)


def token_for(context: ForgeContext, forge: Forge) -> Token | None:
    return _from_environment(context, forge) or _stored(context, forge) or _from_gh(forge)


def remedy(context: ForgeContext, forge: Forge) -> str:
    """Only the ways to give a token that would reach this forge."""
    key, variables = _key_name(context, forge), _variables(context, forge)
    ways = [
        *([f"run `wherewasi keys set {key}`"] if key else []),
        *([f"run `gh auth login --hostname {forge.host}`"] if forge.kind == GITHUB else []),
        *(f"set {name}" for name in variables[:1]),
    ]
    return f"To give a token, {', or '.join(ways) or f'set GITLAB_TOKEN, and GITLAB_HOST to {forge.host}'}."


def _variables(context: ForgeContext, forge: Forge) -> tuple[str, ...]:
    """GH_HOST and GITLAB_HOST say whose the variables are, as they do for `gh` and `glab`."""
    if forge.kind == GITLAB:
        named = host_of(os.getenv("GITLAB_HOST", "").strip())
        is_its = named == forge.host if named else _key_name(context, forge)
        return ("GITLAB_TOKEN",) if is_its else ()
    named = host_of(os.getenv("GH_HOST", "").strip())
    if forge.is_public or is_tenant(forge.host):
        owner = named if is_tenant(named) else PUBLIC_HOSTS[GITHUB]
        return _CLOUD_VARIABLES if forge.host == owner else ()
    names_another = named not in ("", PUBLIC_HOSTS[GITHUB], forge.host) and not is_tenant(named)
    return () if names_another else _SERVER_VARIABLES


def _key_name(context: ForgeContext, forge: Forge) -> str | None:
    """GitLab has one key, which is the configured server's if there is one."""
    configured = context.settings.endpoints.get(forge.kind, "")
    if forge.kind == GITLAB:
        return GITLAB if not configured or host_of(configured) == host_of(forge.url) else None
    if forge.is_public:
        return GITHUB
    return _ENTERPRISE_KEY if serves(configured, forge.host) else None


def _from_environment(context: ForgeContext, forge: Forge) -> Token | None:
    for name in _variables(context, forge):
        if value := os.getenv(name, "").strip():
            if not _FITS_A_HEADER.fullmatch(value):
                raise InvalidError(
                    f"The token in {name} has a space, a line break or a character that is not ASCII in it.",
                    "Copy the token again, with nothing around it.",
                )
            return Token(value, f"in {name}")
    return None


def _stored(context: ForgeContext, forge: Forge) -> Token | None:
    name = _key_name(context, forge)
    # The credentials would answer with such a variable, which was just found to be another host's.
    if not name or (name == forge.kind and variable_in_use(name)):
        return None
    value = context.credentials.get(name)
    return Token(value, f"stored as {name}") if value else None


def _from_gh(forge: Forge) -> Token | None:
    """Only for the API of the very host that `gh` has it for."""
    if forge.kind != GITHUB or not serves(forge.url, forge.host) or not (program := which("gh")):
        return None
    # `gh` would answer with these for any host of their sort.
    hidden = (*_CLOUD_VARIABLES, *_SERVER_VARIABLES)
    with suppress(OSError, subprocess.SubprocessError):
        done = subprocess.run(
            [program, "auth", "token", "--hostname", forge.host],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_GH_SECONDS,
            env={name: value for name, value in os.environ.items() if name not in hidden},
            check=True,
            **UNSEEN,
        )
        if _FITS_A_HEADER.fullmatch(value := done.stdout.decode("ascii", "replace").strip()):
            return Token(value, "from `gh`")
    return None
