"""Requests to other hosts: where they may go, how often, and how much may come back."""
