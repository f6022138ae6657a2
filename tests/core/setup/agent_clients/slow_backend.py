"""A build backend that needs no network: its wheel only points at the tests' own packages.

It notes each build in the folder that BUILDS names, and waits there for `go` or `fail`.
"""

import os
import time
import zipfile
from pathlib import Path

_INFO = "wherewasi-1.dist-info"


def build_wheel(wheel_directory, config_settings=None, metadata_directory=None):
    builds = Path(os.environ["BUILDS"])
    (builds / f"group-{os.getpgrp()}").touch()
    while not (builds / "go").exists():
        if (builds / "fail").exists():
            raise SystemExit("The index cannot be reached.")
        time.sleep(0.05)
    files = {
        "tests.pth": f"import site; site.addsitedir({os.environ['PACKAGES']!r})\n",
        f"{_INFO}/METADATA": "Metadata-Version: 2.1\nName: wherewasi\nVersion: 1\n",
        f"{_INFO}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{_INFO}/RECORD": "",
    }
    with zipfile.ZipFile(Path(wheel_directory, name := "wherewasi-1-py3-none-any.whl"), "w") as wheel:
        for path, text in files.items():
            wheel.writestr(path, text)
    return name
