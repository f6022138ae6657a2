"""The plugin's skill as a Cursor rule. Cursor reads rule files only in a project, so each gets its own."""

import json
import os
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from wherewasi.model.encodings import decode_text
from wherewasi.model.errors import InvalidError
from wherewasi.setup.agent_clients.catalog import CLIENTS
from wherewasi.setup.agent_clients.config_file import holds, rewrite
from wherewasi.setup.agent_clients.server_entry import NAME, FileChange
from wherewasi.system.home import Home, make_private_folder

_RULE = ".cursor/rules/wherewasi.mdc"
_MARK = "<!-- `wherewasi setup cursor` wrote this file. Delete this line to make it your own. -->"
# Each part that follows the skill, with the choices of `--tools` that turn its tools on.
_TEAM_PARTS = {"checkpoint-tools.md": {"checkpoints", "default", "all"}, "ticket-tools.md": {"team", "all"}}


def add(home: Home, root: Path) -> FileChange:
    file = root / _RULE
    if not _stays_in(root):
        raise InvalidError(
            f"{file} leads out of the repository, by a link.", "Remove the link, or add --no-rule."
        )
    if os.path.lexists(file) and not holds(file, _MARK):
        return FileChange(file, changed=False)
    _list(home, root, is_listed=True)  # first, so that `uninstall` finds it whatever happens next
    rule = _rule_text()
    changed = rewrite(file, lambda old: old if old.replace("\r\n", "\n") == rule else rule, new_mode=0o644)
    return FileChange(file, changed)


def remove(home: Home, root: Path) -> FileChange:
    file = root / _RULE
    if changed := _has_rule(root):
        rewrite(file, lambda _: None)
        with suppress(OSError):  # they hold other files
            file.parent.rmdir()
            file.parent.parent.rmdir()
    _list(home, root, is_listed=False)
    return FileChange(file, changed)


def written(home: Home) -> dict[Path, Path]:
    """Each repository that still has our rule, with its file."""
    return {root: root / _RULE for root in _listed(home) if _has_rule(root)}


def _rule_text() -> str:
    _, header, body = _guidance("SKILL.md").split("---\n", 2)
    description = next(line for line in header.splitlines() if line.startswith("description:"))
    chosen = _chosen_tools()
    team_parts = "".join(_guidance(name) for name, choices in _TEAM_PARTS.items() if choices & chosen)
    return f"---\n{description}\nalwaysApply: true\n---\n{_MARK}\n{body}{team_parts}"


def _guidance(name: str) -> str:
    return (files("wherewasi_resources") / "agents" / name).read_text("utf-8")


def _chosen_tools() -> set[str]:
    """Return the groups that Cursor starts the server with, which an earlier setup may have chosen."""
    cursor = CLIENTS["cursor"]
    try:
        entry = cursor.syntax.parse(decode_text(cursor.files()[0].read_bytes(), "replace"))[cursor.section][
            NAME
        ]
        chosen = (entry.get("env") or {}).get("WHEREWASI_TOOLS") or "default"
        arguments = [word for each in entry["args"] for word in each.split("=", 1)]
        if "--tools" in arguments:
            chosen = arguments[arguments.index("--tools") + 1]
        return set(chosen.replace(",", " ").split())
    except (OSError, ValueError, LookupError, TypeError, AttributeError):  # the user has rewritten the entry
        return {"default"}


def _has_rule(root: Path) -> bool:
    return _stays_in(root) and holds(root / _RULE, _MARK)


def _stays_in(root: Path) -> bool:
    return Path(os.path.realpath(root / _RULE)).is_relative_to(os.path.realpath(root))


def _list_file(home: Home) -> Path:
    return home.data_dir / "cursor-rules.json"


def _listed(home: Home) -> list[Path]:
    try:
        return list(map(Path, json.loads(_list_file(home).read_bytes())))
    except (OSError, ValueError, TypeError):
        return []


def _list(home: Home, root: Path, is_listed: bool) -> None:
    def change(_: str) -> str | None:
        roots = {*written(home), root} if is_listed else written(home).keys() - {root}
        return json.dumps(sorted(map(str, roots))) if roots else None

    if is_listed:
        make_private_folder(home.data_dir)
    rewrite(_list_file(home), change)
