"""The window of the first run, in a process of its own."""
