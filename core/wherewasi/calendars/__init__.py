"""Reading ICS calendars, to know when a meeting is near."""
