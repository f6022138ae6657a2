"""Our hooks are merged into the user's own, and taken out again."""

import json
import subprocess

import pytest

FILES = {"claude": ".claude/settings.json", "codex": ".codex/hooks.json", "cursor": ".cursor/hooks.json"}
GROUPED = """{
\t"model": "opus",
\t"hooks": {
\t\t"Stop": [
\t\t\t{ "matcher": "", "hooks": [{ "type": "command", "command": "say done" }] }
\t\t],
\t\t"PreCompact": []
\t}
}
"""
LISTED = '{\n  "version": 1,\n  "hooks": {\n    // mine\n    "stop": [{ "command": "./say.sh" }]\n  }\n}\n'


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("client", "text"), [("claude", GROUPED), ("codex", GROUPED), ("cursor", LISTED)])
def test_the_users_own_hooks_stay_to_the_byte(cli, user, client, text, newline):
    (file := user / FILES[client]).parent.mkdir(exist_ok=True)
    file.write_bytes(original := text.replace("\n", newline).encode())
    assert "no transcript is kept" in cli.text(user, "setup", client)
    assert b"say" in (added := file.read_bytes())
    assert added.count(f"hooks event {client}".encode()) >= 5
    assert cli.json(user, "setup", client)["hooks"] == {"file": str(file), "changed": False}
    cli.json(user, "setup", client, "--remove")
    assert file.read_bytes() == original


@pytest.mark.parametrize("client", FILES)
def test_a_file_of_our_own_is_updated_after_a_move_and_goes_at_uninstall(cli, user, client, monkeypatch):
    cli.json(user, "setup", client)
    monkeypatch.setenv("WHEREWASI_HOME", str(user / "it's moved"))
    cli.json(user, "setup", client)
    [[entry], *_] = json.loads((user / FILES[client]).read_text())["hooks"].values()
    command = entry.get("hooks", [entry])[0]["command"]
    assert "s moved" in command
    for line in (command, command.replace("wherewasi", "gone")):
        assert (
            subprocess.run(["sh", "-c", line], input=b"{}", capture_output=True, check=False).returncode == 0
        )
    cli.json(user, "uninstall", "--yes")
    assert not (user / FILES[client]).exists()


@pytest.mark.parametrize("text", ["{", '{"hooks": ["x"]}', '{"hooks": {"Stop": "x"}}'])
def test_a_damaged_file_is_named_and_left_alone(cli, user, text):
    (file := user / FILES["claude"]).parent.mkdir()
    file.write_text(text)
    assert str(file) in cli.error(user, "setup", "claude")["message"]
    assert file.read_text() == text


@pytest.mark.parametrize(
    "command", ["say done; wherewasi hooks event claude", "nice wherewasi hooks event claude || true"]
)
def test_a_command_of_the_users_own_that_calls_ours_stays(cli, user, command):
    (file := user / FILES["claude"]).parent.mkdir()
    file.write_text(original := GROUPED.replace("say done", command))
    cli.json(user, "setup", "claude")
    assert command in file.read_text()
    cli.json(user, "setup", "claude", "--remove")
    assert file.read_text() == original
