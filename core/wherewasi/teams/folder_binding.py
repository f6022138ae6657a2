"""The file that says which team a folder's work belongs to. It holds no address and no secret."""

import json
import os
import re
import tomllib
from pathlib import Path

from msgspec import Struct

from wherewasi.git.repository import enclosing_root
from wherewasi.model import limits
from wherewasi.model.encodings import decode_text
from wherewasi.model.errors import ForbiddenError, InvalidError, NotFoundError
from wherewasi.model.text import one_line, shorten
from wherewasi.system.atomic_write import write_atomically
from wherewasi.system.files import open_unfollowed

FILE_NAME = ".wherewasi-team.toml"
_HEADING = "# The wherewasi team of this folder. Safe to commit: only an invite lets anyone in."
_TEAM_ID = re.compile(r"[0-9a-z]{26}")
# What `bind` writes, and what git adds when two bindings conflict.
_OWN_LINE = re.compile(
    rf"""|{re.escape(_HEADING)}|(team|name)\s*=\s*("(\\.|[^"\\])*"|[^#"]*)|[<|=>]{{7}}( .*)?"""
)


class Binding(Struct, frozen=True):
    file: Path
    team_id: str
    name: str
    """Only for messages. A stranger's file must not pick one of the user's teams by guessing its name."""


def read(folder: Path) -> Binding | None:
    if (file := _nearest(folder)) is None:
        return None
    try:
        with open_unfollowed(file) as opened:
            raw = opened.read(limits.BINDING_BYTES + 1) or b""
        if len(raw) > limits.BINDING_BYTES:
            raise _unreadable(file, "it is too large")
        table = tomllib.loads(decode_text(raw))
    except OSError as error:
        raise _unreadable(file, "it is a link" if file.is_symlink() else error.strerror) from error
    except (ValueError, RecursionError) as error:
        raise _unreadable(file, shorten(one_line(str(error)), 200)) from error
    if not _TEAM_ID.fullmatch(team_id := str(table.get("team", "")).strip().lower()):
        raise _unreadable(file, "`team` is not a team's id")
    return Binding(file, team_id, shorten(one_line(str(table.get("name", team_id))), limits.TEAM_NAME_CHARS))


def bind(folder: Path, team_id: str, name: str) -> Path:
    """At the root of its repository, if it is in one."""
    file = home_of(folder) / FILE_NAME
    text = f'{_HEADING}\nteam = "{team_id}"\nname = {json.dumps(one_line(name), ensure_ascii=False)}\n'
    try:
        _refuse_other_lines(file)
        # Replaced and never written through, since a cloned file may be a link to anywhere.
        if file.is_symlink():
            file.unlink()
        write_atomically(file, text.encode(), mode=0o644)
    except OSError as error:
        raise _unchangeable(file, error) from error
    return file


def unbind(folder: Path) -> Path | None:
    """Returns the file that it deleted."""
    if file := _nearest(folder):
        try:
            _refuse_other_lines(file)
            file.unlink()
        except OSError as error:
            raise _unchangeable(file, error) from error
    return file


def home_of(folder: Path) -> Path:
    if not os.path.isdir(folder):  # noqa: PTH112 - pathlib's can raise
        raise NotFoundError(
            f"{shorten(one_line(str(folder)), 200)} is not a folder.", "Name one that exists."
        )
    return enclosing_root(folder := folder.resolve()) or folder


def _refuse_other_lines(file: Path) -> None:
    """Only a binding is replaced or deleted. A link holds nothing, and what it leads to is not touched."""
    if file.is_symlink() or not file.is_file():
        return
    with open_unfollowed(file) as opened:
        raw = opened.read(limits.BINDING_BYTES + 1)
    lines = decode_text(raw, "replace").splitlines()
    if len(raw) > limits.BINDING_BYTES or not all(_OWN_LINE.fullmatch(line.strip()) for line in lines):
        raise InvalidError(
            f"{file} has lines that wherewasi did not write, so it was left as it is.",
            "Take them out or delete the file, and run this again.",
        )


def _nearest(folder: Path) -> Path | None:
    """Not above the repository's root: a clone does not belong to the team of the folder that it lies in."""
    start = Path(os.path.realpath(folder))
    for each in (start, *start.parents):
        if os.path.lexists(each / FILE_NAME):
            return each / FILE_NAME
        if os.path.lexists(each / ".git"):
            break
    return None


def _unreadable(file: Path, why: str | None) -> InvalidError:
    hint = "Delete it, and `wherewasi team bind TEAM` writes it again. --team names a team without it."
    return InvalidError(f"{file} cannot be read: {why}.", hint).because("INVALID_BINDING")


def _unchangeable(file: Path, error: OSError) -> ForbiddenError:
    return ForbiddenError(
        f"{file} cannot be changed: {error.strerror}.", "Check it, and its folder's permissions."
    )
