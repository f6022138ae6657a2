"""Three machines and a real ledger, with a network between them that does its worst."""

import json
import tempfile
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.clocks import Clock
from tests.support.hubs import quiet_home
from tests.support.machines import Machine, settle
from wherewasi.engine import Engine
from wherewasi.hub import dispatch, invites, served_address
from wherewasi.hub.database import HubDatabase
from wherewasi.model import limits
from wherewasi.model.errors import UnavailableError, WherewasiError
from wherewasi.model.text import DAY
from wherewasi.sync import hub_client, join_hub
from wherewasi.system.home import Home

FATES = ("arrives", "lost", "reply lost", "repeated", "repeated late", "late")
MACHINE = st.integers(0, 2)
STEPS = st.one_of(
    st.tuples(st.just("remember"), MACHINE, st.none()),
    st.tuples(st.just("revise"), MACHINE, st.integers(0, 1)),
    st.tuples(st.just("forget"), MACHINE, st.integers(0, 9)),
    st.tuples(st.just("sync"), MACHINE, st.lists(st.sampled_from(FATES), max_size=4)),
    st.tuples(st.just("sync"), MACHINE, st.lists(st.sampled_from(FATES), min_size=1, max_size=2)),
    st.tuples(st.just("deliver"), MACHINE, st.integers(0, 9)),
)


class Network:
    """`fates` has one for each coming request. Those in `delayed` arrive after later ones."""

    def __init__(self, hub_database):
        self.hub_database, self.fates, self.delayed = hub_database, [], []

    def send(self, token, action, fields):
        request = (token, action, json.loads(json.dumps(fields)))
        fate = self.fates.pop(0) if self.fates else "arrives"
        if "late" in fate:
            self.delayed.append(request)
        for _ in range({"lost": 0, "late": 0, "repeated": 2}.get(fate, 1)):
            answer = dispatch.perform(self.hub_database, *request)
        if fate in ("lost", "late", "reply lost"):
            raise UnavailableError("No answer.", "Try again.")
        return answer

    def deliver(self, choice):
        if self.delayed:
            with suppress(WherewasiError):
                dispatch.perform(self.hub_database, *self.delayed.pop(choice % len(self.delayed)))


class Line:
    def __init__(self, network, token):
        self.send = lambda action, fields: network.send(token, action, fields)
        self.close = lambda: None


def linked_machines(stack, days_off):
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    network = Network(stack.enter_context(closing(HubDatabase(folder / "hub.db"))))
    patch = stack.enter_context(pytest.MonkeyPatch.context())
    patch.setattr(hub_client, "_transport", lambda _engine, _hub, token: Line(network, token))
    patch.setattr(limits, "SYNC_PAGE_RECORDS", 2)
    served_address.save(network.hub_database, "http://127.0.0.1:1", "")
    engines = [stack.enter_context(Engine(quiet_home(Home.at(folder / it)), Clock())) for it in "abc"]
    for engine, days in zip(engines, days_off, strict=True):
        engine.now.advance(days * DAY)
    join_hub.join(
        engines[0],
        served_address.account_code(network.hub_database, invites.for_an_account(network.hub_database)),
        "a",
    )
    first = Machine(engines[0])
    return network, [first, *map(first.link, engines[1:])]


@settings(max_examples=30, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(st.lists(STEPS, min_size=15, max_size=40), st.tuples(*[st.sampled_from([0, -3, 3])] * 3))
def test_three_replicas_converge_and_lose_nothing(steps, days_off):
    with ExitStack() as stack:
        network, machines = linked_machines(stack, days_off)
        written, forgotten = {}, set()
        for number, (step, which, detail) in enumerate(steps):
            machine, text = machines[which], f"text {number}"
            if step == "remember":
                written[text] = machine.remember(text)
            elif step == "revise":
                written[text] = machine.remember(text, about="deploys", attribute=f"day {detail}")
            elif step == "forget" and (held := sorted(machine.memories().items(), key=lambda it: it[1])):
                entry_id = held[detail % len(held)][0]
                forgotten |= {it.body.get("text") for it in machine.revisions() if it.entry_id == entry_id}
                machine.forget(entry_id)
            elif step == "sync":
                network.fates = list(detail)
                with suppress(UnavailableError):
                    machine.sync()
            elif step == "deliver":
                network.deliver(detail)
        network.fates = []
        settle(*machines)
        while network.delayed:
            network.deliver(0)
        settle(*machines)

        first, *others = [(each.revisions(), each.memories()) for each in machines]
        assert others == [first, first]
        held = [each.body["text"] for each in first[0] if each.body]
        assert (len(held), forgotten & {*held}) == (len({*held}), set())
        struck = {written.get(text) for text in forgotten}
        assert {text for text, entry_id in written.items() if entry_id not in struck} <= {*held}
