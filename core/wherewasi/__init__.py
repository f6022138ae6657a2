"""The core of wherewasi: everything that works without a desktop."""

__version__ = "0.1.0"
