"""What the user is in the middle of, over every project, and the way back to it."""
