"""The journal as Markdown pages, for a notes app."""
