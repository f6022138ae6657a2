"""Where each client keeps its servers, and what it wants said about one."""

import json
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from wherewasi.model import jsonc
from wherewasi.setup.agent_clients import toml

# Codex gives a server little but HOME and PATH. Without these it might open another journal, or miss the
# keyring, the search model, the keys that git fetches with, and a company's proxy and certificates.
_PASSED_ON_BY_CODEX = [
    *(f"XDG_{name}" for name in ("CONFIG_HOME", "DATA_HOME", "CACHE_HOME", "RUNTIME_DIR")),
    *("DBUS_SESSION_BUS_ADDRESS", "HF_HOME", "SSH_AUTH_SOCK", "OLLAMA_HOST"),
    *("HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR"),
    *("https_proxy", "http_proxy", "all_proxy", "no_proxy"),
]
_VSCODE_FOLDERS = ("Code", "Code - Insiders", "Code - OSS", "VSCodium")


class Syntax(Struct, frozen=True):
    name: str
    parse: Callable[[str], Any]
    put: Callable[[str, Sequence[str], object], str]
    drop: Callable[[str, Sequence[str]], str]


class Client(Struct, frozen=True):
    label: str
    files: Callable[[], list[Path]]
    syntax: Syntax
    section: str
    defaults: Mapping[str, object]
    """Set only where the entry does not have them. A list gains the items that it lacks."""
    variables: Mapping[str, str] = {}
    expands_placeholders: bool = True


def _claude_files() -> list[Path]:
    named = os.getenv("CLAUDE_CONFIG_DIR")
    early = Path(named or Path.home() / ".claude", ".config.json")  # it still wins, where it is left
    return [early if early.exists() else Path(named or Path.home(), ".claude.json")]


def _vscode_files() -> list[Path]:
    if sys.platform == "win32":
        settings = Path(os.getenv("APPDATA") or Path.home() / "AppData/Roaming")
    elif sys.platform == "darwin":
        settings = Path.home() / "Library/Application Support"
    else:
        settings = Path(os.getenv("XDG_CONFIG_HOME") or Path.home() / ".config")
    files = [settings / name / "User/mcp.json" for name in _VSCODE_FOLDERS]
    return [each for each in files if each.parent.is_dir()] or files[:1]


def _codex_files() -> list[Path]:
    return [Path(os.getenv("CODEX_HOME") or Path.home() / ".codex", "config.toml")]


_JSON = Syntax("JSON", lambda text: json.loads(text) if text.strip() else {}, jsonc.put, jsonc.drop)
_JSONC = Syntax("JSON", jsonc.parse, jsonc.put, jsonc.drop)
_TOML = Syntax("TOML", toml.parse, toml.put, toml.drop)
_STDIO = {"type": "stdio"}

CLIENTS = {
    # It sets CLAUDE_PROJECT_DIR by itself.
    "claude": Client("Claude Code", _claude_files, _JSON, "mcpServers", _STDIO),
    "cursor": Client(
        "Cursor",
        lambda: [Path.home() / ".cursor/mcp.json"],
        _JSONC,
        "mcpServers",
        _STDIO,
        {"WHEREWASI_PROJECT": "${workspaceFolder}"},
    ),
    # No ${workspaceFolder}: in the user's settings it keeps the server from starting where no folder is open.
    "vscode-mcp": Client("VS Code", _vscode_files, _JSONC, "servers", _STDIO),
    "codex": Client(
        "Codex",
        _codex_files,
        _TOML,
        "mcp_servers",
        {"env_vars": _PASSED_ON_BY_CODEX, "tool_timeout_sec": 180},  # explore can take two minutes
        expands_placeholders=False,
    ),
}
