"""Models that turn text into vectors, here or on a server."""
