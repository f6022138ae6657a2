from wherewasi_desktop.runtime.window_main import run_for_tray
from wherewasi_desktop.welcome.launch import Hosted

run_for_tray(Hosted)
