"""Asking Jira for a ticket's title and status. Version 2 of its API is on both Cloud and Data Center."""

import base64
import json
from contextlib import suppress
from uuid import UUID

import httpx
from msgspec import Struct

from wherewasi.config.credentials.lookup import Credentials, remedy_for
from wherewasi.config.settings import JiraSettings
from wherewasi.model import limits
from wherewasi.model.errors import ForbiddenError, NotFoundError, UnavailableError, WherewasiError
from wherewasi.model.hosts import is_loopback
from wherewasi.model.text import one_line, shorten
from wherewasi.net import failures
from wherewasi.net.client import OverLimitError, new_client, read_capped
from wherewasi.net.service import Service
from wherewasi.system.deadlines import within

_JIRA = "jira"
_CLOUD_SITES = (".atlassian.net", ".jira.com")
_GATEWAY = "https://api.atlassian.com/ex/jira"
_CHECK_ADDRESS = "Set `jira.url` to the site's own address, such as https://example.atlassian.net."


class Issue(Struct, frozen=True):
    key: str
    """Another than was asked for, if the issue has moved."""
    title: str
    status: str
    url: str


def read_issue(settings: JiraSettings, credentials: Credentials, key: str) -> Issue:
    service = Service(settings.url, _JIRA, _JIRA, credentials.get(_JIRA))
    if service.key and service.url.startswith("http:") and not is_loopback(service.host):
        raise ForbiddenError(f"{service.label} is plain HTTP, so the key was not sent.", _CHECK_ADDRESS)
    try:
        body = within(limits.REQUEST_SECONDS, lambda: _get(service, settings.email.strip(), key))
    except (TimeoutError, httpx.TimeoutException):
        raise UnavailableError(f"{service.label} timed out.", "Try again later.") from None
    except OverLimitError:
        raise _not_jira(service) from None
    except (httpx.InvalidURL, UnicodeError):
        raise service.bad_address() from None
    except (httpx.HTTPError, OSError) as error:
        raise failures.unreachable(service, error) from None
    try:
        issue = json.loads(body)
        said = (issue["key"], issue["fields"]["summary"], issue["fields"]["status"]["name"])
        found, title, status = (shorten(one_line(each), limits.LABEL_CHARS) for each in said)
    except (ValueError, LookupError, TypeError, RecursionError):
        raise _not_jira(service) from None
    return Issue(found, title, status, f"{service.url}/browse/{key}")


def _get(service: Service, email: str, key: str) -> bytes:
    headers = {}
    if service.key:
        pair = base64.b64encode(f"{email}:{service.key}".encode()).decode()
        headers["Authorization"] = f"Basic {pair}" if email else f"Bearer {service.key}"
    path = f"/rest/api/2/issue/{key}?fields=summary,status"
    with new_client(direct=service.is_loopback, headers={"Accept": "application/json"}) as client:
        status, body = _ask(client, service.url + path, headers)
        # A token with scopes is no token to the site itself, and works only at Atlassian's gateway.
        if status in (401, 403, 404) and service.key and (cloud_id := _cloud_id(client, service)):
            status, body = _ask(client, f"{_GATEWAY}/{cloud_id}{path}", headers)
    if not httpx.codes.is_success(status):
        raise _refusal(service, key, status)
    return body


def _ask(client: httpx.Client, url: str, headers: dict[str, str]) -> tuple[int, bytes]:
    with client.stream("GET", url, headers=headers) as response:
        return response.status_code, read_capped(response, limits.PAGE_BYTES) if response.is_success else b""


def _cloud_id(client: httpx.Client, service: Service) -> UUID | None:
    """Return the id of a site in Atlassian's cloud. No other site's key may go to the gateway."""
    if service.host.endswith(_CLOUD_SITES):
        _, body = _ask(client, str(httpx.URL(service.url).join("/_edge/tenant_info")), {})
        with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return UUID(json.loads(body)["cloudId"])
    return None


def _refusal(service: Service, key: str, status: int) -> WherewasiError:
    """Jira's own words are not quoted, as they may repeat the key."""
    who, check_key = service.label, f"{remedy_for(_JIRA)} Jira Cloud also needs `jira.email`."
    if status in (401, 403):
        return ForbiddenError(f"{who} wants {'another' if service.key else 'a'} key.", check_key)
    if status == 404:  # also Jira Cloud's answer to a key that it does not accept
        return NotFoundError(f"{who} has no {key}, or does not show it to you.", f"Check the id. {check_key}")
    if 300 <= status < 400:
        return UnavailableError(f"{who} redirects to another address, which is not followed.", _CHECK_ADDRESS)
    return UnavailableError(f"{who} failed (HTTP {status}).", "Try again later.")


def _not_jira(service: Service) -> UnavailableError:
    return UnavailableError(f"The reply from {service.label} is not a Jira issue.", _CHECK_ADDRESS)
