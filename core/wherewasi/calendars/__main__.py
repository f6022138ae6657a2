"""The tray's child process. It takes the addresses from config.toml, since anyone can read a command line."""

import sys
import time
from pathlib import Path

from wherewasi.calendars.refresh import refresh
from wherewasi.config import load_settings
from wherewasi.model.errors import WherewasiError
from wherewasi.model.text import well_formed
from wherewasi.system.home import Home

if __name__ == "__main__":
    home = Home(*map(Path, sys.argv[1:]))
    try:
        refresh(home, load_settings(home.config_file).calendar, time.time, only_stale=True)
    except WherewasiError as error:
        sys.stdout.buffer.write(well_formed(f"{error.message} {error.hint}\n").encode())
        sys.exit(1)
