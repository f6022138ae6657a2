"""`make bench`: each figure beside its baseline from the same run."""

import argparse
import compileall
import os
import platform
import sys
import tempfile
from pathlib import Path

from tests.benchmarks import journal, snapshots, tray, windows

GROUPS = {"windows": windows, "snapshots": snapshots, "journal": journal, "tray": tray}


def main():
    parser = argparse.ArgumentParser(prog="make bench ARGS=", description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)}; all if none")
    names = parser.parse_args().groups or list(GROUPS)
    if unknown := set(names) - set(GROUPS):
        parser.error(f"no such group: {', '.join(unknown)}")
    prepare_environment()
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    missed = 0
    for name in names:
        with tempfile.TemporaryDirectory(prefix="bench-") as folder:
            for figure in GROUPS[name].measure(Path(folder)):
                print(figure, flush=True)
                missed += not figure.holds
    return bool(missed)


def prepare_environment():
    # An installed copy has bytecode. Without it, each start would compile every import.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    for package in ("core", "desktop", "resources"):
        compileall.compile_dir(Path(__file__).parents[2] / package, quiet=1)
    os.environ.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")
    for role in ("AUTHOR", "COMMITTER"):
        os.environ.update({f"GIT_{role}_NAME": "bench", f"GIT_{role}_EMAIL": "bench@example.invalid"})


sys.exit(main())
