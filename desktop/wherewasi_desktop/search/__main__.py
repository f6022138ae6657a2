from wherewasi_desktop.runtime.window_main import run_for_tray
from wherewasi_desktop.search.launch import make_app

run_for_tray(make_app)
