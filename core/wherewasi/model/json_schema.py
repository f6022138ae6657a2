"""The JSON Schema of a reply's type, for MCP, OpenAPI and the pinned names.

It has no `$ref`, which some clients cannot follow. It allows unknown fields, since a later release adds some.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, NotRequired, Union, get_args, get_origin, is_typeddict

from wherewasi.model.errors import WherewasiError
from wherewasi.model.json_output import Cause, Extended, JsonField, SomeFieldsOf, json_fields

Schema = dict[str, Any]

_SCALARS = {str: "string", Path: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"}


def json_schema(hint: Any) -> Schema:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated and isinstance(arguments[1], SomeFieldsOf):
        return _record(json_schema(arguments[1].record)["properties"], required=())
    if origin in (Annotated, NotRequired):
        return json_schema(arguments[0])
    if origin in (Union, UnionType):
        return _any_of(map(json_schema, arguments))
    if origin in (list, tuple, Sequence):
        return {"type": "array", "items": json_schema(arguments[0])}
    if origin in (dict, Mapping):
        return {"type": "object", "additionalProperties": json_schema(arguments[1])}
    if origin is Extended:
        return _all_of(map(json_schema, arguments))
    if hint is WherewasiError:
        return json_schema(Cause)
    if is_typeddict(hint):
        properties = {name: json_schema(each) for name, each in hint.__annotations__.items()}
        schema = _record(properties, hint.__required_keys__)
        return schema | {"description": hint.__doc__} if hint.__doc__ else schema
    if hint in _SCALARS:
        return {"type": _SCALARS[hint]}
    return {} if hint is Any else _all_of(map(_field_as_record, json_fields(hint)))


def _field_as_record(field: JsonField) -> Schema:
    schema = json_schema(field.hint)
    if field.is_time:
        schema = json_schema(str | None if "anyOf" in schema else str)
    return schema if field.is_inlined else _record({field.name: schema}, [field.name])


def _record(properties: dict[str, Schema], required: Iterable[str]) -> Schema:
    return {"type": "object", "properties": properties, "required": sorted(required)}


def _all_of(records: Iterable[Schema]) -> Schema:
    properties: dict[str, Schema] = {}
    required: set[str] = set()
    for record in records:
        properties |= record["properties"]
        required.update(record["required"])
    return _record(properties, required)


def _any_of(schemas: Iterable[Schema]) -> Schema:
    """Several records become one with the fields of all, since an MCP reply's schema must be one object."""
    choices: list[Schema] = []
    for schema in schemas:
        choices += [each for each in schema.get("anyOf", [schema]) if each not in choices]
    if len(records := [each for each in choices if "properties" in each]) > 1:
        properties = {
            name: _any_of(each["properties"][name] for each in records if name in each["properties"])
            for record in records
            for name in record["properties"]
        }
        required = (name for name in properties if all(name in each["required"] for each in records))
        choices = [_record(properties, required), *(each for each in choices if each not in records)]
    return choices[0] if len(choices) == 1 else {"anyOf": choices}
