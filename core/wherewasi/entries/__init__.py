"""Showing, remembering, restoring and forgetting entries of any kind."""
