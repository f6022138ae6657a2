from wherewasi_desktop.history.launch import make_app
from wherewasi_desktop.runtime.window_main import run_for_tray

run_for_tray(make_app)
