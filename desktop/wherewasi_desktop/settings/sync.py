"""Joining, syncing, linking and unlinking, for the Sync panel."""

import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from wherewasi.engine import Engine
from wherewasi.model.errors import WherewasiError
from wherewasi.model.hub_protocol import LINKING, REVOKED, Code
from wherewasi.model.text import ago, counted
from wherewasi.search import worker_schedule
from wherewasi.sync import all_hubs, join_hub, machines
from wherewasi.sync.status import HubStatus, hub_statuses
from wherewasi_desktop.runtime.workers import EngineWorker
from wherewasi_desktop.settings.views.lists import EditableItem
from wherewasi_desktop.settings.views.sync import PLAIN_HTTP, HubLine, SyncPanel
from wherewasi_desktop.widgets.form_rows import Message
from wherewasi_desktop.widgets.theme import Tone

Result = TypeVar("Result")
_Outcome = tuple[all_hubs.Synced, dict[str, WherewasiError]]

_TICK_IT = f"Have the hub served with TLS. On a network that encrypts already, turn on “{PLAIN_HTTP}”."
_JOIN_AGAIN = "Join again below with a new code, or forget this hub."
_UNLINKING = (
    "It keeps the notes that it has, and can read none that you write later. "
    "The key changes, and a new recovery code replaces the old one."
)


