"""Attaching a ticket, with Jira on loopback."""

import base64

import pytest

from tests.support.journals import NO_MODEL
from tests.support.model_servers import Reply
from tests.support.sites import Site
from tests.support.tickets import KEY, Worker
from wherewasi.config.settings import JiraSettings
from wherewasi.model.errors import ForbiddenError
from wherewasi.teams import jira
from wherewasi.tickets.write import attach

PATH, SECRET = f"/jira/rest/api/2/issue/{KEY}", "jira-key-5120"
ISSUE = {"key": KEY, "fields": {"summary": "Retry\x1b[2J charges", "status": {"name": "In Progress"}}}


@pytest.fixture
def ana(crew, site, monkeypatch):
    monkeypatch.delenv("JIRA_API_TOKEN", raising=False)
    crew.ana.engine.credentials.set("jira", SECRET)
    site.routes[PATH] = ISSUE
    configure(crew.ana.engine, site)
    return Worker(crew.ana)


def configure(engine, site, email=""):
    settings = f'[jira]\nurl = "{site.url}/jira/"\nemail = "{email}"\n'
    engine.home.config_file.write_text(f'credentials = "file"\n{NO_MODEL}{settings}')
    assert not engine.reload_settings().problems


def test_jira_gives_what_is_left_out_and_its_key_goes_nowhere_else(ana, crew, site, monkeypatch):
    link = f"{site.url}/jira/browse/{KEY}"
    wanted = {"jira_key": KEY, "title": "Retry charges", "status": "In Progress", "jira_url": link}
    assert ana.do(attach)["initiative"] == wanted
    assert site.calls[0].query == {"fields": "summary,status"}
    assert site.calls[0].headers["authorization"] == f"Bearer {SECRET}"
    configure(ana.engine, site, "ana@example.com")
    monkeypatch.setenv("JIRA_API_TOKEN", "from-variable")
    site.routes[PATH] = ISSUE | {"key": "BILL-7"}
    done = ana.do(attach, "Mine", url=f"{site.url}/elsewhere")
    assert (done["initiative"]["title"], done["notices"]) == ("Mine", [f"Jira has moved {KEY} to BILL-7."])
    pair = base64.b64encode(b"ana@example.com:from-variable").decode()
    assert site.calls[1].headers["authorization"] == f"Basic {pair}"
    ana.do(attach, "Mine", "done")
    assert [each.path for each in site.calls] == [PATH, PATH]
    at_hub = b"".join(each.read_bytes() for each in crew.hub.folder.glob("hub.db*"))
    assert (b"Retry charges" in at_hub, SECRET.encode() in at_hub) == (True, False)


def test_whatever_jira_answers_the_ticket_keeps_what_it_had(ana, site):
    ana.do(attach)
    with Site() as elsewhere:
        answers = [
            ("redirects", Reply(302, {}, {"Location": elsewhere.url + PATH})),
            ("another key", Reply(401, {"errorMessages": [SECRET]})),
            (f"has no {KEY}", Reply(404, {})),
            ("HTTP 429", Reply(429, {})),
            ("not a Jira issue", b"<html>Log in</html>"),
            ("not a Jira issue", ISSUE | {"fields": {"summary": None, "status": {"name": 1}}}),
            ("Cannot reach", Reply(0, {})),
        ]
        for words, site.routes[PATH] in answers:
            done = ana.do(attach)
            assert words in done["notices"][0]
            assert (done["initiative"]["title"], SECRET in str(done)) == ("Retry charges", False)
        assert elsewhere.calls == []


def test_the_key_is_not_sent_in_the_clear_beyond_loopback(ana, site, monkeypatch):
    monkeypatch.setattr(jira, "is_loopback", lambda _: False)
    with pytest.raises(ForbiddenError, match="plain HTTP"):
        jira.read_issue(JiraSettings(site.url), ana.engine.credentials, KEY)
    assert site.calls == []
