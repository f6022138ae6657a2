"""Finding the shell of a Windows Terminal window, on real Win32 windows that are set up as it does."""

from tests.support.desktop import Screen
from tests.support.wine import windows_path

_WINDOWS = """
import ctypes, sys
from wherewasi_desktop.platforms.win32.api import Api, WindowClass

api = Api()
procedure = ctypes.cast(api.user32.DefWindowProcW, ctypes.c_void_p)


def open_window(kind, owner=None):
    api.user32.RegisterClassW(ctypes.byref(WindowClass(procedure=procedure, name=kind)))
    popup = 0x80000000
    return api.user32.CreateWindowExW(0, kind, "", popup, 0, 0, 0, 0, owner, None, None, None)


if __name__ == "__main__":
    print(open_window("PseudoConsoleWindow", int(sys.argv[1])), flush=True)
    sys.stdin.read()
"""


def test_a_window_shows_the_consoles_that_it_owns_whoever_started_them(wine, tmp_path):
    (tmp_path / "windows.py").write_text(_WINDOWS)
    for name in ("shop", "blog"):
        (tmp_path / name).mkdir()
    code = """
        import json, os, psutil, subprocess, sys
        from wherewasi.editors.app_kinds import Window
        from wherewasi.editors.terminals import foreground_job
        from windows import open_window

        # Wine lacks the call by which psutil reads a program's name.
        psutil.Process.name = lambda process: os.path.basename(process.cmdline()[0])
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        terminal = subprocess.Popen([sys.executable, "-c", "import sys; sys.stdin.read()"], **pipes)
        windows = {folder: open_window("CASCADIA_HOSTING_WINDOW_CLASS") for folder in ("shop", "blog")}
        jobs = [
            subprocess.Popen([sys.executable, "../windows.py", str(window)], cwd=folder, **pipes)
            for folder, window in windows.items()
        ]
        assert all(int(job.stdout.readline()) for job in jobs)
        found = [foreground_job(Window(it, (), "", terminal.pid)) for it in windows.values()]
        print(json.dumps([str(job.folder) for job in found]))
        for process in (terminal, *jobs):
            process.communicate()
        """
    with Screen() as screen:
        shown = wine.on(screen)
        try:
            folders = shown.json(code, cwd=tmp_path)
        finally:
            shown.stop()
    assert folders == [windows_path(tmp_path / name) for name in ("shop", "blog")]
