import sys
from pathlib import Path

from wherewasi.system.home import Home
from wherewasi_desktop.card.explore.child import serve_tray

serve_tray(Home(*map(Path, sys.argv[1:])))
