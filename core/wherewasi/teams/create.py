"""Starting a team."""

from wherewasi.engine import Engine
from wherewasi.model.errors import InvalidError
from wherewasi.model.ids import new_id
from wherewasi.model.teams import name_key, refuse_secrets, team_name
from wherewasi.sync import hub_client, join_hub, known_hubs
from wherewasi.sync.run import run
from wherewasi.teams.client import KnownTeam


def create(engine: Engine, given: str, hub: str | None = None, here: bool = False) -> KnownTeam:
    """On the user's hub, or on this machine if they have none."""
    refuse_secrets(name := team_name(given), "name")
    is_local = here or not (hub or any(each.url for each in known_hubs.every(engine.home)))
    with hub_client.opened(
        engine, join_hub.at_home(engine) if is_local else known_hubs.choose(engine.home, hub)
    ) as client:
        run(client, with_journal=False)
        if name_key(name) in map(name_key, client.hub.teams.values()):
            raise InvalidError(f"You are in a team named {name} already.", "Choose another name.")
        made = client.call("create_team", name=name, request_id=new_id(engine.now()))["result"]
        run(client, with_journal=False)
        return KnownTeam(made["id"], name, client.hub)
