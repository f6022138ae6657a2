"""A private desktop session with its own bus, and an X11 one with a window manager and a panel."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import pytest

_PATIENCE_SECONDS = 30
# With no service folders, nothing is started behind the tests' back.
_BUS = """<busconfig><type>session</type><listen>unix:path={socket}</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/><allow user="*"/>
</policy></busconfig>"""
_PANEL = (
    "panel_items = S\npanel_size = 40 40\npanel_position = top right horizontal\nsystray_icon_size = 32\n"
)
_FOREIGN = (
    *("WAYLAND_", "SWAYSOCK", "HYPRLAND_", "DISPLAY", "XAUTHORITY"),
    *("XDG_", "QT_", "TMUX", "SESSION_MANAGER", "KDE_", "GTK_", "GDK_"),
)


def require(*programs):
    if missing := [name for name in programs if not shutil.which(name)]:
        pytest.skip(f"needs {', '.join(missing)}")


def eventually(probe, what):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        asked_at = time.monotonic()
        if found := probe():
            return found
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        # A costly probe would take the processor from what it waits for.
        time.sleep(min(max(3 * (time.monotonic() - asked_at), 0.05), 0.3))


def end(process):
    """With everything it started, which shares its process group."""
    for number in (signal.SIGTERM, signal.SIGKILL):
        with suppress(ProcessLookupError):
            os.killpg(process.pid, number)
        with suppress(subprocess.TimeoutExpired):
            process.wait(10)


class Session:
    def __init__(self):
        require("dbus-daemon")
        self._processes = []

    def __enter__(self):
        # Not under pytest's folder, whose path is too long for a socket.
        self.folder = Path(tempfile.mkdtemp(prefix="screen-"))
        bus = f"unix:path={self.folder}/bus"
        self.environment = {
            "HOME": str(self.folder),
            "XDG_RUNTIME_DIR": str(self.folder),
            "DBUS_SESSION_BUS_ADDRESS": bus,
            "DBUS_SYSTEM_BUS_ADDRESS": bus,
            "LANG": "C.UTF-8",
            "NO_AT_BRIDGE": "1",
            "KWIN_COMPOSE": "N",
            # In each new home, Emacs would compile its libraries again, and open a window of warnings.
            "EMACS_INHIBIT_AUTOMATIC_NATIVE_COMPILATION": "1",
        }
        try:
            (self.folder / "bus.conf").write_text(_BUS.format(socket=self.folder / "bus"))
            # Its socket is there a moment before it listens, and the address is printed only after.
            with (announced := self.folder / "bus.address").open("w") as output:
                options = ("--nofork", "--print-address", f"--config-file={self.folder}/bus.conf")
                self.start("dbus-daemon", *options, stdout=output)
            eventually(announced.read_text, "the bus listens")
            self._start_desktop()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for process in reversed(self._processes):
            end(process)
        shutil.rmtree(self.folder, ignore_errors=True)

    def variables(self, **more):
        own = {name: value for name, value in os.environ.items() if not name.startswith(_FOREIGN)}
        return own | self.environment | more

    def start(self, *command, cwd="/", variables=None, **options):
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        process = subprocess.Popen(
            list(map(str, command)),
            cwd=cwd,
            env=self.variables(**(variables or {})),
            start_new_session=True,
            **quiet | options,
        )
        self._processes.append(process)
        return process

    def run(self, *command):
        done = subprocess.run(
            list(map(str, command)), env=self.variables(), capture_output=True, text=True, timeout=60
        )
        return done.stdout.strip()

    def _start_desktop(self):
        """None: it is only a bus."""


class Screen(Session):
    def __init__(self, manager="openbox", size="1280x800"):
        super().__init__()
        require("Xvfb", "xdotool", "xprop", manager)
        self._manager, self._size = manager, size

    def xdotool(self, *arguments):
        return self.run("xdotool", *arguments)

    def start_panel(self):
        require("tint2")
        (self.folder / "panel").write_text(_PANEL)
        self.start("tint2", "-c", self.folder / "panel")
        return eventually(lambda: self.window("^tint2$"), "the panel is up")

    def window(self, title):
        return self.xdotool("search", "--onlyvisible", "--name", title).partition("\n")[0]

    def await_window(self, title):
        return eventually(lambda: self.window(title), f"a window named {title} shows")

    def await_gone(self, title):
        eventually(lambda: not self.window(title), f"the window named {title} goes")

    @property
    def active(self):
        return self.xdotool("getactivewindow")

    def focus(self, window):
        def is_active():
            self.xdotool("windowactivate", window)
            return self.active == window

        eventually(is_active, "the window manager moves the focus")

    def geometry(self, window):
        """Left, top, width and height."""
        values = dict(
            line.split("=") for line in self.xdotool("getwindowgeometry", "--shell", window).split()
        )
        return tuple(int(values[name]) for name in ("X", "Y", "WIDTH", "HEIGHT"))

    def click(self, window, x, y, button=1):
        self.xdotool("mousemove", "--window", window, x, y, "click", button)

    def open_app(self, window_class, title, *command, cwd="/"):
        """An xterm that calls itself another app, for apps that cannot be installed here."""
        require("xterm")
        self.start(
            "xterm", "-class", window_class, "-name", window_class, "-T", title, "-e", *command, cwd=cwd
        )
        return self.await_window(title)

    def open_geany(self, file):
        require("geany")
        self.start("geany", "--new-instance", "--no-session", "--config", self.folder / "geany", file)
        return self.await_window(f"{file.name} - .*{file.parent.name} - Geany")

    def photograph(self, file):
        self.run("import", "-window", "root", file)

    def _start_desktop(self):
        self._start_display()
        self._start_manager()

    def _start_display(self):
        announced = self.folder / "display"
        with announced.open("w") as output:
            options = ("-screen", "0", f"{self._size}x24", "-nolisten", "tcp", "-noreset", "-dpi", "96")
            self.start("Xvfb", "-displayfd", "1", *options, stdout=output)
        self.environment["DISPLAY"] = ":" + eventually(announced.read_text, "the display is up").strip()

    def _start_manager(self):
        if self._manager == "openbox":
            # It announces itself before it is ready, and would miss a window that is mapped in between.
            self.start("openbox", "--startup", f"touch {self.folder}/ready")
            eventually((self.folder / "ready").exists, "openbox is up")
        else:
            self.manager = self.start(self._manager)
            eventually(lambda: "window id" in self.run("xprop", "-root", "_NET_ACTIVE_WINDOW"), "KWin is up")
