"""The panel of hubs: joining one, how sync stands, and the user's own machines."""

from collections.abc import Sequence

from msgspec import Struct
from PySide6.QtCore import QTimer, Signal, SignalInstance
from PySide6.QtWidgets import QLineEdit

from wherewasi.model import limits
from wherewasi.model.text import duration
from wherewasi_desktop.settings.views.fields import WIDE, FlagField
from wherewasi_desktop.settings.views.lists import EditableList
from wherewasi_desktop.settings.views.sync_parts import CodeRow, Confirmation, Section
from wherewasi_desktop.widgets.controls import Button
from wherewasi_desktop.widgets.form_rows import Panel, Row
from wherewasi_desktop.widgets.inputs import LineEdit, Switch
from wherewasi_desktop.widgets.lists import Rows
from wherewasi_desktop.widgets.theme import Theme, Tone

PLAIN_HTTP = "Allow plain HTTP"
_ABOUT = "A hub holds your teams, and carries your journal, which it cannot read."
_LINK_CODE = (
    f"Paste it on this page on your other machine, within {duration(limits.LINK_SECONDS)}. "
    "It holds your journal's key, so it is as secret as a password."
)
_RECOVERY_CODE = (
    "It opens your journal if every machine is lost, and is shown only now. "
    "Keep it somewhere safe: it is as secret as a password."
)


class HubLine(Struct, frozen=True):
    url: str
    status: str
    fault: str = ""
    is_revoked: bool = False
    can_link: bool = False


class _HubRow(Row):
    def __init__(self, theme: Theme, wanted: SignalInstance) -> None:
        self.forget = Button(theme, "Forget")
        super().__init__(theme, "", "", self.forget)
        self.url = ""
        self.forget.clicked.connect(lambda: wanted.emit(self.url))

    def fill(self, hub: HubLine) -> None:
        self.url = hub.url
        self.title.say(hub.url)
        self.about.say(hub.status)
        self.message.tell(hub.fault, Tone.BAD)
        self.forget.setAccessibleName(f"Forget {hub.url}")
        self.forget.setVisible(hub.is_revoked)


class _LinkRow(Row):
    def __init__(self, theme: Theme, wanted: SignalInstance) -> None:
        self.link = Button(theme, "Make a code", primary=True)
        super().__init__(theme, "Link another machine", "", self.link)
        self.url = ""
        self.link.clicked.connect(lambda: wanted.emit(self.url))

    def fill(self, hub: HubLine, is_on: bool) -> None:
        self.url = hub.url
        first = f"This turns sync on: your journal goes to {hub.url}, encrypted."
        self.about.say("It will get your whole journal, and your teams." if is_on else first)
        self.link.setAccessibleName(f"Link another machine through {hub.url}")
        self.link.setAccessibleDescription(self.about.text())


class SyncPanel(Panel):
    link_wanted = Signal(str)
    forgetting_wanted = Signal(str)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Sync", _ABOUT)
        self._make_hubs(theme)
        self._make_machines(theme)
        self._make_joining(theme)
        background = "The tray syncs after a note, when you return, and every five minutes."
        diffs = "Whole diffs go to your other machines too, encrypted. Never to a team."
        self.add(
            Section(
                theme,
                "What syncs, and when",
                FlagField(theme, "sync.background", "Sync in the background", background),
                FlagField(theme, "sync.diffs", "Sync diffs", diffs),
            )
        )
        self.fill((), is_on=False)
        self.show_link_code(None)
        self.show_recovery_code(None)

    def fill(self, hubs: Sequence[HubLine], is_on: bool) -> None:
        """`is_on` is whether the journal syncs."""
        for hub_row, hub in zip(self._hub_rows.take(len(hubs)), hubs, strict=True):
            hub_row.fill(hub)
        linkable = [each for each in hubs if each.can_link]
        for link_row, hub in zip(self._link_rows.take(len(linkable)), linkable, strict=True):
            link_row.fill(hub, is_on)
        self._hubs.setVisible(bool(hubs))
        self._own.setVisible(bool(linkable))
        self._own.group.set_shown(self.machines, is_on)

    def show_link_code(self, code: str | None) -> None:
        self.link_code.fill(code)
        self._own.group.set_shown(self.link_code, bool(code))
        self._lead_to(self.link_code)

    def show_recovery_code(self, code: str | None) -> None:
        self.recovery_code.fill(code)
        self._recovery.setVisible(bool(code))
        self._lead_to(self.recovery_code)

    def _lead_to(self, shown: CodeRow) -> None:
        if shown.isVisible():
            shown.copy.setFocus()
            QTimer.singleShot(0, self, lambda: self.reveal_wanted.emit(shown))  # once it is laid out

    def _make_hubs(self, theme: Theme) -> None:
        self.sync_now = Button(theme, "Sync now")
        self.syncing = Row(theme, "Send and receive", "", self.sync_now)
        self._hub_rows = Rows(lambda: _HubRow(theme, self.forgetting_wanted), gap=0)
        self._hubs = Section(theme, "Hubs", self._hub_rows, self.syncing)
        self.add(self._hubs)

    def _make_machines(self, theme: Theme) -> None:
        self._link_rows = Rows(lambda: _LinkRow(theme, self.link_wanted), gap=0)
        self.link_code = CodeRow(theme, "Link code", _LINK_CODE)
        self.renew = Button(theme, "New recovery code")
        self.machines = Row(theme, "Linked machines", "", self.renew)
        self.items = EditableList(theme, "Unlink", self.renew, is_verb_shown=True)
        self.question = Confirmation(theme, self.renew)
        self.machines.lines.insertWidget(1, self.items)
        self.machines.lines.insertWidget(2, self.question)
        self._own = Section(theme, "Your machines", self._link_rows, self.link_code, self.machines)
        # Apart, since it outlasts the rest when this machine unlinks itself.
        self.recovery_code = CodeRow(theme, "Recovery code", _RECOVERY_CODE)
        self._recovery = Section(theme, "If every machine is lost", self.recovery_code)
        self.add(self._recovery)
        self.add(self._own)
        self.link_code.hidden.connect(lambda: self.show_link_code(None))
        self.recovery_code.hidden.connect(lambda: self.show_recovery_code(None))

    def _make_joining(self, theme: Theme) -> None:
        self.code = LineEdit(theme, "Code", "Paste it here", WIDE)
        self.code.setEchoMode(QLineEdit.EchoMode.Password)
        self.name, self.plain = LineEdit(theme, "Your name", "As in git", WIDE), Switch(theme, PLAIN_HTTP)
        self.join = Button(theme, "Join", primary=True)
        self.joining = Row(theme, "Join with this code", "", self.join)
        self.consent = Confirmation(theme, self.join)
        self.joining.lines.insertWidget(1, self.consent)
        self.add(
            Section(
                theme,
                "Join a hub or a team",
                Row(theme, "Code", "An invite, a link code or a recovery code.", self.code),
                Row(theme, "Your name", "What teammates see, if you are new there.", self.name),
                Row(
                    theme,
                    PLAIN_HTTP,
                    "Only on a network that encrypts already, such as a tailnet.",
                    self.plain,
                ),
                self.joining,
            )
        )

    def link_row(self, url: str) -> Row:
        return next(each for each in self.findChildren(_LinkRow) if each.url == url and not each.isHidden())
