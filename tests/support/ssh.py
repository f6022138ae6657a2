"""A home folder with an SSH config, and a record of each time that ssh is started."""

import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from wherewasi.git import ssh_config


@dataclass
class Ssh:
    folder: Path
    calls: list[list[str]] = field(default_factory=list)

    def configure(self, text, name="config"):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)


@pytest.fixture
def ssh(tmp_path, monkeypatch):
    if not shutil.which("ssh"):
        pytest.skip("ssh is not installed")
    monkeypatch.setenv("HOME", str(tmp_path / "an [account]"))
    made, run = Ssh(tmp_path / "an [account]/.ssh"), subprocess.run

    def recorded(command, *arguments, **options):
        if command[0] == "ssh":
            made.calls.append(command)
        return run(command, *arguments, **options)

    monkeypatch.setattr(subprocess, "run", recorded)
    ssh_config._ask_ssh.cache_clear()
    return made
