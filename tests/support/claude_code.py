"""The real `claude` and `codex` commands, and a scripted model for Claude Code to talk to."""

import json
import os
import re
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.support.repos import Repo

ROOT = Path(__file__).parents[2]
PLUGIN = ROOT / "packaging/plugin"
TOOL_PREFIX = "mcp__plugin_wherewasi_wherewasi__"
PATIENCE_SECONDS = 600


def node_folder() -> Path:
    if not (folder := os.getenv("WHEREWASI_TEST_NODE")):
        pytest.skip("WHEREWASI_TEST_NODE names no folder that packaging/node-packages.sh has filled")
    return Path(folder)


def run_client(name: str, *arguments: str | Path, cwd: Path, **variables: str) -> str:
    own = {name: value for name, value in os.environ.items() if not name.startswith(("CLAUDE", "ANTHROPIC"))}
    done = subprocess.run(
        [node_folder() / "node_modules/.bin" / name, *arguments],
        cwd=cwd,
        env=own | {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"} | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def publish(folder: Path) -> Repo:
    """A repository with what the plugin needs of this checkout, uncommitted changes included."""
    published, unwanted = Repo.new(folder), shutil.ignore_patterns("__pycache__")
    for name in (".claude-plugin", "packaging", "core", "desktop", "resources"):
        shutil.copytree(ROOT / name, folder / name, ignore=unwanted)
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, folder)
    published.git("add", ".")
    published.git("commit", "--message", "Publish")
    return published


class Model(ThreadingHTTPServer):
    """`script` gets each request of the conversation, and returns a tool's name and input, or None to end."""

    def __init__(self, script) -> None:
        super().__init__(("127.0.0.1", 0), _Messages)
        self.script, self.requests = script, []
        self.tokens_in_use = 1

    def converse(self, prompt: str, *options: str, cwd: Path) -> None:
        threading.Thread(target=self.serve_forever, daemon=True).start()
        variables = {
            "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{self.server_port}",
            "ANTHROPIC_API_KEY": "none",
            # Or on a busy machine it begins without the tools of a server that is still starting.
            "CLAUDE_CODE_MCP_STARTUP_WAIT_MS": "60000",
        }
        try:
            run_client("claude", "--print", prompt, *options, cwd=cwd, **variables)
        finally:
            self.shutdown()
            self.server_close()


def tool_names(request: dict) -> set[str]:
    """Anywhere in it, since Claude Code may announce a server's tools in a message."""
    return set(re.findall(r"mcp__\w+", json.dumps(request)))


def tool_results(request: dict) -> list[dict]:
    blocks = (block for each in request["messages"] for block in each["content"] if isinstance(block, dict))
    return [block for block in blocks if block["type"] == "tool_result"]


class _Messages(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        call = None
        if request.get("tools") and request.get("stream"):
            self.server.requests.append(request)
            call = self.server.script(request)
        number = len(self.server.requests)
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
        if call:
            block = {"type": "tool_use", "id": f"call_{number}", "name": call[0], "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
        usage = {"input_tokens": self.server.tokens_in_use, "output_tokens": 1}
        message = {"id": f"reply_{number}", "role": "assistant", "model": request["model"], "content": []}
        events = {
            "message_start": {"message": message | {"type": "message", "usage": usage}},
            "content_block_start": {"index": 0, "content_block": block},
            "content_block_delta": {"index": 0, "delta": delta},
            "content_block_stop": {"index": 0},
            "message_delta": {"delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
            "message_stop": {},
        }
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for name, event in events.items():
            self.wfile.write(f"event: {name}\ndata: {json.dumps({'type': name} | event)}\n\n".encode())

    def log_message(self, *_: object) -> None:
        pass
