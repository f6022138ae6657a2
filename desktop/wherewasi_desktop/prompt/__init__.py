"""The prompt for a note, and the nudge."""
