"""A scripted model for the real Codex to talk to."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.support.claude_code import run_client


class CodexModel(ThreadingHTTPServer):
    """`script` gets each request, and returns a tool's name and arguments, or None to end the turn."""

    def __init__(self, script) -> None:
        super().__init__(("127.0.0.1", 0), _Responses)
        self.script, self.requests = script, []
        self.tokens_in_use = 1

    @property
    def options(self) -> list[str]:
        """Return what points Codex here, and keeps it from calling anywhere else."""
        provider = (
            f'{{name="scripted", base_url="http://127.0.0.1:{self.server_port}/v1", wire_api="responses"}}'
        )
        settings = [f"model_providers.scripted={provider}", "model_provider=scripted", "model=scripted"]
        settings += ["model_auto_compact_token_limit=100000"]
        settings += ["analytics.enabled=false", "check_for_update_on_startup=false"]
        settings += [
            f"features.{it}=false" for it in ("plugins", "apps", "daemon_auto_start", "daemon_updates")
        ]
        return [word for setting in settings for word in ("-c", setting)]

    def converse(self, prompt: str, cwd: Path) -> None:
        threading.Thread(target=self.serve_forever, daemon=True).start()
        # A user trusts the hooks in /hooks, which a run without a terminal cannot do.
        unattended = ("--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access")
        try:
            run_client("codex", "exec", *self.options, *unattended, prompt, cwd=cwd)
        finally:
            self.shutdown()
            self.server_close()


def has_tool_result(request: dict) -> bool:
    return any(item.get("type") == "function_call_output" for item in request["input"])


class _Responses(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        number = len(self.server.requests)
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
        if call := self.server.script(request):
            item = {"type": "function_call", "call_id": f"call_{number}", "name": call[0]}
            item["arguments"] = json.dumps(call[1])
        tokens = self.server.tokens_in_use
        usage = {"input_tokens": tokens, "output_tokens": 0, "total_tokens": tokens}
        response = {"response": {"id": f"reply_{number}", "usage": usage}}
        events = {"created": response, "output_item.done": {"item": item}, "completed": response}
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for name, event in events.items():
            data = json.dumps({"type": f"response.{name}"} | event)
            self.wfile.write(f"event: response.{name}\ndata: {data}\n\n".encode())

    def log_message(self, *_: object) -> None:
        pass
