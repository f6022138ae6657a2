"""All that a program may rely on, read from the product itself: commands, tools, routes and settings."""

from dataclasses import dataclass, field

import click

from tests.support.replies import command_schema
from wherewasi.api.app import build_routes
from wherewasi.cli.main import wherewasi
from wherewasi.config.settings import READERS
from wherewasi.hub import dispatch
from wherewasi.mcp import groups, schemas

REQUIRED = " (required)"
COMMANDS = wherewasi.every_command()


@dataclass(frozen=True)
class Operation:
    """`inputs` has each one's name, and whether it must be given. `reply` is a JSON Schema."""

    name: str
    summary: str
    inputs: dict[str, bool]
    reply: dict = field(default_factory=dict)


def commands(command=wherewasi, parent=None):
    """Each as its context, with the groups before their commands."""
    yield (context := click.Context(command, parent, command.name))
    for _, each in sorted(getattr(command, "commands", {}).items()):
        if not each.hidden:
            yield from commands(each, context)


def tools(group):
    for tool in map(schemas.describe, groups.tools_in([group]).values()):
        summary = tool.description.partition(". ")[0].rstrip(".")
        yield Operation(tool.name, summary, _fields(tool.input_schema), tool.output_schema)


def routes():
    document = build_routes().openapi()

    def schema_of(part):
        schema = part.get("content", {}).get("application/json", {}).get("schema", {})
        return document["components"]["schemas"].get(schema.get("$ref", "").split("/")[-1], schema)

    for path, methods in document["paths"].items():
        for method, route in methods.items():
            asked = {it["name"]: it["required"] for it in route.get("parameters", ()) if it["in"] == "query"}
            summary = route["description"].partition(". ")[0].rstrip(".")
            reply = schema_of(route["responses"][min(route["responses"])])
            inputs = asked | _fields(schema_of(route.get("requestBody", {})))
            yield Operation(f"{method.upper()} {path}", summary, inputs, reply)


def lines():
    """One for each name that must keep working."""
    found = [f"setting {key}" for key in READERS]
    for context in commands():
        inputs, reply = _command_inputs(context.command), command_schema(context.command)
        found += _lines(Operation(context.command_path, "", inputs, reply or {}))
    for group in groups.GROUPS:
        found += (f"tool {group} {line}" for each in tools(group) for line in _lines(each))
    found += (f"default tools {group}" for group in groups.DEFAULT_GROUPS)
    found += (f"route {line}" for each in routes() for line in _lines(each))
    for name, action in dispatch.ACTIONS.items():
        found += _lines(Operation(f"hub {name}", "", _fields(action.request.model_json_schema())))
    return set(found)


def _lines(operation):
    yield operation.name
    for name, is_required in operation.inputs.items():
        yield f"{operation.name} < {name}"
        if is_required:
            yield f"{operation.name} < {name}{REQUIRED}"
    yield from (f"{operation.name} > {name}" for name in field_paths(operation.reply))


def field_paths(schema, prefix=""):
    """Yield each field at any depth, as `files.path`. A `*` stands for the keys of a mapping."""
    for name, each in schema.get("properties", {}).items():
        yield prefix + name
        yield from field_paths(each, f"{prefix}{name}.")
    for each in schema.get("anyOf", ()):
        yield from field_paths(each, prefix)
    if "items" in schema:
        yield from field_paths(schema["items"], prefix)
    if "additionalProperties" in schema:
        yield from field_paths(schema["additionalProperties"], f"{prefix}*.")


def _command_inputs(command):
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    inputs = {f"argument {number}": each.required for number, each in enumerate(arguments, 1)}
    for option in (each for each in command.params if each not in arguments):
        inputs |= dict.fromkeys((*option.opts, *option.secondary_opts), option.required)
    return inputs


def _fields(schema):
    return {name: name in schema.get("required", ()) for name in schema.get("properties", ())}
