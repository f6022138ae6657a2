"""The projects and their branches, as `projects` lists them."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

from wherewasi.model.json_output import Inlined
from wherewasi.model.places import Project


@dataclass(frozen=True)
class BranchSummary:
    name: str | None
    snapshot_count: int
    last_at: float
    id: str
    label: str
    """Its name, or for a detached HEAD its commit."""


@dataclass(frozen=True)
class ProjectSummary:
    project: Inlined[Project]
    folders: list[Path]
    watched: bool
    branches: list[BranchSummary]


class ProjectList(TypedDict):
    projects: list[ProjectSummary]
