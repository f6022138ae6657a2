"""The controls and the theme that the windows share."""
