"""GitHub and GitLab: which API serves a host, with what token, and what it knows of a branch."""

from wherewasi.explore.forges.hosts import GITHUB, GITLAB, Forge, forge_for
from wherewasi.explore.forges.tokens import endpoint_for

__all__ = ["GITHUB", "GITLAB", "Forge", "endpoint_for", "forge_for"]
