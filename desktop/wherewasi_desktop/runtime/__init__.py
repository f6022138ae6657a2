"""Worker threads, child processes, and being the only tray."""
