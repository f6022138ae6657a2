"""Ticket memory: what a team knows about one ticket."""
