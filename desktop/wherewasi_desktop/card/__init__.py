"""The resume card's window."""
