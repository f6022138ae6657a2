"""Filling a gap: from the snapshot to findings, through sources that run side by side."""
