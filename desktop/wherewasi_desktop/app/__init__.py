"""The tray app: start-up, wiring, its icon and its menu."""
