"""The widgets of the window that pairs a phone."""
