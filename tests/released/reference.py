"""Writes docs/reference.md and limits.md, and adds new names to the pinned ones. `make docs` runs it."""

from pathlib import Path

import click

from tests.released import limits_page, surface
from tests.support.replies import command_schema
from wherewasi.mcp import groups

REFERENCE = Path(__file__).parents[2] / "docs" / "reference.md"
LIMITS = REFERENCE.with_name("limits.md")
PINNED = Path(__file__).with_name("names.txt")
_OPENING = """# Reference

`make docs` writes this page from the code, and a test fails if it is stale.
[Scripting](scripting.md#json) explains the main fields, and [Settings](settings.md) each key.

In a reply, `?` marks a field that is not always there. A long reply shows only its top level;
[names.txt](../tests/released/names.txt) lists every field at every depth.
"""
_LONGEST_NESTED = 240


def page():
    parts = [
        _OPENING,
        "## Commands\n\nAll but `tray` and `mcp` also take `--json`.\n",
        _table(("Command", "Does", "Options", "JSON"), map(_command_row, surface.commands())),
        "## MCP tools\n\nArguments in bold are required. The server's `tools/list` has the whole schemas.\n",
    ]
    for group in groups.GROUPS:
        parts.append(f"### `{group}`{'' if group in groups.DEFAULT_GROUPS else ', with `--tools`'}\n")
        parts.append(_table(("Tool", "Does", "Arguments", "Reply"), map(_row, surface.tools(group))))
    parts.append("## HTTP routes\n\nThe server's `/openapi.json` has the whole schemas.\n")
    parts.append(_table(("Route", "Does", "Query or body", "Reply"), map(_row, surface.routes())))
    return "\n".join(parts)


def pinned():
    return set(PINNED.read_text(encoding="utf-8").splitlines())


def _command_row(context):
    command = context.command
    pieces = [
        each for each in command.collect_usage_pieces(context) if each not in ("[OPTIONS]", "[ARGS]...")
    ]
    usage = " ".join([context.command_path.removeprefix("wherewasi "), *pieces]).replace(" [ARGS]...", "")
    options = (
        each.get_help_record(context)
        for each in command.params
        if isinstance(each, click.Option) and not each.hidden and "--json" not in each.opts
    )
    described = "<br>".join(f"`{flags}` {words}".strip() for flags, words in options)
    return f"`{usage}`", command.get_short_help_str(200), described, _reply(command_schema(command))


def _row(operation):
    inputs = (f"**`{name}`**" if required else f"`{name}`" for name, required in operation.inputs.items())
    return f"`{operation.name}`", operation.summary, ", ".join(inputs), _reply(operation.reply)


def _reply(schema):
    if not schema:
        return ""
    nested = _outline(schema, depth=3)
    return f"`{nested if len(nested) <= _LONGEST_NESTED else _outline(schema, depth=1)}`"


def _outline(schema, depth):
    """Return the fields as `{id, files: [{path}]}`, or nothing for a plain value."""
    schema = schema.get("anyOf", [schema])[0]
    if "items" in schema:
        return f"[{items}]" if (items := _outline(schema["items"], depth)) else ""
    if not depth or "properties" not in schema:
        return ""
    fields = []
    for name, each in schema["properties"].items():
        label = name if name in schema.get("required", ()) else f"{name}?"
        fields.append(f"{label}: {inner}" if (inner := _outline(each, depth - 1)) else label)
    return "{" + ", ".join(fields) + "}"


def _table(head, rows):
    cells = (
        [" ".join(cell.split()).replace("|", "\\|") for cell in row]
        for row in (head, ["---"] * len(head), *rows)
    )
    return "".join(f"| {' | '.join(row)} |\n" for row in cells)


if __name__ == "__main__":
    REFERENCE.write_text(page(), encoding="utf-8")
    LIMITS.write_text(limits_page.page(), encoding="utf-8")
    PINNED.write_text("".join(f"{each}\n" for each in sorted(pinned() | surface.lines())), encoding="utf-8")
