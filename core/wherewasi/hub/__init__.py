"""The server for sync and teams: its rules, its database and its HTTP routes."""
