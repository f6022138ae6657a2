"""When to snapshot, nudge and show the card: pure rules, and what feeds them."""
