"""Each thing that a user can do, once, for the command line and the tray alike."""
