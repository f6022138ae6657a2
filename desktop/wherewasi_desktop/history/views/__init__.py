"""The history window's widgets."""
