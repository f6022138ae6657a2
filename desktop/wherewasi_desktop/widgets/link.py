"""A link that says where it leads."""

from PySide6.QtCore import QRectF, QSize, Qt, QUrl
from PySide6.QtGui import QFont, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy

from wherewasi.model.text import one_line
from wherewasi_desktop.widgets.controls import Button, smooth_painter
from wherewasi_desktop.widgets.theme import Theme, Tone
from wherewasi_desktop.widgets.tool_tips import plain_tool_tip

_INSET = 3
_ENCODED = QUrl.ComponentFormattingOption.FullyEncoded


def web_address(text: str | None) -> QUrl | None:
    """An imported finding may hold any address, and other schemes start other programs."""
    url = QUrl(text or "")
    is_web = url.isValid() and url.scheme() in ("http", "https") and url.host()
    # A name before an `@` is only ever there to be mistaken for the host.
    return url if is_web and not url.userInfo() else None


class Link(Button):
    """A button that is only its words."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.setFont(theme.small)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)

    @property
    def label(self) -> str:
        return self.text()

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(metrics.horizontalAdvance(self.text()) + 2 * _INSET + 1, metrics.height() + 4)

    def paintEvent(self, _: QPaintEvent) -> None:
        font = QFont(self.font())
        font.setUnderline(True)
        with smooth_painter(self) as painter:
            painter.setFont(font)
            painter.setPen(self._theme.colour(Tone.TEXT if self.underMouse() else Tone.ACCENT))
            painter.drawText(self.rect().adjusted(_INSET, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, self.label)
            if self.hasFocus():
                painter.setPen(QPen(self._theme.colour(Tone.ACCENT), 1.5))
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.75, 0.75, -0.75, -0.75), 4, 4)


class WebLink(Link):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.url = QUrl()

    @property
    def label(self) -> str:
        """The end of the host is what must never be cut."""
        metrics, room = self.fontMetrics(), self.width() - 2 * _INSET
        if metrics.horizontalAdvance(f"{self._host}/…") >= room:
            return metrics.elidedText(self._host, Qt.TextElideMode.ElideLeft, room)
        return metrics.elidedText(self.text(), Qt.TextElideMode.ElideRight, room)

    def lead_to(self, address: str | None, title: str) -> None:
        self.url = web_address(address) or QUrl()
        # Encoded, so that a host in letters that look like others cannot pass for another.
        self.setText(self._host + self.url.path(_ENCODED).rstrip("/").replace("&", "%26"))
        self.setAccessibleName(f"Open “{one_line(title)}” at {self._host}")
        self.setToolTip(plain_tool_tip(bytes(self.url.toEncoded().data()).decode()))
        self.setVisible(not self.url.isEmpty())

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.sizeHint().height())

    @property
    def _host(self) -> str:
        return self.url.authority(_ENCODED)
