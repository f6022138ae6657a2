"""Prints constraints that hold each requirement at its declared lower bound.

A bound is held exactly, so one that cannot be installed, and so cannot be tested, is an error.
"""

import tomllib
from pathlib import Path

from packaging.requirements import Requirement

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"]
for requirement in map(Requirement, project["dependencies"]):
    if not requirement.marker or requirement.marker.evaluate():
        for bound in requirement.specifier:
            if bound.operator == ">=":
                print(f"{requirement.name}=={bound.version}")
