"""`wherewasi standup`."""


from wherewasi.cli.calendar import calendar

COMMANDS = (calendar,)
