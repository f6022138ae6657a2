import pytest

from tests.support.model_servers import Reply
from tests.support.sites import Site
from wherewasi.calendars.download import fetch
from wherewasi.calendars.sources import Source
from wherewasi.model.errors import UnavailableError


@pytest.mark.parametrize("reply", [Reply(500), Reply(302, b"", {"Location": "/owa/auth/errorfe.aspx"})])
def test_microsofts_refusal_of_programs_is_named_with_a_way_round(reply):
    with Site(otherwise=reply) as site, pytest.raises(UnavailableError, match="not browsers") as raised:
        fetch(Source("work", "key", url=f"{site.url}/owa/calendar/secret/calendar.ics"))
    assert ("save the .ics file" in raised.value.hint, "secret" in raised.value.message) == (True, False)
