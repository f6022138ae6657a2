"""A coding agent whose hook calls are recorded in this process, on the test's clock."""

import os
from dataclasses import dataclass, field

from tests.support.repos import Repo
from wherewasi.agents.hooks.events import read_events
from wherewasi.agents.hooks.record import record
from wherewasi.editors.processes import Process
from wherewasi.engine import Engine


@dataclass
class HookedAgent:
    engine: Engine
    repo: Repo
    client: str = "claude"
    pid: int = field(default_factory=os.getpid)
    session: str = ""

    def call(self, name, at=None, **fields):
        common = {"session_id": self.session or f"in-{self.repo.path.name}", "cwd": str(self.repo.path)}
        call = common | {"hook_event_name": name} | fields
        for event in read_events(self.client, call, at or self.engine.now()):
            record(self.engine, event, (self.pid, Process.find(self.pid).start_mark))
        return self

    def prompt(self, text, **more):
        return self.call("UserPromptSubmit", prompt=text, **more)

    def ask(self, tool="Bash", **more):
        return self.call("PermissionRequest", tool_name=tool, **more)

    def run(self, command, **more):
        return self.call("PostToolUse", tool_name="Bash", tool_input={"command": command}, **more)

    def commit(self, subject, files):
        self.repo.commit(subject, files)
        return self.run(f"git commit -am '{subject}'")

    def stop(self, reply="Done.", **more):
        return self.call("Stop", last_assistant_message=reply, **more)
