"""Syncs and shares for the tray in child processes, so that it never loads a hub's client or a key."""
