"""Each reply has one typed definition, from which its JSON and its schemas come.

`tests.support.replies` also checks every reply that any other test gets from a command, a tool or a route.
"""

import json
from pathlib import Path
from typing import Annotated, TypedDict

import click
import pytest
from jsonschema import ValidationError
from msgspec import Struct

from tests.released import surface
from tests.support.agents import agent, step  # noqa: F401
from tests.support.commands import Cli
from tests.support.replies import assert_as_declared, command_schema
from wherewasi.model.cards import Card
from wherewasi.model.json_output import (
    Extended,
    InJson,
    Inlined,
    JsonName,
    NotInJson,
    compact_json,
    iso_time,
    valid_json,
)
from wherewasi.model.json_schema import json_schema


class Size(Struct):
    lines: int


class Edit(Struct):
    path: Path
    key: Annotated[str, JsonName("id")]
    secret: NotInJson[str]
    size: Inlined[Size]
    at: float
    undone_at: float | None = None

    @property
    def name(self) -> InJson[str]:
        return self.path.name

    @property
    def label(self) -> str:
        return f"{self.name} {self.secret}"


class Remark(TypedDict, total=False):
    note: str


EDIT = Edit(Path("cart.py"), "e1", "hunter2", Size(3), at=86_400.0)


def test_the_marks_shape_the_json_and_the_schema_alike():
    reply = Extended(EDIT, {"note": "tidy"})
    edit = {
        "path": "cart.py",
        "id": "e1",
        "lines": 3,
        "at": iso_time(86_400),
        "undone_at": None,
        "name": "cart.py",
    }
    assert valid_json(reply) == json.loads(compact_json(reply)) == edit | {"note": "tidy"}
    schema = json_schema(Extended[Edit, Remark])
    assert (list(schema["properties"]), schema["required"]) == ([*edit, "note"], sorted(edit))
    assert_as_declared(valid_json(reply), schema)


@pytest.mark.parametrize("wrong", [{"undeclared": 1}, {"at": 86_400.0}, {"lines": None}])
def test_a_reply_that_strays_from_its_type_is_caught_at_any_depth(wrong):
    with pytest.raises(ValidationError):
        assert_as_declared([valid_json(EDIT) | wrong], json_schema(list[Edit] | None))


def test_a_choice_of_replies_is_one_object_that_requires_what_all_have():
    schema = json_schema(Edit | Size)
    assert (schema["type"], schema["required"], "path" in schema["properties"]) == ("object", ["lines"], True)


def test_every_command_with_json_declares_its_reply():
    def prints_json(command):
        only_a_group = isinstance(command, click.Group) and not command.invoke_without_command
        return not only_a_group and any("--json" in each.opts for each in command.params)

    printing = [each for each in surface.commands() if prints_json(each.command)]
    assert len(printing) > 100
    assert [each.command_path for each in printing if not command_schema(each.command)] == []


def test_the_command_the_tool_and_the_route_give_the_card_that_is_declared(agent, served, repo, capsys):  # noqa: F811
    (repo.path / "cart.py").write_text("total = 0\n")
    agent.call("capture", project=repo.path, hypothesis="stale cache")
    agent.work(repo, summary="Logged the key", plan_steps=[step(1, "pending")])
    printed = Cli(capsys).json(repo, "resume")
    assert printed.keys() == json_schema(Card)["properties"].keys()
    assert printed["files"][0]["path"] == "cart.py"
    assert agent.call("resume", project=repo.path).keys() == printed.keys()
    assert served.get("/v1/card", project=str(repo.path)).keys() == {*printed, "branch_id", "shown"}
