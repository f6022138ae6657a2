"""Where other apps' windows are. The window server tells anyone that much, though not their titles."""

import Quartz
from msgspec import Struct
from PySide6.QtCore import QRect

# Apps keep tool tips, status bubbles and a full-screen window's title bar in the same layer.
_LEAST_HEIGHT = 100


class Frame(Struct, frozen=True):
    number: int
    box: QRect
    """In points from the main screen's top left, as Qt's coordinates are at any scale."""


def front_frame(pid: int) -> Frame | None:
    showing = Quartz.kCGWindowListOptionOnScreenOnly | Quartz.kCGWindowListExcludeDesktopElements
    for window in Quartz.CGWindowListCopyWindowInfo(showing, Quartz.kCGNullWindowID) or ():
        if window[Quartz.kCGWindowOwnerPID] == pid and window[Quartz.kCGWindowLayer] == 0:
            bounds = window[Quartz.kCGWindowBounds]
            box = QRect(*(round(bounds[key]) for key in ("X", "Y", "Width", "Height")))
            if box.height() >= _LEAST_HEIGHT:
                return Frame(int(window[Quartz.kCGWindowNumber]), box)
    return None
