"""Where the work is now, and how much came after the note, judged by content."""
