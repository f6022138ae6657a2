"""Telling from a window which repository and file the user is working in."""
