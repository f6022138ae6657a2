"""The `keys` commands. None takes a key as an argument, and none prints one."""

import sys
from typing import TYPE_CHECKING

import click

from wherewasi.cli.invocation import Invocation, run_by_default, with_json
from wherewasi.model import limits

if TYPE_CHECKING:
    from wherewasi.cli import replies
    from wherewasi.config.credentials.lookup import KeySource


@click.group(invoke_without_command=True)
@with_json
def keys(invocation: "Invocation[replies.Keys]") -> None:
    """Store, list and remove the keys for outside services."""
    run_by_default(list_keys)


# Extra arguments are taken in, because click's complaint about them would repeat the key.
@keys.command(
    "set",
    short_help="Store a key.",
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
)
@click.argument("name")
@with_json
def set_key(invocation: "Invocation[KeySource]", name: str) -> None:
    """Store a key under NAME, such as openai. It is asked for in a terminal, or else read from the input."""
    from wherewasi.config.credentials.lookup import checked_name
    from wherewasi.setup import keys

    if click.get_current_context().args:
        raise click.UsageError("Give only the name. A key on the command line stays in the shell's history.")
    name = checked_name(name)
    engine = invocation.engine
    stored = keys.store(engine, name, _read_key(name))
    words = [f"Stored the {name} key in {_place(engine.credentials.kind)}."]
    if stored.variable:
        words.append(f"{stored.variable} is set, and is used instead until you unset it.")
    if name in ("openai", "ollama") and engine.settings.embeddings.provider != name:
        words.append(f"Search does not change until you run `wherewasi embeddings use {name}`.")
    invocation.answer(stored, "\n".join(words))


@keys.command("list")
@with_json
def list_keys(invocation: "Invocation[replies.Keys]") -> None:
    """List the keys' names, and where each key comes from."""
    from wherewasi.setup import keys

    found = keys.listed(invocation.engine)
    width = max((len(each.name) for each in found), default=0)
    lines = [f"{each.name:{width}}  {_origin(each)}" for each in found]
    invocation.answer(
        {"keys": found},
        "\n".join(lines) or "No keys, and none is needed. `wherewasi keys set NAME` stores one.",
    )


@keys.command("remove")
@click.argument("name")
@with_json
def remove_key(invocation: "Invocation[replies.RemovedKey]", name: str) -> None:
    """Delete a stored key."""
    from wherewasi.setup import keys

    variable = keys.remove(invocation.engine, name)
    name = name.lower()
    words = f"Removed the {name} key." + (f" {variable} still holds one." if variable else "")
    invocation.answer({"name": name, "variable": variable}, words)


def _read_key(name: str) -> str:
    if sys.stdin is None:
        return ""
    if sys.stdin.isatty():
        return str(click.prompt(f"The {name} key (not shown)", hide_input=True, err=True))
    return sys.stdin.buffer.read(2 * limits.KEY_CHARS).decode(errors="replace")


def _place(kind: str) -> str:
    return "the keyring" if kind == "keyring" else "an owner-only file"


def _origin(key: "KeySource") -> str:
    if not key.variable:
        return f"in {_place(key.source)}"
    return f"from {key.variable}" + (", which hides the stored one" if key.stored else "")


COMMANDS = (keys,)
