"""How this copy of wherewasi was installed, which decides how it is removed."""

import sys
from pathlib import Path

from wherewasi.system.command_line import command_line
from wherewasi.system.own_processes import is_bundled


def how_to_remove() -> str:
    program, environment = Path(sys.executable), Path(sys.prefix)
    if is_bundled():
        is_app = program.parent.parts[-2:] == ("Contents", "MacOS")
        return f"delete {program.parents[2 if is_app else 0]}"
    if (environment / "pipx_metadata.json").exists():
        return "pipx uninstall wherewasi"
    if (environment / "uv-receipt.toml").exists():
        return "uv tool uninstall wherewasi"
    if (environment / ".set-up").exists():  # as packaging/environment.sh leaves it
        return f"delete {environment}, or the whole clone"
    if _was_made_by_uv(environment):  # which puts no pip there
        return command_line(["uv", "pip", "uninstall", "--python", str(program), "wherewasi"])
    return command_line([str(program), "-m", "pip", "uninstall", "wherewasi"])


def _was_made_by_uv(environment: Path) -> bool:
    try:
        return b"\nuv =" in (environment / "pyvenv.cfg").read_bytes()
    except OSError:
        return False
