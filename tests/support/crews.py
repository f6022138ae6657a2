"""A team on a hub, with a member in each role."""

from dataclasses import dataclass

import pytest

from tests.support.hubs import Hub
from wherewasi.engine import Engine
from wherewasi.model.checkpoint import Draft
from wherewasi.model.errors import WherewasiError
from wherewasi.teams import checkpoints, create, members
from wherewasi.teams.choose import find_team


@dataclass
class Mate:
    engine: Engine
    team_name: str = "crew"

    @property
    def team(self):
        return find_team(self.engine, self.team_name, None)

    def do(self, operation, *arguments, **options):
        return operation(self.engine, self.team, *arguments, **options)

    def publish(self, summary, type="decision", **fields):
        return self.do(checkpoints.publish, Draft(summary, type, **fields)).id

    def timeline(self, **wanted):
        return self.do(checkpoints.timeline, checkpoints.Wanted(**wanted))

    def statuses(self, **wanted):
        return {each.said.summary: each.status for each in self.timeline(**wanted).checkpoints}

    def roles(self):
        return {each.name: each.role for each in self.do(members.roster).members}

    def invite(self, role="viewer", **terms):
        return self.do(members.invite, members.Terms(role, **terms)).code


@dataclass
class Crew:
    hub: Hub
    ana: Mate
    """The owner, on the test's own home."""

    @classmethod
    def start(cls, hub, engine):
        create.create(hub.person("ana", engine), "crew")
        return cls(hub, Mate(engine))

    def add(self, name, role="editor"):
        return Mate(self.hub.person(name, code=self.ana.invite(role)))


def refusal(operation, *arguments, **options):
    """Its code and its reason. It also checks that there is a remedy."""
    with pytest.raises(WherewasiError) as caught:
        operation(*arguments, **options)
    assert caught.value.hint
    return caught.value.code, caught.value.reason


@pytest.fixture
def crew(sqlite_hub, engine):
    return Crew.start(sqlite_hub, engine)


@pytest.fixture
def crew_on_each(hub, engine):
    """On each database."""
    return Crew.start(hub, engine)
