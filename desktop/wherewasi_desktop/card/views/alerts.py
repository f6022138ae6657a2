"""Draws what is so now and needs the user, each line with its one action."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from wherewasi.model.alerts import BLOCKER, FAILURE, Alert
from wherewasi.model.text import counted, one_line
from wherewasi.model.upstream_changes import COLLISION, CONFLICT
from wherewasi_desktop.widgets.controls import Well, column, row
from wherewasi_desktop.widgets.link import Link
from wherewasi_desktop.widgets.lists import Mark, Rows, Sign
from wherewasi_desktop.widgets.text import Text
from wherewasi_desktop.widgets.theme import Theme, Tone

_ALERTS = 6
_SIGNS = {CONFLICT: Sign.ALERT, COLLISION: Sign.ALERT, BLOCKER: Sign.ALERT, FAILURE: Sign.FAILED}


class _AlertRow(QWidget):
    def __init__(self, theme: Theme, panel: "Alerts") -> None:
        super().__init__()
        self._mark, self._text = Mark(theme, theme.body), Text(theme, theme.body, lines=3)
        self.action = Link(theme)
        self.action.clicked.connect(lambda: panel.action_wanted.emit(self._alert))
        parts = row(self._mark, self._text, self.action, fill=self._text)
        for part in (self._mark, self.action):
            parts.setAlignment(part, Qt.AlignmentFlag.AlignTop)
        self._detail = Text(theme, theme.small_code, Tone.QUIET, elide=Qt.TextElideMode.ElideRight)
        under = row(self._detail, fill=self._detail, margins=(self._mark.width() + parts.spacing(), 0, 0, 0))
        column(self, parts, under, gap=0)

    def fill(self, alert: Alert, can_act: bool) -> None:
        self._alert = alert
        self._mark.fill(_SIGNS.get(alert.kind, Sign.AWAY))
        self._text.say(alert.text)
        self._detail.say(alert.detail)
        self.action.setText(alert.action)
        self.action.setAccessibleName(f"{alert.action}: {one_line(alert.text)}")
        self.action.setVisible(can_act)


class Alerts(QWidget):
    action_wanted = Signal(object)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._rows = Rows(lambda: _AlertRow(theme, self), gap=4)
        self._more = Text(theme, theme.small, Tone.QUIET)
        panel = Well(theme, Tone.ALERT_WELL, Tone.ALERT_WELL)
        column(panel, self._rows, self._more, gap=4, margins=(10, 9, 8, 7))
        column(self, panel, margins=(0, 6, 0, 0))

    def fill(self, alerts: Sequence[Alert], is_concealed: bool) -> None:
        """Draw the alerts. On a shared screen, code is not shown and an unread blocker is not dismissed."""
        shown = alerts[:_ALERTS]
        for each, alert in zip(self._rows.take(len(shown)), shown, strict=True):
            each.fill(
                alert, can_act=not (is_concealed and alert.kind in (CONFLICT, COLLISION, FAILURE, BLOCKER))
            )
        hidden = len(alerts) - len(shown)
        self._more.say(f"and {counted(hidden, 'more alert')}" if hidden else None)
        self.setVisible(bool(alerts))
