"""Short trips to a hub for the tray, each in a child process, so that it never loads a client or a key."""
