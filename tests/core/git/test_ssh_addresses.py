"""A remote has one address, by whichever alias or port SSH reaches it. Nothing here connects to a host."""

from pathlib import Path

import pytest

from wherewasi.git.repository import normalise_url

WORK = "Host work\n  HostName github.com\n"


def host_of(alias):
    return normalise_url(f"git@{alias}:acme/shop.git", Path("/")).removesuffix("/acme/shop")


@pytest.mark.parametrize(
    ("over_ssh", "over_https"),
    [
        ("ssh://git@ssh.github.com:443/acme/shop.git", "https://github.com/acme/shop"),
        ("git+ssh://git@altssh.gitlab.com:443/acme/shop", "https://gitlab.com/acme/shop"),
        ("ssh://git@altssh.bitbucket.org:443/acme/shop", "https://ada@bitbucket.org/acme/shop.git"),
        ("git@ssh.git.acme.example:acme/shop", "https://git.acme.example/acme/shop"),
        ("git@ssh.dev.azure.com:v3/acme/Web/shop", "https://acme@dev.azure.com/acme/Web/_git/shop"),
    ],
)
def test_a_host_for_ssh_alone_is_the_forge_itself(ssh, over_ssh, over_https):
    assert normalise_url(over_ssh, Path("/")) == normalise_url(over_https, Path("/"))
    assert ssh.calls == []


@pytest.mark.parametrize(
    ("alias", "settings", "host"),
    [
        ("github.com-office", "HostName github.com", "github.com"),
        ("GH.Work", 'hostname="ssh.github.com" # at the office\nPort 443', "github.com"),
        ("gitea", "HostName git.acme.example\nPort 2222\nUseKeychain yes", "git.acme.example"),
        ("git", "HostName %h.acme.example\nProxyJump bastion", "git.acme.example"),
        ("git.acme.example-2", "HostName git.acme.example", "git.acme.example"),
        ("work.git.acme.example", "HostName git.acme.example", "git.acme.example"),
        ("github.com", "HostName proxy.acme.example", "github.com"),
        ("git.acme.example", "HostName bastion.acme.example", "git.acme.example"),
        ("git.acme.example", "HostName acme.example", "git.acme.example"),
        ("git.acme.example", "HostName 192.0.2.7", "git.acme.example"),
        ("tunnel", "HostName localhost\nPort 2222", "tunnel"),
        ("tunnel", "HostName git.localhost", "tunnel"),
        ("box", "HostName 192.0.2.7", "box"),
        ("box", "HostName 2001:db8::7", "box"),
        ("broken", "HostName github.com\nPort none", "broken"),
    ],
)
def test_an_alias_is_followed_unless_it_may_be_a_tunnel(ssh, alias, settings, host):
    ssh.configure(f"Host other {alias}\n{settings}\n")
    assert host_of(alias) == host


def test_two_servers_behind_one_gateway_stay_apart(ssh):
    ssh.configure("".join(f"Host box{it}\nHostName gate.acme.example\nPort 220{it}\n" for it in "12"))
    assert (host_of("box1"), host_of("box2")) == ("box1", "box2")


def test_includes_patterns_and_order_are_as_in_ssh(ssh):
    ssh.configure(
        "Include parts/*.conf ~/.ssh/config\nHost never\n  Include hidden\n"
        "Host gl-* !gl-own\n  Include ~/.ssh/inner\n  HostName gitlab.com\n"
        "Match originalhost berg\n  HostName codeberg.org\nHost work\n  HostName gitlab.com\n"
    )
    ssh.configure(WORK, "parts/work.conf")
    ssh.configure("Host *\n  HostName bitbucket.org\n", "hidden")
    ssh.configure("Host unrelated\n  Port 23\n", "inner")
    found = [host_of(each) for each in ("work", "gl-acme", "gl-own", "berg")]
    assert found == ["github.com", "gitlab.com", "gl-own", "codeberg.org"]


def test_ssh_is_given_nothing_to_run_or_look_up(ssh, tmp_path, monkeypatch):
    ssh.configure(
        f'Match exec "touch {tmp_path}/ran"\n  HostName gitlab.com\n'
        f"Match all\n  CanonicalizeHostname always\n  ProxyCommand touch {tmp_path}/ran\n{WORK}"
    )
    assert (host_of("work"), (tmp_path / "ran").exists()) == ("github.com", False)
    given = []
    monkeypatch.setattr("wherewasi.git.ssh_config._ask_ssh", lambda *it: given.append(it) or ("a", "22"))
    host_of("work")
    assert given == [("host work\nhostname github.com\n", "work")]


def test_ssh_is_started_only_for_an_alias_and_once_for_each_config(ssh):
    assert host_of("work") == "work"
    ssh.configure(f"{WORK}Match host a,b\n  HostName c\nHost github.com\n  HostName d\nHost *\n  Port 22\n")
    assert [host_of(each) for each in ("github.com", "git.acme.example")] == [
        "github.com",
        "git.acme.example",
    ]
    assert normalise_url("https://work/acme/shop", Path("/")) == "work/acme/shop"
    assert ssh.calls == []
    assert (host_of("work"), host_of("work"), len(ssh.calls)) == ("github.com", "github.com", 1)
    ssh.configure(WORK.replace("github", "gitlab"))
    assert host_of("work") == "gitlab.com"


@pytest.mark.parametrize("name", ["-v", "-Fother", "two words"])
def test_what_is_no_host_name_never_reaches_ssh(ssh, name):
    ssh.configure("Host *\n  HostName github.com\n")
    assert (host_of(name), ssh.calls) == (name.lower(), [])


def test_without_ssh_an_alias_stays_as_it_is(ssh, monkeypatch, tmp_path):
    ssh.configure(WORK)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert host_of("work") == "work"
