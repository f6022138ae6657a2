"""The server's entry in a client's settings. What the user added to it stays."""

import os
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import Struct

from wherewasi.model.encodings import decode_text
from wherewasi.model.errors import InvalidError
from wherewasi.model.text import one_line, printable, shorten
from wherewasi.setup.agent_clients.catalog import CLIENTS, Client
from wherewasi.setup.agent_clients.config_file import holds, rewrite
from wherewasi.system.home import HOME_VARIABLE, Home
from wherewasi.system.own_processes import module_command

NAME = "wherewasi"


class FileChange(Struct, frozen=True):
    file: Path
    changed: bool


def add(client: Client, home: Home, tools: Sequence[str] | None) -> list[FileChange]:
    """Without `tools`, the entry keeps those it has."""
    variables = {HOME_VARIABLE: str(home.data_dir)} if os.getenv(HOME_VARIABLE) else {}
    command = module_command("wherewasi")
    for path in (command[0], *variables.values()):
        _check_path(client, path)
    changes = {each: partial(_with_entry, client, each, command, variables, tools) for each in client.files()}
    return [FileChange(file, rewrite(file, change)) for file, change in changes.items()]


def remove(client: Client) -> list[FileChange]:
    return [FileChange(file, remove_from(client, file)) for file in client.files()]


def remove_from(client: Client, file: Path) -> bool:
    return rewrite(file, partial(_without_entry, client, file))


def mentions() -> Iterator[tuple[Client, Path]]:
    """A damaged file that does not name us is none of our business."""
    return ((client, file) for client in CLIENTS.values() for file in client.files() if holds(file, NAME))


def has_entry(client: Client, file: Path) -> bool:
    return _is_local(_entry(client, file, decode_text(file.read_bytes(), "replace")))


def _with_entry(
    client: Client,
    file: Path,
    command: list[str],
    variables: dict[str, str],
    tools: Sequence[str] | None,
    text: str,
) -> str:
    entry, at = _entry(client, file, text), (client.section, NAME)
    if entry is not None and not _is_local(entry):
        raise InvalidError(
            f"{file} has another kind of server named {NAME}, so it was left as it is.",
            "Rename or delete that entry, and run this again.",
        )
    old = entry or {}
    chosen = ["--tools", ",".join(tools)] if tools else _tools_in(old.get("args"))
    fields: dict[str, object] = {"command": command[0], "args": [*command[1:], "mcp", *chosen]}
    for name, value in client.defaults.items():
        if name not in old:
            fields[name] = value
        elif isinstance(value, list) and isinstance(old[name], list):
            fields[name] = [*old[name], *(each for each in value if each not in old[name])]
    old_variables = old["env"] if isinstance(old.get("env"), dict) else {}
    variables = {name: it for name, it in client.variables.items() if name not in old_variables} | variables
    if entry is None:
        text = client.syntax.put(text, at, fields | ({"env": variables} if variables else {}))
    else:
        for name in (name for name in fields if fields[name] != old.get(name)):
            text = client.syntax.put(text, (*at, name), fields[name])
        for name in (name for name in variables if variables[name] != old_variables.get(name)):
            text = client.syntax.put(text, (*at, "env", name), variables[name])
    return _checked(client, file, text)


def _without_entry(client: Client, file: Path, text: str) -> str | None:
    entry, at = _entry(client, file, text), (client.section, NAME)
    if not _is_local(entry):
        return text
    rest = client.syntax.drop(text, at)
    is_all_ours = rest == client.syntax.drop(client.syntax.put("", at, {}), at)
    return None if is_all_ours and not file.is_symlink() else _checked(client, file, rest)


def read_settings(client: Client, file: Path, text: str) -> dict[str, Any]:
    try:
        settings = client.syntax.parse(text)
    except (ValueError, RecursionError) as error:
        raise _damaged(file, f"is not valid {client.syntax.name} ({_brief(error)})") from error
    if not isinstance(settings, dict):
        raise _damaged(file, "does not hold an object")
    return settings


def _entry(client: Client, file: Path, text: str) -> Any:
    servers = read_settings(client, file, text).get(client.section)
    if not isinstance(servers, dict | None):
        raise _damaged(file, f"has a `{client.section}` that does not map names to servers")
    return (servers or {}).get(NAME)


def _checked(client: Client, file: Path, text: str) -> str:
    try:
        client.syntax.parse(text)
    except ValueError as error:
        raise InvalidError(
            f"{file} is laid out in a way that cannot be changed safely, so it was left as it is.",
            f"Edit its `{client.section}` yourself: the server's command is `wherewasi mcp`.",
        ) from error
    return text


def _is_local(entry: object) -> bool:
    return isinstance(entry, dict) and "url" not in entry


def _tools_in(arguments: object) -> list[str]:
    words = list(map(str, arguments)) if isinstance(arguments, list) else []
    for at, word in enumerate(words):
        if word.partition("=")[0] == "--tools":
            return words[at : at + (1 if "=" in word else 2)]
    return []


def _check_path(client: Client, path: str) -> None:
    if path.encode(errors="replace").decode() != path:
        fault = "is not UTF-8"
    elif client.expands_placeholders and "${" in path:
        fault = f"holds `${{`, which {client.label} would expand"
    else:
        return
    raise InvalidError(f"The path {printable(path)} {fault}.", "Rename that folder, and run this again.")


def _brief(error: Exception) -> str:
    return shorten(one_line(str(error)), 120)


def _damaged(file: Path, fault: str) -> InvalidError:
    return InvalidError(f"{file} {fault}, so it was left as it is.", "Correct it, and run this again.")
