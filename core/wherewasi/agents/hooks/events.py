"""Each client's hook calls, read as the few events that matter. Any other call is passed over."""

import re
from collections import namedtuple
from collections.abc import Mapping

CLAUDE, CODEX, CURSOR = "claude", "codex", "cursor"

STARTED = "started"
"""The conversation began, was resumed, or was compacted."""
PROMPTED = "prompted"
ASKED = "asked"
"""The agent waits for permission or an answer."""
USED_TOOL = "used tool"
MOVED = "moved"
"""It used a tool that may have taken it to another branch or worktree."""
COMMITTED = "committed"
"""It used a tool that may have made commits."""
REPLIED = "replied"
STOPPED = "stopped"
INTERRUPTED = "interrupted"
ENDED = "ended"

_OF_CLAUDE_AND_CODEX = {
    "SessionStart": STARTED,
    "UserPromptSubmit": PROMPTED,
    "PermissionRequest": ASKED,
    "PostToolUse": USED_TOOL,
    "Stop": STOPPED,
    "Interrupt": INTERRUPTED,
    "SessionEnd": ENDED,
}
KINDS = {
    CLAUDE: _OF_CLAUDE_AND_CODEX
    | {"Notification": ASKED, "PostToolUseFailure": USED_TOOL, "StopFailure": STOPPED},
    CODEX: _OF_CLAUDE_AND_CODEX,
    # Cursor has no event for a request for permission, and the end of its turn lacks the reply.
    CURSOR: {
        "sessionStart": STARTED,
        "beforeSubmitPrompt": PROMPTED,
        "afterShellExecution": USED_TOOL,
        "afterAgentResponse": REPLIED,
        "stop": STOPPED,
        "sessionEnd": ENDED,
    },
}
"""For each client, the events that are hooked, by its own names for them."""

# Several times what is kept, since masking may shorten it.
_PASSED_ON_CHARS = 4000
_VISIBLE_ASCII = "".join(map(chr, range(ord("!"), ord("~") + 1)))
# Such as <ide_selection> and <task-notification>. A tag of one word is the user's own HTML.
_INSERTED_BY_THE_CLIENT = r"(?s)\A(?:\s*<([a-z]+[_-][a-z_-]+)>.*?</\1>)+"
_SESSION_CHARS = 200
_SWITCHES_BRANCH = r"\bgit\b[^\n]{0,200}?\b(?:switch|checkout)\b"
_MAKES_COMMITS = r"\bgit\b[^\n]{0,200}?\s(?:commit|cherry-pick|revert|am)(?![\w-])"

Event = namedtuple("Event", "client session kind at folders text subagent seconds", defaults=[0])
"""`session` is the client's own id. `text` is the prompt, the reply, the tool that is asked for, or the
command that committed. `seconds` is how long that command ran, if the client says.
"""


def read_events(client: str, call: Mapping[str, object], at: float) -> list[Event]:
    """Return what one call tells. A command may both end a wait and make a commit."""
    if (event := read_event(client, call, at)) is None:
        return []
    if event.kind not in (USED_TOOL, MOVED) or not _may_have_committed(call):
        return [event]
    milliseconds = call.get("duration_ms") or call.get("duration")
    seconds = milliseconds / 1000 if isinstance(milliseconds, int | float) else 0
    return [event, event._replace(kind=COMMITTED, text=_start_of(_command(call)), seconds=seconds)]


def read_event(client: str, call: Mapping[str, object], at: float) -> Event | None:
    kind = KINDS.get(client, {}).get(_text(call, "hook_event_name"))
    session = _text(call, "conversation_id") or _text(call, "session_id")
    subagent = _text(call, "agent_id")
    if not kind or not session or (subagent and kind not in (ASKED, USED_TOOL)):
        return None
    text: str | None = _text(call, "last_assistant_message") or _text(call, "text")
    if kind == PROMPTED:
        is_the_users = call.get("source") in (None, "user", "sdk")
        text = re.sub(_INSERTED_BY_THE_CLIENT, "", _text(call, "prompt")) if is_the_users else ""
    elif kind == ASKED:
        text = _tool_asked_for(call)
    elif kind == USED_TOOL and not subagent and _may_have_moved(call):
        kind = MOVED
    elif kind == STOPPED and call.get("status") == "aborted":
        kind = INTERRUPTED
    if text is None:
        return None
    return Event(client, session[:_SESSION_CHARS], kind, at, _folders(call), _start_of(text), subagent)


def _start_of(text: str) -> str:
    """Drop a word that the cut would split: masking knows a secret only when it is whole."""
    text = text.lstrip()
    return text if len(text) <= _PASSED_ON_CHARS else text[:_PASSED_ON_CHARS].rstrip(_VISIBLE_ASCII)


def _tool_asked_for(call: Mapping[str, object]) -> str | None:
    """Return None for a notification that asks for nothing."""
    match call.get("notification_type"):
        case None:
            return _text(call, "tool_name") or None
        case "permission_prompt":
            return _text(call, "message").partition(" to use ")[2]
        case "elicitation_dialog":
            return "AskUserQuestion"
    return None


def _may_have_moved(call: Mapping[str, object]) -> bool:
    return _text(call, "tool_name").endswith("Worktree") or bool(re.search(_SWITCHES_BRANCH, _command(call)))


def _may_have_committed(call: Mapping[str, object]) -> bool:
    return _text(call, "tool_name").endswith("git_commit") or bool(re.search(_MAKES_COMMITS, _command(call)))


def _command(call: Mapping[str, object]) -> str:
    given = call.get("tool_input")
    return _text(given if isinstance(given, dict) else call, "command")


def _folders(call: Mapping[str, object]) -> list[str]:
    roots = call.get("workspace_roots")
    folders = [root for root in roots if isinstance(root, str)] if isinstance(roots, list) else []
    return folders or [_text(call, "cwd")]


def _text(call: Mapping[str, object], name: str) -> str:
    value = call.get(name)
    return value if isinstance(value, str) else ""
