"""Starts the tray app, and stops it cleanly."""

import gc
import importlib
import signal
import socket

from wherewasi.engine import Engine
from wherewasi.git.runner import import_gitpython
from wherewasi.projects.watch import watched_checkouts
from wherewasi.system.children import ENDING_SIGNALS
from wherewasi.system.heap import share_one_heap
from wherewasi.system.home import Home
from wherewasi_desktop import platforms
from wherewasi_desktop.runtime import qt_startup

_OBJECTS_BETWEEN_COLLECTIONS = 700
# PySide6's import hook makes each library that is imported after it cost more memory.
_BEFORE_QT = (
    "concurrent.futures.thread",
    "wherewasi.editors.window_to_checkout",
    "wherewasi.capture.visits",
    "wherewasi.card.load",
    "wherewasi.local_history.keeper",
    "wherewasi_desktop.attention.rules",
    "wherewasi_desktop.card.explore.state",
    "wherewasi_desktop.runtime.file_watcher",
    "wherewasi_desktop.app.worker_timer",
)


def run_tray(home: Home) -> bool:
    """Run the tray until it is quit. Return False at once if another tray has this home."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)  # the command line trades memory for a quick start
    share_one_heap()
    with Engine(home) as engine:
        watched_checkouts(engine)  # now, so that a journal that cannot be opened is reported in the terminal
        import_gitpython()
        for name in _BEFORE_QT:
            importlib.import_module(name)
        platforms.system().prepare()
        qt_startup.drop_import_hook()
        from wherewasi_desktop.runtime import single_instance

        if not single_instance.claim(home):
            return False
        qt_startup.start_logging(home)
        _run(engine)
    return True


def _run(engine: Engine) -> None:
    from PySide6.QtCore import QSocketNotifier

    from wherewasi_desktop.app.tray_app import TrayApp
    from wherewasi_desktop.runtime.single_instance import Listener

    application = qt_startup.make_application()
    app = TrayApp(engine, platforms.system().connect_desktop())
    listener = Listener(engine.home.socket_file())
    listener.requested.connect(app.answer)

    # Python handles a signal only once it runs again, so a byte on this socket wakes Qt's loop.
    waker, woken = socket.socketpair()
    waker.setblocking(False)
    signal.set_wakeup_fd(waker.fileno())
    notifier = QSocketNotifier(woken.fileno(), QSocketNotifier.Type.Read)
    notifier.activated.connect(lambda: application.exit())
    for number in ENDING_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: None)

    app.start()
    gc.freeze()  # a full collection over every imported object would stall a paint
    application.exec()
    listener.close()
    app.stop()
