"""The listening end of the tray link. Each module has a `Server`, which gives a `Line` for each caller."""
