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

Event = namedtuple("Event", "client session kind at folder text subagent")
"""`session` is the client's own id. `text` is the prompt, the reply, or the tool that is asked for."""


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
    return Event(client, session[:_SESSION_CHARS], kind, at, _folder(call), _start_of(text), subagent)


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
    given = call.get("tool_input")
    command = _text(given, "command") if isinstance(given, dict) else ""
    return _text(call, "tool_name").endswith("Worktree") or bool(re.search(_SWITCHES_BRANCH, command))


def _folder(call: Mapping[str, object]) -> str:
    match call.get("workspace_roots"):
        case [str(first), *_]:
            return first
    return _text(call, "cwd")


def _text(call: Mapping[str, object], name: str) -> str:
    value = call.get(name)
    return value if isinstance(value, str) else ""
