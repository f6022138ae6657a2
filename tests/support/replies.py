"""Checks a real reply against its declared type. Every test's command, tool call and request passes here."""

import ast
import inspect
import sys
from functools import cache
from typing import get_args

from jsonschema import Draft202012Validator

from wherewasi.model.json_schema import json_schema


def assert_as_declared(reply, schema):
    """Unlike a client, this also refuses a field that the schema does not list."""
    Draft202012Validator(_closed(schema)).validate(reply)


@cache
def command_schema(command):
    """Return the schema of what a command declares, or None if it declares no reply."""
    function = inspect.unwrap(command.callback)
    declared = function.__annotations__.get("invocation")
    if not isinstance(declared, str):
        return None
    [reply] = get_args(eval(declared, _names_for_types(function.__module__)))
    return json_schema(reply)


@cache
def _names_for_types(module_name):
    """Return a module's names, with those that it imports under TYPE_CHECKING."""
    module = sys.modules[module_name]
    names = dict(vars(module))
    for statement in ast.parse(inspect.getsource(module)).body:
        if isinstance(statement, ast.If) and ast.unparse(statement.test) == "TYPE_CHECKING":
            exec(ast.unparse(statement.body), names)
    return names


def _closed(schema):
    closed = dict(schema)
    if "properties" in schema:
        closed["properties"] = {name: _closed(each) for name, each in schema["properties"].items()}
        closed["additionalProperties"] = False
    if "anyOf" in schema:
        closed["anyOf"] = [_closed(each) for each in schema["anyOf"]]
    return closed | {key: _closed(schema[key]) for key in ("items", "additionalProperties") if key in schema}
