"""The baseline: a Qt tray icon and nothing else. With `windows`, it also shows a plain card and prompt."""

import sys

from PySide6.QtCore import QSocketNotifier, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QMenu, QSystemTrayIcon, QVBoxLayout, QWidget

FLOATING = Qt.WindowType.FramelessWindowHint | Qt.WindowType.WindowStaysOnTopHint


def make_window(title, flags, content, *geometry):
    window = QWidget(None, FLOATING | flags)
    window.setWindowTitle(title)
    window.setPalette(Qt.GlobalColor.white)
    QVBoxLayout(window).addWidget(content)
    window.setGeometry(*geometry)
    return window


def follow_desktop():
    from Xlib import XK, X, display

    passive = Qt.WindowType.Tool | Qt.WindowType.WindowDoesNotAcceptFocus
    card = make_window("Where was I?", passive, QLabel("A hypothesis"), 798, 380, 462, 400)
    card.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
    prompt = make_window("What were you thinking?", Qt.WindowType.Dialog, QLineEdit(), 408, 200, 462, 150)
    connection = display.Display()
    root, active = connection.screen().root, connection.get_atom("_NET_ACTIVE_WINDOW")
    root.change_attributes(event_mask=X.PropertyChangeMask)
    key = connection.keysym_to_keycode(XK.XK_w)
    root.grab_key(key, X.ControlMask | X.Mod1Mask, False, X.GrabModeAsync, X.GrabModeAsync)
    connection.sync()

    def handle():
        while connection.pending_events():
            event = connection.next_event()
            if event.type == X.KeyPress:
                prompt.show()
                prompt.raise_()
                prompt.activateWindow()
            elif event.type == X.PropertyNotify and event.atom == active:
                window = root.get_full_property(active, X.AnyPropertyType).value[0]
                classes = window and connection.create_resource_object("window", window).get_wm_class()
                if classes and classes[0] in ("geany", "firefox"):
                    card.setVisible(classes[0] == "geany")

    prompt.keyPressEvent = lambda event: event.key() == Qt.Key.Key_Escape and prompt.hide()
    notifier = QSocketNotifier(connection.fileno(), QSocketNotifier.Type.Read, application)
    notifier.activated.connect(handle)


application = QApplication([])
application.setQuitOnLastWindowClosed(False)
square = QPixmap(32, 32)
square.fill(Qt.GlobalColor.blue)
icon, menu = QSystemTrayIcon(QIcon(square)), QMenu()
menu.addAction("Quit")
icon.setContextMenu(menu)
icon.show()
if "windows" in sys.argv:
    follow_desktop()
application.exec()
