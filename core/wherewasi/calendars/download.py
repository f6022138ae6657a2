"""A calendar's bytes. No failure quotes the library's own words, which may hold the address."""

import ssl
from pathlib import Path

from wherewasi.calendars.sources import Source
from wherewasi.model import limits
from wherewasi.model.errors import (
    ForbiddenError,
    InvalidError,
    NotFoundError,
    UnavailableError,
    WherewasiError,
)
from wherewasi.model.text import size

_COPY_AGAIN = "Copy its secret or published ICS address into `calendar.sources` again."
_MICROSOFT_CALENDARS = "/owa/calendar/"


def fetch(source: Source) -> bytes:
    content = _read_file(source.label, source.path) if source.path else _download(source.label, source.url)
    if len(content) > limits.CALENDAR_BYTES:
        raise _too_large(source.label)
    return content


def _too_large(label: str) -> InvalidError:
    return InvalidError(
        f"The calendar {label} is over {size(limits.CALENDAR_BYTES)}.",
        "Export or publish a shorter span of it.",
    )


def _read_file(label: str, path: Path) -> bytes:
    try:
        if path.is_file():  # opening a pipe would wait for ever
            with path.open("rb") as file:
                return file.read(limits.CALENDAR_BYTES + 1)
        if path.exists():
            raise InvalidError(
                f"The calendar {label} is not a file.", "Name an .ics file in `calendar.sources`."
            )
    except OSError as error:
        raise UnavailableError(
            f"Cannot read the calendar {label}: {error.strerror}.", "Check the file and its permissions."
        ) from None
    raise NotFoundError(
        f"There is no calendar file {label}.",
        "Correct `calendar.sources`: a path starts from config.toml's folder, and an address with https://.",
    )


def _download(label: str, url: str) -> bytes:
    import httpx

    if not url.startswith(("http://", "https://")):
        raise InvalidError(f"The address of the calendar {label} is not http, https or webcal.", _COPY_AGAIN)
    try:
        return _follow(label, url)
    except httpx.TimeoutException:
        raise UnavailableError(
            f"The calendar {label} did not answer in time.", "Check the connection."
        ) from None
    except (httpx.InvalidURL, httpx.UnsupportedProtocol, UnicodeError):
        raise InvalidError(f"The address of the calendar {label} is not valid.", _COPY_AGAIN) from None
    except (httpx.HTTPError, OSError, ValueError) as error:
        raise _unreachable(label, error) from None


def _follow(label: str, url: str) -> bytes:

    from wherewasi.net.client import OverLimitError, new_client, read_capped

    with new_client(headers={"Accept": "text/calendar, */*"}, seconds=limits.CALENDAR_SECONDS / 2) as client:
        request = client.build_request("GET", url)
        for _ in range(limits.REDIRECTS + 1):
            response = client.send(request, stream=True)
            if response.next_request is None:
                break
            response.close()
            if request.url.scheme == "https" != response.next_request.url.scheme:
                raise ForbiddenError(
                    f"The calendar {label} redirects to an unencrypted address.", _COPY_AGAIN
                )
            request = response.next_request
        if _MICROSOFT_CALENDARS in url and (response.status_code == 500 or response.is_redirect):
            raise UnavailableError(
                f"Microsoft 365 did not hand over the calendar {label} (HTTP {response.status_code}). "
                "It probably refuses programs that are not browsers.",
                "Open the address in a browser, save the .ics file, and name that in `calendar.sources`.",
            )
        if not response.is_success:
            raise _refusal(label, response.status_code)
        try:
            return read_capped(response, limits.CALENDAR_BYTES)
        except OverLimitError:
            raise _too_large(label) from None


def _refusal(label: str, status: int) -> WherewasiError:
    if status in (401, 403):
        return ForbiddenError(f"The calendar {label} refused the request (HTTP {status}).", _COPY_AGAIN)
    if status in (404, 410):
        return NotFoundError(
            f"The calendar {label} is no longer at its address (HTTP {status}).", _COPY_AGAIN
        )
    if 300 <= status < 400:
        return UnavailableError(f"The calendar {label} keeps redirecting (HTTP {status}).", _COPY_AGAIN)
    return UnavailableError(
        f"The server of the calendar {label} failed (HTTP {status}).", "It is tried again in a few minutes."
    )


def _unreachable(label: str, error: BaseException) -> WherewasiError:
    from wherewasi.net.blocked import causes_of

    *_, cause = causes_of(error)
    if isinstance(cause, ssl.SSLError):
        return UnavailableError(f"Cannot make a secure connection to the calendar {label}.", _COPY_AGAIN)
    why = cause.strerror if isinstance(cause, OSError) and cause.strerror else type(error).__name__
    return UnavailableError(
        f"Cannot reach the calendar {label} ({why}).",
        "Check the connection, any proxy, and `calendar.sources`.",
    )
