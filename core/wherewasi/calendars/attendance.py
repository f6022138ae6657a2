"""Which events take the user away from their work, as Outlook, Google and Apple each say it."""

import re
from collections.abc import Collection

from wherewasi.calendars.split_events import Properties, value, value_of

_EMAIL = re.compile(r"[\w.+'-]{1,64}@[\w.-]+")
_DECLINED = re.compile(r';PARTSTAT="?DECLINED', re.IGNORECASE)
_EMAIL_PARAMETER = re.compile(r';EMAIL="?([^";:]+)', re.IGNORECASE)
# A calendar that Outlook publishes lists no attendees, and says this only in the title.
_CALLED_OFF = re.compile(r"(?:cancell?ed(?: event)?|declined):", re.IGNORECASE)
_ALL_DAY_FLAGS = ("X-MICROSOFT-CDO-ALLDAYEVENT", "X-MICROSOFT-MSNCALENDAR-ALLDAYEVENT")


def owners(calendar: Properties) -> set[str]:
    """Google names a person's calendar after their address, and Outlook's export gives its owner."""
    names = (value(calendar, name).lower().removeprefix("mailto:") for name in ("X-WR-CALNAME", "X-OWNER"))
    return {each for each in names if _EMAIL.fullmatch(each)}


def is_attended(event: Properties, emails: Collection[str]) -> bool:
    is_off = value(event, "STATUS").upper() == "CANCELLED" or _CALLED_OFF.match(value(event, "SUMMARY"))
    return not (is_off or _is_all_day(event) or _is_declined(event, emails))


def _is_all_day(event: Properties) -> bool:
    """Some are written as times, from one midnight to another."""
    (first_day, _, begins), (last_day, _, ends) = (
        value(event, name).upper().partition("T") for name in ("DTSTART", "DTEND")
    )
    is_flagged = any(value(event, name).upper() == "TRUE" for name in _ALL_DAY_FLAGS)
    return is_flagged or (begins == ends and first_day != last_day)


def _is_declined(event: Properties, emails: Collection[str]) -> bool:
    """Invited under two addresses, the user has declined only if both have."""
    answers = [bool(_DECLINED.search(line)) for line in event.get("ATTENDEE", ()) if _is_user(line, emails)]
    return bool(answers) and all(answers)


def _is_user(attendee: str, emails: Collection[str]) -> bool:
    """iCloud gives an account's path as the value, and the address as a parameter."""
    addresses = (value_of(attendee).lower().removeprefix("mailto:"), *_EMAIL_PARAMETER.findall(attendee))
    return any(address.strip().lower() in emails for address in addresses)
