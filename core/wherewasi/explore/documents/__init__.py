"""The documentation that the docs source follows."""