class SyncController:
    def __init__(self, panel: SyncPanel, store: EngineWorker, network: EngineWorker) -> None:
        """What is stored is read apart from the network, so that a slow hub does not hold it up."""
        self._panel, self._store, self._network = panel, store, network
        self._statuses: list[HubStatus] = []
        self._faults: dict[str, WherewasiError] = {}
        self._machines: dict[str, machines.Machine] = {}
        self._busy: set[Message] = set()
        self._is_listing = self._is_list_due = self._was_warned = False
        for signal in (panel.join.clicked, panel.code.returnPressed, panel.name.returnPressed):
            signal.connect(self._join)
        panel.sync_now.clicked.connect(self._sync)
        panel.link_wanted.connect(self._link)
        panel.forgetting_wanted.connect(self._forget)
        panel.items.removal_wanted.connect(self._ask_to_unlink)
        panel.renew.clicked.connect(self._ask_to_renew)

    def visit(self) -> None:
        """The hub is asked for the machines once a visit, and while a link code waits to be used."""
        self._is_list_due = True

    def read(self) -> None:
        self._store.run(hub_statuses, self._show, self._panel.joining.message.tell_error)

    def objection_to_closing(self) -> str | None:
        """Once, where a recovery code would be lost."""
        panel = self._panel
        if self._was_warned:
            return None
        if panel.recovery_code.is_at_risk:
            self._was_warned = True
            return "The recovery code under Devices has not been copied. Close again to go without it."
        if self._busy - {panel.syncing.message}:
            self._was_warned = True
            return "The hub has not answered yet. Close again to go without its answer."
        return None

    def _show(self, found: list[HubStatus]) -> None:
        was_on, before = self._is_on, {each.url: each.synced_at for each in self._statuses}
        self._statuses = found
        for each in found:
            if each.synced_at != before.get(each.url, each.synced_at):  # the tray has got through since
                self._faults.pop(each.url, None)
        self._panel.fill([self._line(each) for each in found], self._is_on)
        if self._is_on and (self._is_list_due or not was_on or self._panel.link_code.isVisible()):
            self._list_machines()

    @property
    def _is_on(self) -> bool:
        return any(each.journal for each in self._statuses)

    def _line(self, hub: HubStatus) -> HubLine:
        fault = self._faults.get(hub.url)
        is_revoked = fault is not None and fault.reason == REVOKED
        status = hub.sentence(time.time()).replace(f"{hub.url}, as", "You are", 1)
        can_link = not is_revoked and (hub.journal or not self._is_on)
        words = f"{fault.message} {_JOIN_AGAIN if is_revoked else fault.hint}" if fault else ""
        return HubLine(hub.url, status, words, is_revoked, can_link)

    def _list_machines(self) -> None:
        def listed(found: list[machines.Machine]) -> None:
            self._is_listing, self._machines = False, {each.id: each for each in found}
            self._panel.machines.about.say(None)
            self._panel.items.fill([_item(each) for each in found])

        def failed(error: WherewasiError) -> None:
            self._is_listing = False
            self._panel.machines.about.say(f"They cannot be listed now. {error.message}")
            if error.reason == REVOKED:
                self._faults |= {each.url: error for each in self._statuses if each.journal}
                self._panel.show_link_code(None)
                self.read()

        if not self._is_listing:
            self._is_listing, self._is_list_due = True, False
            self._network.run(machines.machines, listed, failed)

    def _ask(
        self, message: Message, doing: str, task: Callable[[Engine], Result], then: Callable[[Result], None]
    ) -> None:
        """A second press meanwhile does nothing."""

        def ended(finish: Callable[[], None]) -> None:
            self._busy.discard(message)
            self._is_list_due = True
            message.tell("")
            finish()
            self.read()

        if message not in self._busy:
            self._busy.add(message)
            self._was_warned = False
            message.tell(doing)
            self._network.run(
                task,
                lambda result: ended(partial(then, result)),
                lambda error: ended(partial(message.tell_error, _in_our_words(error))),
            )

    def _join(self) -> None:
        panel = self._panel
        code, name, plain = panel.code.text(), panel.name.text().strip() or None, panel.plain.isChecked()
        if not code.strip():
            panel.joining.message.tell("Paste a code first.", Tone.CAUTION)
            return panel.code.setFocus()
        try:
            read = Code.read(code)
        except WherewasiError as error:
            return panel.joining.message.tell_error(error)
        task = partial(join_hub.join, given=code, name=name, allow_http=plain)
        join = partial(self._ask, panel.joining.message, "Joining…", task, self._joined)
        if read.is_personal:
            return panel.consent.ask(f"{LINKING} Sync through {read.url}?", "Yes, I made it", join)
        return join()

    def _joined(self, joined: join_hub.Joined) -> None:
        panel, team = self._panel, f" You are in {joined.team}." if joined.team else ""
        panel.code.show_text("")
        panel.name.show_text("")
        panel.plain.setChecked(False)
        panel.joining.message.tell(f"Joined {joined.hub} as {joined.name}.{team}", Tone.GOOD)
        self._faults.pop(joined.hub, None)
        if joined.journal:
            self._sync()

    def _sync(self) -> None:
        self._ask(self._panel.syncing.message, "Syncing…", _sync_and_index, self._synced)

    def _synced(self, outcome: _Outcome) -> None:
        done, self._faults = outcome
        parts = [
            f"{count:,} {what}"
            for count, what in (
                *((done.sent, "sent"), (done.added, "new"), (done.revised, "revised")),
                *((done.erased, "erased"), (done.team_news, "changed in your teams")),
            )
            if count
        ]
        words = f"Synced: {', '.join(parts)}." if parts else "" if self._faults else "Up to date."
        if done.unreadable:
            words += f" {counted(done.unreadable, 'record')} on the hub could not be opened: no key fits."
        self._panel.syncing.message.tell(words, Tone.CAUTION if done.unreadable else Tone.GOOD)

    def _link(self, url: str) -> None:
        def made(codes: machines.Codes) -> None:
            if codes.recovery_code:
                self._panel.show_recovery_code(codes.recovery_code)
            self._panel.show_link_code(codes.code)
            self._sync()  # so that the other machine finds the journal there

        self._ask(
            self._panel.link_row(url).message,
            "Asking the hub…",
            lambda it: machines.link_code(it, url),
            made,
        )

    def _ask_to_unlink(self, machine_id: str) -> None:
        machine = self._machines[machine_id]
        named = "this machine" if machine.is_this else machine.name
        self._panel.question.ask(
            f"Unlink {named}? {_UNLINKING}", "Yes, unlink it", partial(self._unlink, machine_id)
        )

    def _unlink(self, machine_id: str) -> None:
        def done(unlinked: machines.Unlinked) -> None:
            self._panel.machines.message.tell(f"Unlinked {unlinked.machine.name}.", Tone.GOOD)
            self._panel.show_link_code(None)  # it holds the old key
            self._panel.show_recovery_code(unlinked.recovery_code)

        self._ask(
            self._panel.machines.message, "Unlinking…", lambda it: machines.unlink(it, machine_id), done
        )

    def _ask_to_renew(self) -> None:
        panel = self._panel
        renew = partial(
            self._ask,
            panel.machines.message,
            "Asking the hub…",
            machines.recovery_code,
            panel.show_recovery_code,
        )
        panel.question.ask(
            "Make a new recovery code? The old one will stop working.", "Yes, replace it", renew
        )

    def _forget(self, url: str) -> None:
        self._ask(
            self._panel.joining.message,
            "Forgetting…",
            lambda it: join_hub.leave(it, url, force=True),
            lambda _: self._forgotten(url),
        )

    def _forgotten(self, url: str) -> None:
        self._faults.pop(url, None)
        self._panel.joining.message.tell(f"Forgot {url}. Your journal here is as it was.", Tone.GOOD)


def _sync_and_index(engine: Engine) -> _Outcome:
    done, faults = all_hubs.sync_each(engine)
    if done.added + done.revised and worker_schedule.is_model_wanted(engine):
        worker_schedule.start(engine)
    return done, faults


def _item(machine: machines.Machine) -> EditableItem:
    linked = f"linked {ago(time.time() - machine.linked_at)}"
    return EditableItem(machine.id, f"{machine.name} (this one)" if machine.is_this else machine.name, linked)


def _in_our_words(error: WherewasiError) -> WherewasiError:
    """In place of a remedy that names an option, which this user never typed."""
    return WherewasiError(error.message, _TICK_IT) if "--allow-http" in error.hint else error
