"""Installing, checking and removing wherewasi and what it adds to a machine."""
