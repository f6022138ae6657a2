"""The welcome window's widgets."""
