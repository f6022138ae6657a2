"""A coding agent as its hooks show it on this machine: where it runs, and whether it needs the user."""

import shlex

from msgspec import Struct

from wherewasi.model.json_output import NotInJson
from wherewasi.model.sessions import Item

WORKING, WAITING, DONE, ENDED = "working", "waiting", "done", "ended"
NAMES = {"claude": "Claude", "codex": "Codex", "cursor": "Cursor"}

_RESUMING = {"claude": ("claude", "--resume"), "codex": ("codex", "resume")}
_STATES = {WORKING: "is working", DONE: "has finished", ENDED: "has stopped"}
_REQUESTS = {
    **dict.fromkeys(("Bash", "PowerShell"), "asks to run a command"),
    **dict.fromkeys(("Edit", "Write", "NotebookEdit", "apply_patch"), "asks to edit a file"),
    "AskUserQuestion": "has a question",
    "ExitPlanMode": "has a plan to approve",
}


def request_for(tool: str) -> str:
    """Word what a waiting agent wants. Nothing of the request itself is kept."""
    return _REQUESTS.get(tool, "asks for permission")


class AgentRun(Struct, frozen=True, kw_only=True):
    """What changes too often for the journal, and means nothing elsewhere. It holds nobody's words.

    Events may be stored out of order, so each part has the time of the one that set it.
    """

    session_id: str
    """That of its entry, which has the task and the reply."""
    client: str
    clients_id: str
    checkout_id: str
    branch_id: str
    status: str = WORKING
    status_at: float = 0
    request: str = ""
    prompted_at: float = 0
    task_at: float = 0
    said_at: float = 0
    stopped_at: float = 0
    seen_at: float = 0
    """When the user last went to it."""
    pid: int | None = None
    start_mark: str = ""
    window: int | None = None
    """The one in which the user typed its last prompt."""

    @property
    def resume_command(self) -> str | None:
        words = _RESUMING.get(self.client)
        return shlex.join([*words, self.clients_id]) if words else None


class Agent(Struct, frozen=True, kw_only=True):
    """An agent on a branch, as it stands now."""

    name: str
    status: str
    """`working`; `waiting` for permission or an answer; `done`, until the user has been back; or `ended`."""
    task: str | None
    said: str | None
    at: float
    commits: NotInJson[tuple[Item, ...]] = ()
    is_running: NotInJson[bool] = False
    run: NotInJson[AgentRun]

    @property
    def needs_user(self) -> bool:
        return self.status in (WAITING, DONE)

    @property
    def resume_command(self) -> str | None:
        """Return it only if the conversation is closed, which `/clear` does while the client runs on."""
        return None if self.is_running and self.run.status != ENDED else self.run.resume_command

    @property
    def label(self) -> str:
        return f"{self.name} {_STATES.get(self.status) or self.run.request}"
