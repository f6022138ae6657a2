"""The history window, in a process of its own."""
