import json
import os
import re
import stat
import sys
import tomllib

import pytest

from tests.support.repos import Repo
from wherewasi.mcp.groups import tools_in
from wherewasi.model import jsonc
from wherewasi.setup.agent_clients.catalog import CLIENTS
from wherewasi.setup.agent_clients.config_file import rewrite

FILES = {
    "claude": ".claude.json",
    "cursor": ".cursor/mcp.json",
    "vscode-mcp": ".config/Code/User/mcp.json",
    "codex": ".codex/config.toml",
}
RULE = ".cursor/rules/wherewasi.mdc"
COMMENTED = """// Mine.
{
\t"servers": {
\t\t/* "wherewasi": {}, */
\t\t"docs": {"url": "https://docs.example/mcp"} // café
\t},
\t"inputs": [],
}
"""
CODEX = """model = "mine"  # café

[mcp_servers.docs]
command = "docs"

# About the next table.
[projects."/code/shop"]
trust_level = "trusted"
"""
THEIRS = {
    "claude": json.dumps({"n": 1e21, "mcpServers": {"docs": {"command": "docs"}}, "z": "\ud83d"}, indent=2),
    "cursor": '{"mcpServers":{"docs":{"command":"docs"},},}',
    "vscode-mcp": COMMENTED,
    "codex": CODEX,
}


def write(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text if isinstance(text, bytes) else text.encode())
    return file


def servers_in(file):
    text = file.read_bytes().decode("utf-8-sig")
    settings = tomllib.loads(text) if file.suffix == ".toml" else jsonc.parse(text)
    return next(settings[name] for name in ("mcpServers", "servers", "mcp_servers") if name in settings)


@pytest.mark.parametrize("client", FILES)
def test_a_new_file_is_private_names_this_installation_and_goes_again(cli, user, home, client):
    file = user / FILES[client]
    assert cli.json(user, "setup", client)["files"] == [{"file": str(file), "changed": True}]
    entry = servers_in(file)["wherewasi"]
    assert [entry["command"], *entry["args"]] == [sys.executable, "-P", "-m", "wherewasi", "mcp"]
    assert entry["env"]["WHEREWASI_HOME"] == str(home.data_dir)
    assert entry["env"].get("WHEREWASI_PROJECT") == ("${workspaceFolder}" if client == "cursor" else None)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600

    assert str(file) in cli.text(user, "setup", client, "--remove")
    assert not file.exists()
    assert cli.json(user, "setup", client, "--remove")["files"][0]["changed"] is False


@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
@pytest.mark.parametrize("client", FILES)
def test_the_rest_of_a_file_is_kept_to_the_byte(cli, user, client, mark, newline):
    original = (mark + THEIRS[client].replace("\n", newline)).encode()
    target, file = write(user / "dotfiles" / os.path.split(FILES[client])[1], original), user / FILES[client]
    target.chmod(0o640)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.symlink_to(target)

    cli.json(user, "setup", client)
    added, about = file.read_bytes(), target.stat()
    assert servers_in(file).keys() == {"docs", "wherewasi"}
    assert added.startswith(mark.encode())
    assert added.count(b"\n") == added.count(newline.encode())
    assert (file.is_symlink(), stat.S_IMODE(about.st_mode)) == (True, 0o640)

    assert cli.json(user, "setup", client)["files"][0]["changed"] is False
    assert (target.stat().st_ino, target.stat().st_mtime_ns) == (about.st_ino, about.st_mtime_ns)
    cli.json(user, "setup", client, "--remove")
    assert file.read_bytes() == original


@pytest.mark.parametrize(
    ("client", "text"),
    [
        ("cursor", '{"mcpServers": {"wherewasi": {/* mine */ "command": "old", "env": {"KEY": "k"}}}}'),
        ("codex", "[mcp_servers.wherewasi]\ncommand = 'old' # mine\n[mcp_servers.wherewasi.env]\nKEY = 'k'"),
        ("codex", "mcp_servers = {wherewasi = {command = 'old', env = {KEY = 'k'}}} # mine\n"),
        ("codex", "# mine\n[mcp_servers]\nwherewasi.command = 'old'\nwherewasi.env.KEY = 'k'\n"),
        (
            "codex",
            "[mcp_servers.wherewasi]\ncommand='old'\n# mine\n[a]\n[mcp_servers.wherewasi.env]\nKEY='k'",
        ),
    ],
)
def test_an_entry_is_brought_up_to_date_and_keeps_the_users_additions(cli, user, home, client, text):
    file = write(user / FILES[client], text)
    cli.json(user, "setup", client, "--tools", "default, code")
    assert cli.json(user, "setup", client)["files"][0]["changed"] is False
    entry = servers_in(file)["wherewasi"]
    assert (entry["command"], entry["args"][-3:]) == (sys.executable, ["mcp", "--tools", "default,code"])
    assert (entry["env"]["KEY"], entry["env"]["WHEREWASI_HOME"]) == ("k", str(home.data_dir))
    assert "mine" in file.read_text()
    cli.json(user, "setup", client, "--remove")
    assert not file.exists() or "wherewasi" not in file.read_text()


