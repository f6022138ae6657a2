import sys
from pathlib import Path

from wherewasi.home import Home
from wherewasi_desktop.search.launch import run_for_tray

run_for_tray(Home(*map(Path, sys.argv[1:])))
