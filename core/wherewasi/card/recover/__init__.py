"""Bringing back the uncommitted work in a snapshot."""
