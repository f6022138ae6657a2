"""Colours and fonts, following the system's."""

from collections.abc import Callable, Mapping
from enum import Enum, auto

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontInfo, QGuiApplication, QPalette

from wherewasi.model.coverage import GAP, RICH, SPARSE
from wherewasi_desktop.platforms.windowing import Windowing

_SMALLEST_POINTS = 10.5
_MID_LIGHTNESS = 128


class Tone(Enum):
    SURFACE = auto()
    WELL = auto()
    ALERT_WELL = auto()
    RULE = auto()
    TEXT = auto()
    QUIET = auto()
    ACCENT = auto()
    ON_ACCENT = auto()
    GOOD = auto()
    CAUTION = auto()
    BAD = auto()


LIGHT: Mapping[Tone, str] = {
    Tone.SURFACE: "#ffffff",
    Tone.WELL: "#f3f4f6",
    Tone.ALERT_WELL: "#fdf2f0",
    Tone.RULE: "#dcdfe4",
    Tone.TEXT: "#1a1c20",
    Tone.QUIET: "#5f6672",
    Tone.ACCENT: "#2a5bd0",
    Tone.ON_ACCENT: "#ffffff",
    Tone.GOOD: "#177535",
    Tone.CAUTION: "#965800",
    Tone.BAD: "#c22f2f",
}
DARK: Mapping[Tone, str] = {
    Tone.SURFACE: "#202125",
    Tone.WELL: "#2b2d33",
    Tone.ALERT_WELL: "#35282a",
    Tone.RULE: "#3d4048",
    Tone.TEXT: "#eceef2",
    Tone.QUIET: "#a3a9b5",
    Tone.ACCENT: "#86a8ff",
    Tone.ON_ACCENT: "#11141c",
    Tone.GOOD: "#62cf85",
    Tone.CAUTION: "#e9b255",
    Tone.BAD: "#f58b82",
}
BAND_TONES = {RICH: Tone.GOOD, SPARSE: Tone.CAUTION, GAP: Tone.BAD}


class Theme(QObject):
    changed = Signal()

    def __init__(self, mode: str = "system", windowing: Windowing | None = None) -> None:
        super().__init__()
        self.windowing = windowing or Windowing()
        self.body = self._font(1)
        self.strong = self._font(1, QFont.Weight.DemiBold)
        self.small = self._font(0.9)
        self.tiny = self._font(0.8)
        self.caption = self._font(0.84, QFont.Weight.DemiBold)
        self.field = self._font(1.1)
        self.title = self._font(1.1, QFont.Weight.DemiBold)
        self.headline = self._font(1.4, QFont.Weight.DemiBold)
        self.code = self._font(0.9, fixed=True)
        self.small_code = self._font(0.82, fixed=True)
        self.em = QFontInfo(self.body).pixelSize()
        self.set_mode(mode)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._refresh)

    def set_mode(self, mode: str) -> None:
        self._mode = mode
        self._refresh()

    def follow(self, restyle: Callable[[], None]) -> None:
        """Call a widget's method now, and again whenever the colours change."""
        self.changed.connect(restyle)
        restyle()

    def colour(self, tone: Tone) -> QColor:
        return self._colours[tone]

    def tint(self, tone: Tone, strength: float) -> QColor:
        """A wash of it, to go behind text."""
        colour = QColor(self._colours[tone])
        colour.setAlphaF(strength)
        return colour

    def text_palette(self) -> QPalette:
        """For the widgets that Qt paints itself."""
        palette = QPalette()
        for role, tone in (
            (QPalette.ColorRole.Base, Tone.SURFACE),
            (QPalette.ColorRole.Text, Tone.TEXT),
            (QPalette.ColorRole.PlaceholderText, Tone.QUIET),
            (QPalette.ColorRole.Highlight, Tone.ACCENT),
            (QPalette.ColorRole.HighlightedText, Tone.ON_ACCENT),
        ):
            palette.setColor(role, self.colour(tone))
        return palette

    def _refresh(self) -> None:
        is_dark = self._mode == "dark" or (self._mode == "system" and _system_is_dark())
        self._colours = {tone: QColor(value) for tone, value in (DARK if is_dark else LIGHT).items()}
        self.changed.emit()

    @staticmethod
    def _font(scale: float, weight: QFont.Weight = QFont.Weight.Normal, fixed: bool = False) -> QFont:
        system = QGuiApplication.font()
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont) if fixed else QFont(system)
        font.setPointSizeF(max(system.pointSizeF(), _SMALLEST_POINTS) * scale)
        font.setWeight(weight)
        return font


def _system_is_dark() -> bool:
    scheme = QGuiApplication.styleHints().colorScheme()
    if scheme == Qt.ColorScheme.Unknown:
        return QGuiApplication.palette().window().color().lightness() < _MID_LIGHTNESS
    return scheme == Qt.ColorScheme.Dark
