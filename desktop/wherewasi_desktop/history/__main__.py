from wherewasi_desktop.history.launch import Hosted
from wherewasi_desktop.hosting import run_for_tray

run_for_tray(Hosted)
