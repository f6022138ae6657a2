"""The projects and their branches, as `projects` lists them."""

from pathlib import Path
from typing import TypedDict

from msgspec import Struct

from wherewasi.model.json_output import Inlined
from wherewasi.model.places import Project


class BranchSummary(Struct, frozen=True):
    name: str | None
    snapshot_count: int
    last_at: float
    id: str
    label: str
    """Its name, or for a detached HEAD its commit."""


class ProjectSummary(Struct, frozen=True):
    project: Inlined[Project]
    folders: list[Path]
    watched: bool
    branches: list[BranchSummary]


class ProjectList(TypedDict):
    projects: list[ProjectSummary]
