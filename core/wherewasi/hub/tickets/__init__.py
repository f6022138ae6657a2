"""The hub's rules for ticket memory."""
