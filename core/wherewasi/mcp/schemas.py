"""From a tool's signature to its schemas, and from a client's arguments to the function's."""

import difflib
import inspect
from functools import cache
from typing import Any

import mcp_types
from pydantic import BaseModel, ConfigDict, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from wherewasi.mcp.tools import Call, Effect, Tool
from wherewasi.model.errors import InvalidError
from wherewasi.model.json_schema import json_schema
from wherewasi.model.text import shorten
from wherewasi.model.values import declared_types

_FAULTS_NAMED = 5


class _Brief(GenerateJsonSchema):
    """A model reads every schema in every conversation, so what says nothing is left out."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def default_schema(self, schema: Any) -> JsonSchemaValue:
        if schema.get("default", ...) is None and schema["schema"]["type"] == "nullable":
            return self.generate_inner(schema["schema"]["schema"])
        return super().default_schema(schema)


def describe(tool: Tool) -> mcp_types.Tool:
    return mcp_types.Tool(
        name=tool.run.__name__,
        description=" ".join((tool.run.__doc__ or "").split()),
        input_schema=_inlined(_arguments_of(tool).model_json_schema(schema_generator=_Brief)),
        output_schema=json_schema(inspect.signature(tool.run).return_annotation),
        annotations=mcp_types.ToolAnnotations(
            read_only_hint=tool.effect is Effect.READS,
            destructive_hint=tool.effect is Effect.ERASES,
            open_world_hint=tool.uses_network,
        ),
    )


def read_arguments(tool: Tool, given: dict[str, Any]) -> dict[str, Any]:
    """An unknown argument is refused, since a misspelt `decisions_made` would be lost without a word."""
    model = _arguments_of(tool)
    try:
        return dict(model.model_validate({name: value for name, value in given.items() if value is not None}))
    except ValidationError as error:
        faults = [_fault(each, list(model.model_fields)) for each in error.errors()[:_FAULTS_NAMED]]
        raise InvalidError(" ".join(faults), "Nothing was done. Correct that, and call it again.") from error


@cache
def _arguments_of(tool: Tool) -> type[BaseModel]:
    _, *parameters = inspect.signature(tool.run).parameters.values()
    fields: dict[str, Any] = {
        each.name: (each.annotation, ... if each.default is each.empty else each.default)
        for each in parameters
    }
    call_type = tool.call_type
    defaults = dict(zip(call_type.__struct_fields__[::-1], call_type.__struct_defaults__[::-1], strict=False))
    for name, hint in declared_types(call_type).items():
        if name not in Call.__struct_fields__:
            fields[name] = hint, defaults.get(name, ...)
    config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)
    return create_model(tool.run.__name__, __config__=config, **fields)


def _fault(error: Any, known: list[str]) -> str:
    where = shorten(".".join(map(str, error["loc"])), 80)
    if error["type"] != "extra_forbidden":
        return f"`{where}`: {error['msg']}."
    close = difflib.get_close_matches(where, known, n=1)
    return f"`{where}` is not an argument{f'; did you mean `{close[0]}`?' if close else '.'}"


def _inlined(schema: dict[str, Any]) -> dict[str, Any]:
    """Some clients cannot follow a `$ref`."""
    definitions = schema.pop("$defs", {})

    def inline(node: Any, is_names: bool = False) -> Any:
        if isinstance(node, list):
            return [inline(each) for each in node]
        if not isinstance(node, dict):
            return node
        if not is_names:
            node = definitions[node["$ref"].rpartition("/")[2]] | node if "$ref" in node else node
            node = {key: value for key, value in node.items() if key not in ("$ref", "title")}
        return {key: inline(value, key == "properties" and not is_names) for key, value in node.items()}

    return dict(inline(schema))