@pytest.mark.parametrize(
    "text",
    [
        'mcp_servers = {docs = {command = "docs"}}\n',
        'mcp_servers.docs.command = "docs"\n',
        'notes = """\n[mcp_servers.wherewasi]\nx = 1\n"""\n[mcp_servers.docs]\ncommand = "docs"\n',
    ],
)
def test_other_ways_of_writing_toml(cli, user, text):
    file = write(user / FILES["codex"], text)
    cli.json(user, "setup", "codex")
    assert servers_in(file).keys() == {"docs", "wherewasi"}
    cli.json(user, "setup", "codex", "--remove")
    assert tomllib.loads(file.read_text()) == tomllib.loads(text)


def test_a_comment_on_the_table_after_ours_stays(cli, user):
    cli.json(user, "setup", "codex")
    file, later = user / FILES["codex"], "\n# Added later.\n[tui]\ntheme = 'dark'\n"
    file.write_text(file.read_text() + later)
    cli.json(user, "setup", "codex", "--remove")
    assert file.read_text() == later


@pytest.mark.parametrize(
    ("client", "content", "said"),
    [
        ("claude", "// Claude Code calls this corrupt.\n{}", "not valid JSON"),
        ("cursor", '{\n"mcpServers": {"a": {}\n"b": {}}}', "line 3"),
        ("cursor", "[]", "does not hold an object"),
        ("cursor", '{"mcpServers": []}', "`mcpServers`"),
        ("vscode-mcp", "{}".encode("utf-16"), "not UTF-8"),
        ("codex", "model = \n", "not valid TOML"),
        ("codex", "[[mcp_servers]]\n", "`mcp_servers`"),
    ],
)
def test_a_damaged_file_is_named_and_left_alone(cli, user, client, content, said):
    before = write(file := user / FILES[client], content).read_bytes()
    for options in ([], ["--remove"]):
        message = cli.error(user, "setup", client, *options)["message"]
        assert (said in message, str(file) in message) == (True, True), message
    assert file.read_bytes() == before


def test_a_remote_server_of_our_name_is_neither_replaced_nor_removed(cli, user):
    file = write(
        user / FILES["cursor"], text := '{"mcpServers": {"wherewasi": {"url": "https://a.example"}}}'
    )
    assert "another kind of server" in cli.error(user, "setup", "cursor")["message"]
    cli.json(user, "setup", "cursor", "--remove")
    assert file.read_text() == text


def test_bad_requests_change_nothing(cli, user, monkeypatch):
    assert "resume" in cli.error(user, "setup", "claude", "--tools", "resum", status=2)["message"]
    write(user / FILES["codex"], "").chmod(0o444)
    assert "read-only" in cli.error(user, "setup", "codex")["message"]
    (user / FILES["cursor"]).mkdir(parents=True)
    assert "not a plain file" in cli.error(user, "setup", "cursor")["message"]
    monkeypatch.setenv("WHEREWASI_HOME", str(user / "${work}"))
    assert "would expand" in cli.error(user, "setup", "claude")["message"]
    assert not (user / FILES["claude"]).exists()


def test_what_the_client_writes_meanwhile_is_kept(tmp_path):
    file = write(tmp_path / "settings", "first")

    def change(text):
        if text == "first":
            file.write_text("second")
        return f"{text} ours"

    assert rewrite(file, change)
    assert (file.read_text(), list(tmp_path.glob(".settings*"))) == ("second ours", [])


@pytest.mark.parametrize(
    ("system", "folder"),
    [("linux", ".config"), ("darwin", "Library/Application Support"), ("win32", "Roaming")],
)
def test_each_build_of_vs_code_that_has_been_run_is_found(user, monkeypatch, system, folder):
    for name in ("Code - Insiders", "VSCodium"):
        (user / folder / name / "User").mkdir(parents=True)
    monkeypatch.setenv("APPDATA", str(user / "Roaming"))
    with monkeypatch.context() as patched:
        patched.setattr(sys, "platform", system)
        found = CLIENTS["vscode-mcp"].files()
    assert found == [user / folder / name / "User/mcp.json" for name in ("Code - Insiders", "VSCodium")]


