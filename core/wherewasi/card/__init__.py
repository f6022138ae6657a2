"""The resume card: building it, going back from it, and recovering lost work."""
