"""Listens for the tray's callers. Each module has a `Server`, which gives a `Connection` for each caller."""