def test_the_rule_is_written_only_where_the_command_runs_and_the_user_is_told(cli, user, repo):
    assert "Run this in a repository" in cli.text(user, "setup", "cursor")
    assert cli.json(repo, "setup", "cursor", "--no-rule")["rule"] is None
    assert not (repo.path / ".cursor").exists()

    (repo.path / "src").mkdir(exist_ok=True)
    assert str(repo.path / RULE) in cli.text(repo.path / "src", "setup", "cursor")
    _, header, body = (repo.path / RULE).read_text().split("---\n", 2)
    assert ("alwaysApply: true\n" in header, "update_agent_session" in body) == (True, True)
    assert cli.json(repo, "setup", "cursor")["rule"]["changed"] is False

    assert f"{repo.path / RULE} stays" in cli.text(user, "setup", "cursor", "--remove")
    cli.json(repo, "setup", "cursor", "--remove")
    assert not (repo.path / ".cursor").exists()


def test_the_rule_tells_of_the_team_tools_that_are_on(cli, user, repo):
    def named(*options):
        cli.json(repo, "setup", "cursor", *options)
        return set(re.findall(r"`(team_\w+|brain_checkpoint)`", (repo.path / RULE).read_text()))

    assert named() == {"brain_checkpoint"}
    tickets = {"team_start", "team_touch", "team_recall", "team_remember", "team_correct"}
    assert named("--tools", "default,team") == {"brain_checkpoint", *tickets}
    assert named() == {"brain_checkpoint", *tickets}, "an earlier choice stays"
    assert tickets <= tools_in(["team"]).keys()
    assert named("--tools", "resume,sessions") == set()
    by_variable = {"command": "x", "env": {"WHEREWASI_TOOLS": "sessions team"}}
    write(user / FILES["cursor"], json.dumps({"mcpServers": {"wherewasi": by_variable}}))
    assert named() == tickets


def test_a_rule_that_is_the_users_own_or_outside_the_repository_is_not_touched(cli, user, repo, tmp_path):
    write(repo.path / RULE, "mine")
    for options in ([], ["--remove"]):
        assert cli.json(repo, "setup", "cursor", *options)["rule"]["changed"] is False
    assert (repo.path / RULE).read_text() == "mine"

    (user / "elsewhere").mkdir()
    ((linked := Repo.new(tmp_path / "blog")).path / ".cursor").symlink_to(user / "elsewhere")
    assert "--no-rule" in cli.error(linked, "setup", "cursor")["hint"]
    assert not list((user / "elsewhere").iterdir())


def test_uninstall_finds_every_server_and_rule(cli, user, repo, home, monkeypatch):
    monkeypatch.setattr("wherewasi.setup.editor_plugins.find_command", lambda editor: None)
    monkeypatch.setenv("GSETTINGS_BACKEND", "memory")
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:")
    for client in FILES:
        write(user / FILES[client], THEIRS[client])
        cli.json(repo, "setup", client)
    write(user / ".config/VSCodium/User/mcp.json", "{ damaged, and not ours")

    listed = cli.json(user, "uninstall", "--dry-run")["parts"]
    assert {each["where"] for each in listed} == {
        *(str(user / it) for it in FILES.values()),
        *(str(user / it) for it in (".claude/settings.json", ".codex/hooks.json", ".cursor/hooks.json")),
        str(repo.path / RULE),
    }
    cli.json(user, "uninstall")
    assert {client: (user / FILES[client]).read_text() for client in FILES} == THEIRS
    assert not (repo.path / ".cursor").exists()
    assert not (home.data_dir / "cursor-rules.json").exists()


def test_codex_passes_on_the_proxy_beside_the_users_own_variables(cli, user):
    file = write(user / FILES["codex"], '[mcp_servers.wherewasi]\ncommand = "old"\nenv_vars = ["MINE"]\n')
    cli.json(user, "setup", "codex")
    passed_on = servers_in(file)["wherewasi"]["env_vars"]
    assert {"MINE", "HTTPS_PROXY", "https_proxy", "no_proxy", "SSL_CERT_FILE"} <= set(passed_on)
    assert cli.json(user, "setup", "codex")["files"][0]["changed"] is False
