"""Writing desktop entries, for the menu and for login."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from wherewasi.model.errors import UnavailableError
from wherewasi.system.home import HOME_VARIABLE, Home
from wherewasi.system.own_processes import module_command

APPLICATION = {
    "Type": "Application",
    "Name": "wherewasi",
    "Comment": "Remembers where you were in your repositories",
    "Terminal": "false",
    "StartupNotify": "false",
}
MARK = f"Comment={APPLICATION['Comment']}".encode()
"""It tells our entries from one that the user wrote under the same name."""
_STRING_ESCAPES = str.maketrans({"\\": r"\\", "\n": r"\n", "\r": r"\r", "\t": r"\t"})


def user_folder(variable: str, usual: str) -> Path:
    named = Path(os.getenv(variable, ""))
    return named if named.is_absolute() else Path.home() / usual


def is_one_folder(home: Home) -> bool:
    return home.config_dir == home.data_dir


def exec_value(home: Home, *arguments: str) -> str:
    command = [*module_command("wherewasi", windowless=True), *arguments]
    if is_one_folder(home):
        # env would take a program with `=` in its path for one more variable.
        launcher = ["nice", "-n", "0"] if "=" in command[0] else []
        command = ["env", f"{HOME_VARIABLE}={home.data_dir}", *launcher, *command]
    return " ".join(map(_quoted, command))


def entry_text(groups: Sequence[tuple[str, Mapping[str, str]]]) -> str:
    return "\n".join(
        f"[{name}]\n" + "".join(f"{key}={value.translate(_STRING_ESCAPES)}\n" for key, value in keys.items())
        for name, keys in groups
    )


@contextmanager
def explained(file: Path, by_hand: str) -> Iterator[None]:
    """`by_hand` names the list to which the user could add the tray instead."""
    instead = f"`wherewasi tray` to your desktop's {by_hand} yourself."
    try:
        yield
    except UnicodeEncodeError as error:
        raise UnavailableError(
            "A desktop entry cannot name a folder whose name is not UTF-8.", f"Add {instead}"
        ) from error
    except OSError as error:
        raise UnavailableError(
            f"Cannot change {file}: {error.strerror}.", f"Make it writable, or add {instead}"
        ) from error


def _quoted(argument: str) -> str:
    """The Exec key's own rules, which are not a shell's. The escapes of any string go on top."""
    if re.fullmatch(r"[\w./-]+", argument, re.A):
        return argument
    return '"' + re.sub(r'(["`$\\])', r"\\\1", argument).replace("%", "%%") + '"'
