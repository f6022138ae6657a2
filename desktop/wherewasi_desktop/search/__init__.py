"""The search window's own process. All that a search loads is given back when it ends."""
