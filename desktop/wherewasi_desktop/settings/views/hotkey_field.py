"""Setting a hotkey by pressing it."""

import sys

from PySide6.QtCore import QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence

from wherewasi.config.toml_values import Value
from wherewasi_desktop.settings.views.fields import Field
from wherewasi_desktop.widgets.controls import Button, CloseButton
from wherewasi_desktop.widgets.theme import Theme

_Key, _Held = Qt.Key, Qt.KeyboardModifier
_MODIFIERS = {
    _Held.ControlModifier: "Ctrl",
    _Held.AltModifier: "Alt",
    _Held.ShiftModifier: "Shift",
    _Held.MetaModifier: "Super",
}
# Qt calls the Command key Control there, and the Control key Meta.
_MAC_MODIFIERS = _MODIFIERS | {_Held.ControlModifier: "Cmd", _Held.MetaModifier: "Ctrl"}
_ONLY_HELD = {
    *(_Key.Key_Control, _Key.Key_Alt, _Key.Key_AltGr, _Key.Key_Shift, _Key.Key_Meta, _Key.Key_unknown),
    *(_Key.Key_Super_L, _Key.Key_Super_R, _Key.Key_Hyper_L, _Key.Key_CapsLock, _Key.Key_NumLock),
}
_OUR_NAMES = {"Ins": "Insert", "Del": "Delete", "PgUp": "PageUp", "PgDown": "PageDown", "Backtab": "Tab"}
# It holds the whole keyboard meanwhile, so it must not wait for ever.
_TIMEOUT_MS = 15_000
_HOW = "Press the new keys. Esc keeps the old ones, and Backspace turns it off."


class KeyRecorder(Button):
    recorded = Signal(object)
    listening = Signal(bool)

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__(theme)
        self._name, self.keys, self.is_listening = name, "", False
        self._timeout = QTimer(self, singleShot=True, interval=_TIMEOUT_MS)
        self._timeout.timeout.connect(self._stop)
        self.clicked.connect(lambda: self._listen(not self.is_listening))

    def show_keys(self, keys: str) -> None:
        self.keys = keys
        self.setText("Press keys…" if self.is_listening else keys or "Not set")
        self.setAccessibleName(f"{self._name}: {self.text()}")
        self.set_primary(self.is_listening)

    def sizeHint(self) -> QSize:
        return super().sizeHint().expandedTo(QSize(11 * self._theme.em, 0))

    def event(self, event: QEvent) -> bool:
        """Here, since Tab and the window's shortcuts never get as far as `keyPressEvent`."""
        if isinstance(event, QKeyEvent) and self.is_listening:
            event.accept()
            if event.type() == QEvent.Type.KeyPress and not event.isAutoRepeat():
                self._take(event)
            return True
        return super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._stop()
        super().focusOutEvent(event)

    def _take(self, event: QKeyEvent) -> None:
        modifiers = _MAC_MODIFIERS if sys.platform == "darwin" else _MODIFIERS
        held = [name for flag, name in modifiers.items() if event.modifiers() & flag]
        if (key := event.key()) in _ONLY_HELD:
            return
        self._stop()
        if key == _Key.Key_Backspace and not held:
            self.recorded.emit("")
        elif key != _Key.Key_Escape:
            name = QKeySequence(key).toString()
            self.recorded.emit("+".join((*held, _OUR_NAMES.get(name, name))))

    def _stop(self) -> None:
        if self.is_listening:
            self._listen(False)

    def _listen(self, on: bool) -> None:
        """On X11, a grab of the keyboard outranks the grab of a key, so the tray's hotkeys come here too."""
        self.is_listening = on
        if on:
            self.setFocus()
            self.grabKeyboard()
            self._timeout.start()
        else:
            self.releaseKeyboard()
            self._timeout.stop()
        self.show_keys(self.keys)
        self.listening.emit(on)


class HotkeyField(Field):
    def __init__(self, theme: Theme, key: str, title: str, about: str) -> None:
        recorder, clear = KeyRecorder(theme, title), CloseButton(theme, f"Turn off the hotkey for {title}")
        super().__init__(theme, key, title, about, recorder, clear)
        self.recorder, self._clear = recorder, clear
        (policy := clear.sizePolicy()).setRetainSizeWhenHidden(True)
        clear.setSizePolicy(policy)
        clear.setToolTip("Turn it off")
        clear.clicked.connect(self._turn_off)
        recorder.recorded.connect(self.edited)
        recorder.listening.connect(lambda on: self.message.tell(_HOW if on else ""))

    def show_value(self, value: Value) -> None:
        self.recorder.show_keys(str(value))
        self._clear.setVisible(bool(value))

    def _turn_off(self) -> None:
        self.recorder.setFocus()
        self.edited.emit("")
