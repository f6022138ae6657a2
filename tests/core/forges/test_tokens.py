"""Which API and which token a host gets. Only the last test makes a request."""

import pytest

from tests.support.forges import Hosted, fake_gh
from wherewasi.explore import prepare
from wherewasi.forges.hosts import forge_for
from wherewasi.forges.tokens import endpoint_for
from wherewasi.model.errors import InvalidError

SERVER = {"github": "https://hub.example"}
OWN_LAB = {"gitlab": "https://lab.example"}
TENANT = "acme.ghe.com"
# Like the real one, it answers with a variable if it can.
GH = 'echo "${GH_TOKEN:-${GITHUB_TOKEN:-${GH_ENTERPRISE_TOKEN:-${GITHUB_ENTERPRISE_TOKEN:-$1-$2-$4}}}}"'


@pytest.fixture(autouse=True)
def _logged_out(tmp_path, monkeypatch):
    fake_gh(tmp_path, monkeypatch, "exit 1")
    for name in ("GH_HOST", "GITLAB_HOST"):
        monkeypatch.delenv(name, raising=False)


def context_with(team, endpoints):
    return prepare.prepare(team.configure("forge", **endpoints).me.engine, team.mine.path, None, None)


def token(team, host, endpoints):
    context = context_with(team, endpoints)
    secrets = endpoint_for(context.forges, forge_for(context.forges, host)).secrets
    return next((each.removeprefix("Bearer ") for each in secrets.values()), None)


@pytest.mark.parametrize(
    ("host", "endpoints", "url"),
    [
        ("github.com", SERVER, "https://api.github.com"),
        ("ssh.github.com", {}, "https://api.github.com"),
        ("github.com-work", {"github": "https://github.com"}, "https://api.github.com"),
        ("github.com", {"github": "https://127.0.0.1.example"}, "https://api.github.com"),
        ("github.com.example", {}, None),
        (TENANT, {}, f"https://api.{TENANT}"),
        (TENANT, {"github": f"https://{TENANT}"}, f"https://api.{TENANT}"),
        ("hub.example", SERVER, "https://hub.example/api/v3"),
        ("hub.example", {"github": "https://hub.example:8443/api/v3/"}, "https://hub.example:8443/api/v3"),
        ("hub.example", {"github": "https://api.hub.example"}, "https://api.hub.example"),
        ("other.example", SERVER, None),
        ("gitlab.com", OWN_LAB, "https://gitlab.com/api/v4"),
        ("lab.example", OWN_LAB, "https://lab.example/api/v4"),
        ("lab.example", {"gitlab": "https://lab.example/api/v4"}, "https://lab.example/api/v4"),
    ],
)
def test_each_host_has_its_api(team, host, endpoints, url):
    forge = forge_for(context_with(team, endpoints).forges, host)
    assert (forge and forge.url) == url


@pytest.mark.parametrize(
    ("host", "endpoints", "variables", "used"),
    [
        ("github.com", {}, "GITHUB_TOKEN GH_TOKEN", "GH_TOKEN"),
        ("github.com", SERVER, "GITHUB_TOKEN GH_HOST=hub.example", "GITHUB_TOKEN"),
        ("github.com", SERVER, "GH_ENTERPRISE_TOKEN GITLAB_TOKEN", None),
        ("github.com", {}, f"GH_TOKEN GH_HOST={TENANT}", None),
        (TENANT, {}, f"GH_TOKEN GH_HOST={TENANT}", "GH_TOKEN"),
        (TENANT, {}, "GH_TOKEN GH_ENTERPRISE_TOKEN", None),
        ("hub.example", SERVER, "GH_TOKEN GITHUB_TOKEN", None),
        ("hub.example", SERVER, "GITHUB_ENTERPRISE_TOKEN GH_ENTERPRISE_TOKEN", "GH_ENTERPRISE_TOKEN"),
        ("hub.example", SERVER, "GITHUB_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"),
        ("hub.example", SERVER, "GH_ENTERPRISE_TOKEN GH_HOST=other.example", None),
        ("gitlab.com", {}, "GITLAB_TOKEN", "GITLAB_TOKEN"),
        ("gitlab.com", {}, "GITLAB_TOKEN GITLAB_HOST=https://lab.example", None),
        ("gitlab.com", OWN_LAB, "GITLAB_TOKEN", None),
        ("lab.example", OWN_LAB, "GITLAB_TOKEN", "GITLAB_TOKEN"),
        ("lab.example", OWN_LAB, "GITLAB_TOKEN GITLAB_HOST=gitlab.com", None),
    ],
)
def test_a_variable_goes_only_to_its_own_host(team, monkeypatch, host, endpoints, variables, used):
    for name, _, value in (each.partition("=") for each in variables.split()):
        monkeypatch.setenv(name, value or name)
    assert token(team, host, endpoints) == used


def test_a_stored_key_goes_only_to_its_own_host(team):
    for name in ("github", "github-enterprise", "gitlab"):
        team.me.engine.credentials.set(name, name)
    hosts = ("github.com", "hub.example", TENANT, "gitlab.com", "lab.example")
    tokens = [token(team, host, SERVER | OWN_LAB) for host in hosts]
    assert tokens == ["github", "github-enterprise", None, None, "gitlab"]


@pytest.mark.parametrize(
    ("host", "anothers"),
    [("github.com", "GH_ENTERPRISE_TOKEN"), (TENANT, "GH_TOKEN"), ("hub.example", "GITHUB_TOKEN")],
)
def test_gh_is_asked_for_the_host_and_sees_no_other_hosts_token(team, tmp_path, monkeypatch, host, anothers):
    fake_gh(tmp_path, monkeypatch, GH)
    monkeypatch.setenv(anothers, "anothers")
    assert token(team, host, SERVER) == f"auth-token-{host}"


def test_ghs_token_is_not_for_a_stand_in(team, site, tmp_path, monkeypatch):
    fake_gh(tmp_path, monkeypatch, GH)
    assert token(team, "github.com", {"github": site.url}) is None


@pytest.mark.parametrize("script", ["echo t0ken; exit 1", "echo 'Please log in'", "true"])
def test_what_gh_prints_is_not_always_a_token(team, tmp_path, monkeypatch, script):
    fake_gh(tmp_path, monkeypatch, script)
    assert token(team, "github.com", {}) is None


def test_a_damaged_variable_is_named_and_not_shown(team, monkeypatch):
    monkeypatch.setenv("GH_TOKEN", "two words")
    with pytest.raises(InvalidError, match="The token in GH_TOKEN has a space"):
        token(team, "github.com", {})


def test_an_enterprise_server_is_called_at_its_api_with_its_own_token(team, site, tmp_path, monkeypatch):
    fake_gh(tmp_path, monkeypatch, GH)
    monkeypatch.setenv("GH_TOKEN", "anothers")
    site.routes["/api/v3/repos/acme/shop/pulls"] = []
    assert Hosted.at(team, site, f"{site.url}/acme/shop.git").found() == []
    [call] = site.calls
    assert call.headers["authorization"] == "Bearer auth-token-127.0.0.1"
