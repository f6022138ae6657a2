"""The settings window, in a process of its own."""
