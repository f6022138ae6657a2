"""The settings window's widgets."""
