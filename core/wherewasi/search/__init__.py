"""Finding entries by their words and their meaning."""
