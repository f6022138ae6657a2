"""From the user's action to pixels on the screen, seen from outside through the X server."""

import statistics
import sys
import time
from contextlib import closing
from pathlib import Path

from Xlib import XK, X, display
from Xlib.ext import xtest
from Xlib.protocol.event import ClientMessage

from tests.benchmarks.figures import Figure
from tests.support.desktop import Screen, end
from tests.support.desktop_desk import FILE, Desk
from tests.support.repos import Repo
from wherewasi.system.home import Home

BARE_QT = (sys.executable, Path(__file__).with_name("bare_qt.py"))
ROUNDS = 25
THREADS = 12
# On a window's left margin. The desktop is black there until the window has painted.
ON_CARD, ON_PROMPT, ON_SWITCHER = (803, 740), (413, 260), (640, 400)


def measure(folder):
    with Screen() as screen, closing(display.Display(screen.environment["DISPLAY"])) as connection:
        screen.start_panel()
        desk = Desk(screen, Home.at(folder / "home"), Repo.new(folder / "shop"))
        for number in range(4):
            desk.repo.write({f"part{number}.py": "def total(order):\n    return order.sum\n"})
            desk.command("capture", f"Idea {number}: the cart drops its last line -> log the totals")
        for number in range(THREADS):
            desk.repo.git("switch", "--quiet", "-c", f"work-{number}", "main")
            desk.command("capture", f"Part {number} rounds the total twice")
        desk.repo.git("switch", "--quiet", "main")
        stopwatch = make_stopwatch(screen, connection, f"{FILE} - {desk.repo.path} - Geany")

        bare = screen.start(*BARE_QT, "windows")
        time.sleep(3)
        baselines = stopwatch.card(), stopwatch.prompt()
        end(bare)
        desk.configure(away_after=1, min_work=600)
        desk.start_tray()
        time.sleep(3)
        card, prompt = stopwatch.card(), stopwatch.prompt()
        switcher = stopwatch.prompt(XK.XK_j, ON_SWITCHER)
    yield Figure("Editor focus to painted card", card, "ms", baselines[0], "a bare Qt window", 3)
    yield Figure("Hotkey to painted, focused prompt", prompt, "ms", baselines[1], "a bare Qt window", 3)
    yield Figure("Hotkey to painted, focused switcher", switcher, "ms", baselines[1], "a bare Qt window", 3)


def make_stopwatch(screen, connection, editors_title):
    editor = screen.open_app("geany", editors_title, "cat")
    browser = screen.open_app("firefox", "Weather", "cat")
    for window in (editor, browser):
        screen.xdotool("windowsize", window, 200, 100, "windowmove", window, 10, 30)
    return Stopwatch(connection, int(editor), int(browser))


class Stopwatch:
    def __init__(self, connection, editor, browser):
        self._connection, self._root = connection, connection.screen().root
        self._editor, self._browser = editor, browser
        self._active = connection.get_atom("_NET_ACTIVE_WINDOW")

    def card(self):
        def one_round():
            self._activate(self._browser)
            time.sleep(1.3)
            taken = self._time(lambda: self._activate(self._editor), lambda: self._is_painted(ON_CARD))
            time.sleep(0.2)
            return taken

        return statistics.median(one_round() for _ in range(ROUNDS))

    def prompt(self, key=XK.XK_w, spot=ON_PROMPT):
        def is_ready():
            active = self._root.get_full_property(self._active, X.AnyPropertyType).value[0]
            return active not in (0, self._editor) and self._is_painted(spot)

        def one_round():
            taken = self._time(lambda: self._press(XK.XK_Control_L, XK.XK_Alt_L, key), is_ready)
            time.sleep(0.3)
            self._press(XK.XK_Escape)
            time.sleep(0.4)
            return taken

        return statistics.median(one_round() for _ in range(ROUNDS))

    def _time(self, action, is_done):
        assert not is_done()
        started = time.perf_counter()
        action()
        while not is_done():
            assert time.perf_counter() - started < 10, "the window never appeared"
            time.sleep(0.0005)
        return (time.perf_counter() - started) * 1000

    def _is_painted(self, spot):
        pixel = self._root.get_image(*spot, 1, 1, X.ZPixmap, 0xFFFFFF).data
        return any(pixel.encode() if isinstance(pixel, str) else pixel)

    def _activate(self, window):
        request = ClientMessage(window=window, client_type=self._active, data=(32, [2, 0, 0, 0, 0]))
        self._root.send_event(request, X.SubstructureRedirectMask | X.SubstructureNotifyMask)
        self._connection.flush()

    def _press(self, *symbols):
        codes = [self._connection.keysym_to_keycode(symbol) for symbol in symbols]
        for kind, order in (X.KeyPress, codes), (X.KeyRelease, codes[::-1]):
            for code in order:
                xtest.fake_input(self._connection, kind, code)
        self._connection.flush()
