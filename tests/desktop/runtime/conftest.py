import sys

import pytest


@pytest.fixture
def script(tmp_path, monkeypatch):
    """Writes a shell script in the place of the interpreter that children run in."""
    monkeypatch.setattr(sys, "executable", str(path := tmp_path / "python"))

    def write(text):
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)

    return write
