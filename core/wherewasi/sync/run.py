"""A sync with one hub. Each round is one request for all spaces, so with nothing new there is only one."""

import gc
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Any

from msgspec.structs import asdict, replace

from wherewasi.model import limits
from wherewasi.model.errors import NotFoundError, UnavailableError
from wherewasi.model.hub_protocol import OK, REMOVED, REWOUND
from wherewasi.store.outbox import Bookmark
from wherewasi.sync import known_hubs, team_copy
from wherewasi.sync.hub_client import HubClient
from wherewasi.sync.personal import PersonalSync
from wherewasi.sync.team_copy import Replica

Progress = Callable[[str, int, int], None]
_MOST_RESTARTS = 8


def run(client: HubClient, with_journal: bool, progress: Progress = lambda *_: None) -> Counter[str]:
    personal = PersonalSync(client) if with_journal and client.hub.ring else None
    with ExitStack() as stack:
        teams, goes_on, restarts = _Teams(client, stack), True, 0
        while goes_on:
            answer = client.call("sync", personal=personal and personal.request(), teams=teams.request())
            parts = filter(None, (answer["personal"], *answer["teams"].values()))
            if (restarts := restarts + any(each["state"] != OK for each in parts)) > _MOST_RESTARTS:
                raise UnavailableError("The hub keeps losing what it is sent.", "Tell its operator.")
            goes_on = teams.take(answer["teams"])
            if personal:
                goes_on |= personal.take(answer["personal"])
                progress(
                    f"Syncing: {personal.counts['sent']:,} sent, {personal.counts['added']:,} received", 0, 0
                )
            if goes_on:
                gc.collect(0)  # httpx holds each page in a cycle, and the command line seldom collects
        if answer["name"] != client.hub.name:
            client.keep(name=answer["name"])
        teams.finish_erasing(must_succeed=with_journal)
    return (personal.counts if personal else Counter[str]()) + Counter(team_news=teams.arrived)


class _Teams:
    def __init__(self, client: HubClient, stack: ExitStack) -> None:
        self._client, self._stack = client, stack
        self._open = {team_id: self._replica(team_id) for team_id in client.hub.teams}
        self._asked: dict[str, Bookmark] = {}
        self.arrived = 0

    def request(self) -> dict[str, Any]:
        self._asked = {team_id: replica.bookmark for team_id, replica in self._open.items()}
        return {team_id: asdict(mark) for team_id, mark in self._asked.items()}

    def take(self, pages: dict[str, Any]) -> bool:
        goes_on = False
        for team_id, page in pages.items():
            if page["state"] != OK and team_id not in self._open:
                continue
            if page["state"] == REWOUND and _hand_back(self._client, self._open[team_id]):
                goes_on = True
            elif page["state"] in (REWOUND, REMOVED):
                self._leave(team_id)
            else:
                goes_on |= self._read(team_id, page)
        return goes_on

    def finish_erasing(self, must_succeed: bool) -> None:
        """Finish the erasures in each copy. A read need not fail for one, since it stays due."""
        for replica in self._open.values():
            try:
                replica.finish_erasing()
            except UnavailableError:
                if must_succeed:
                    raise

    def _read(self, team_id: str, page: dict[str, Any]) -> bool:
        if team_id not in self._open:
            self._refuse_anothers(team_id)
            self._open[team_id] = self._replica(team_id)
        replica = self._open[team_id]
        self.arrived += replica.take_page(self._asked.get(team_id, Bookmark()), page)
        if (name := replica.name) != self._client.hub.teams.get(team_id):
            self._list(lambda teams: teams | {team_id: name})
        return bool(page["more"])

    def _refuse_anothers(self, team_id: str) -> None:
        """A team's id is no secret. A hub that took it for its own would be handed back the team's copy."""
        hub = self._client.hub
        for other in known_hubs.every(self._client.engine.home):
            if other.id != hub.id and team_id in other.teams:
                raise UnavailableError(
                    f"{hub.label} claims {other.teams[team_id]}, which you have on another hub.",
                    "Nothing of it was sent. `wherewasi hub leave --force --hub URL` drops the false one.",
                )

    def _leave(self, team_id: str) -> None:
        # The copy goes first: once the team is off the list, nothing would come back for it.
        with self._open.pop(team_id) as replica:
            replica.erase()
        team_copy.discard(self._client.engine.home, team_id)
        self._list(lambda teams: {key: name for key, name in teams.items() if key != team_id})

    def _list(self, changed: Callable[[dict[str, str]], dict[str, str]]) -> None:
        client = self._client
        client.hub = known_hubs.change(
            client.engine.home, client.hub, lambda it: replace(it, teams=changed({**it.teams}))
        )

    def _replica(self, team_id: str) -> Replica:
        return self._stack.enter_context(Replica(self._client.engine, team_id))


def _hand_back(client: HubClient, replica: Replica) -> bool:
    """False if the user turns out not to be in the team."""
    try:
        answers = [
            client.call("hand_back", team_id=replica.id, payloads=each) for each in _pages(replica.payloads())
        ]
    except NotFoundError:
        return False
    if answers:
        replica.rewind(answers[-1]["acknowledged"])
    return bool(answers)


def _pages(payloads: Iterator[str]) -> Iterator[list[str]]:
    page: list[str] = []
    size = 0
    for payload in payloads:
        page.append(payload)
        if (size := size + len(payload)) >= limits.SYNC_PAGE_BYTES or len(page) == limits.SYNC_PAGE_RECORDS:
            yield page
            page, size = [], 0
    if page:
        yield page
