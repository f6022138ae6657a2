"""Drafting a headline from the evidence, for when nothing was typed."""
