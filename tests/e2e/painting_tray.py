"""`painting_tray.py FILE PROGRAM tray` runs the real tray, and lists in FILE each text that it paints."""

import runpy
import sys
from pathlib import Path

from wherewasi_desktop.widgets.text import Text


def paint_and_list(self, event):
    paint(self, event)
    with listed.open("a") as file:
        print(self.text(), file=file)


listed, paint, sys.argv = Path(sys.argv[1]), Text.paintEvent, sys.argv[2:]
Text.paintEvent = paint_and_list
runpy.run_path(sys.argv[0], run_name="__main__")
