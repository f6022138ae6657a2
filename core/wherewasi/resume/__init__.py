"""Where git meets the store: identity, capture, notes and the card."""
