"""Other people and machines on a test's hub."""

import socket
from unittest.mock import patch

from tests.support.users import User
from wherewasi.model.checkpoint import Draft
from wherewasi.sync import all_hubs, join_hub, machines
from wherewasi.teams import checkpoints, create, folder_binding, members
from wherewasi.teams.client import known_teams


class Teammate:
    """`ben`, who owns the team `payments`. The user joins it, and their repository is bound to it."""

    def __init__(self, hub, engine, repo, role="editor"):
        self.engine = hub.person("ben")
        self.team = create.create(self.engine, "payments")
        hub.person("ana", engine, members.invite(self.engine, self.team, members.Terms(role)).code)
        folder_binding.bind(repo.path, self.team.id, self.team.name)
        repo.commit("Bind the team")

    def publish(self, summary, type="progress", branch="main"):
        checkpoints.publish(self.engine, self.team, Draft(summary, type, branch=branch))

    def timeline(self):
        return checkpoints.timeline(self.engine, known_teams(self.engine)[0]).checkpoints


class Laptop:
    """The user's other machine, with a clone of the same origin."""

    def __init__(self, hub, engine, repo, name="laptop"):
        if not repo.git("remote"):
            repo.git("remote", "add", "origin", "https://forge.test/acme/shop.git")
        self.name, self.clone = name, repo.clone(hub.folder / "other/shop")
        self.clone.git("remote", "set-url", "origin", repo.git("remote", "get-url", "origin"))
        self.engine = hub.machine("other-machine")
        code = machines.link_code(engine).code
        with self._named():
            join_hub.join(self.engine, code)

    def note(self, text):
        with self._named():
            User(self.engine).capture(self.clone, text)
        all_hubs.sync(self.engine)

    def _named(self):
        return patch.object(socket, "gethostname", lambda: self.name)
