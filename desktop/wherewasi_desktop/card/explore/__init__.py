"""Exploring from the card. A child process does the work, so that the tray never loads its libraries."""
