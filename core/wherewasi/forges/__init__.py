"""Clients for GitHub and GitLab."""
