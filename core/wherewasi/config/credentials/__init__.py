"""Keys for outside services."""
