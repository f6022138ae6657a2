"""What is left of this folder."""
