"""What Windows says about a window. None of it waits for the window's app, which may have hung."""

from collections.abc import Callable
from ctypes import byref, create_unicode_buffer, sizeof
from pathlib import PureWindowsPath

from wherewasi.editors.app_kinds import Window
from wherewasi_desktop.platforms import NO_WINDOW, WINDOW_CLASS
from wherewasi_desktop.platforms.win32.api import Api, MonitorInfo, Rect, Word

_LONGEST_TEXT = 1024
_ROOT_OWNER = 3
_STYLE = -16
_WS_CAPTION = 0xC00000
_NEAREST_MONITOR = 2
# The one right that an ordinary process has to an elevated one.
_QUERY_LIMITED_INFORMATION = 0x1000
_CONSOLE = "consolewindowclass"
_DESKTOP = ("progman", "workerw")
# The taskbar, its hidden icons, Alt+Tab, Start and the lock screen: being there is not being anywhere else.
_PASSING_CLASSES = (
    *("shell_traywnd", "shell_secondarytraywnd", "notifyiconoverflowwindow"),
    *("toplevelwindowforoverflowxamlisland", "xamlexplorerhostislandwindow", "multitaskingviewframe"),
    *("foregroundstaging", "taskswitcherwnd", "tasklistthumbnailwnd", "windows.ui.core.corewindow"),
    "#32769",  # the root window, which can be active under wine, and takes no keys
)


def is_passing(api: Api, handle: int) -> bool:
    return _text(api.user32.GetClassNameW, handle).lower() in _PASSING_CLASSES


def process_of(api: Api, handle: int) -> int:
    api.user32.GetWindowThreadProcessId(handle, byref(pid := Word()))
    return pid.value


def main_window_of(api: Api, handle: int) -> int:
    """An editor's Find or Save dialog is still that editor. Some toolkits own all windows by a hidden one."""
    owner = api.user32.GetAncestor(handle, _ROOT_OWNER)
    return int(owner) if owner and api.user32.IsWindowVisible(owner) else handle


def monitor_of(api: Api, handle: int) -> Rect | None:
    """In the monitor's own pixels, since Qt makes the process aware of each one's scale."""
    found = MonitorInfo(sizeof(MonitorInfo))
    monitor = api.user32.MonitorFromWindow(handle, _NEAREST_MONITOR)
    return found.whole if api.user32.GetMonitorInfoW(monitor, byref(found)) else None


def describe(api: Api, handle: int) -> Window | None:
    """Of another process's window. None if that process is one of our large windows."""
    if api.user32.GetPropW(handle, WINDOW_CLASS):
        return None
    if (kind := _text(api.user32.GetClassNameW, handle).lower()) in _DESKTOP:
        return NO_WINDOW
    # A Store app's frame belongs to ApplicationFrameHost.exe, and only the window inside it to the app.
    inner = kind == "applicationframewindow" and api.user32.FindWindowExW(
        handle, None, "Windows.UI.Core.CoreWindow", None
    )
    pid = process_of(api, inner or handle)
    program = _program(api, pid)
    # A console passes for the program in it, which could be anything.
    classes = (_CONSOLE,) if kind == _CONSOLE else (program.name, program.stem) if program else ()
    title = _text(api.user32.GetWindowTextW, handle)
    return Window(handle, classes, title, pid or None, _is_fullscreen(api, handle))


def _text(read: Callable[..., int], handle: int) -> str:
    text = create_unicode_buffer(_LONGEST_TEXT)
    return text.value if read(handle, text, len(text)) else ""


def _program(api: Api, pid: int) -> PureWindowsPath | None:
    if not (process := api.kernel32.OpenProcess(_QUERY_LIMITED_INFORMATION, False, pid)):
        return None
    path = create_unicode_buffer(_LONGEST_TEXT)
    is_read = api.kernel32.QueryFullProcessImageNameW(process, 0, path, byref(Word(len(path))))
    api.kernel32.CloseHandle(process)
    return PureWindowsPath(path.value.lower()) if is_read else None


def _is_fullscreen(api: Api, handle: int) -> bool:
    """A maximised window covers the monitor too where the taskbar hides itself, but it keeps its caption."""
    if api.user32.GetWindowLongW(handle, _STYLE) & _WS_CAPTION == _WS_CAPTION:
        return False
    if not api.user32.GetWindowRect(handle, byref(box := Rect())) or not (whole := monitor_of(api, handle)):
        return False
    margins = (whole.left - box.left, whole.top - box.top, box.right - whole.right, box.bottom - whole.bottom)
    return bool(min(margins) >= 0)
