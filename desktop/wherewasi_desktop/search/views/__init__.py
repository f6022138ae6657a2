"""The search window. Only its own process imports this, so the tray does not pay for it."""
