"""Reading the plans that Claude Code keeps as Markdown files."""

import os
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from wherewasi.agents import plan_outline
from wherewasi.model import limits
from wherewasi.model.encodings import decode_text
from wherewasi.model.errors import ForbiddenError, InvalidError, NotFoundError
from wherewasi.model.text import shorten, size

_LISTED = 50
_LIST_THEM = "Call it without `plan_file` to list the plans, and pass one's filename."


class Plan(Struct, frozen=True):
    filename: str
    title: str
    steps: tuple[str, ...]
    modified_at: float
    size: int


def plans_folder() -> Path:
    folder = Path(os.getenv("CLAUDE_CONFIG_DIR") or Path.home() / ".claude") / "plans"
    if not folder.is_dir():
        raise NotFoundError(
            f"There is no plans folder at {folder}.", "Pass `plan_steps` to the session instead."
        )
    return folder.resolve()


def list_plans() -> list[Plan]:
    """The newest first. One that cannot be read is left out."""
    dated, plans = [], []
    for file in plans_folder().glob("*.md"):
        with suppress(OSError):
            dated.append((file.stat().st_mtime, file.name))
    for _, name in sorted(dated, reverse=True)[:_LISTED]:
        with suppress(ForbiddenError, InvalidError, NotFoundError):
            plans.append(read_plan(name))
    return plans


def read_plan(name: str) -> Plan:
    folder = plans_folder()
    try:
        file = Path(os.path.realpath(folder / name))
        if not file.is_relative_to(folder):
            raise ForbiddenError("`plan_file` leads out of the plans folder.", _LIST_THEM)
        if not file.is_file():
            raise NotFoundError(f"There is no plan named “{shorten(name, 200)}”.", _LIST_THEM)
        if (found := file.stat()).st_size > limits.PLAN_FILE_BYTES:
            raise InvalidError(
                f"The plan is over {size(limits.PLAN_FILE_BYTES)}.", "Pass `plan_steps` instead."
            )
        data = file.read_bytes()
    except (OSError, ValueError) as error:
        raise NotFoundError(
            f"The plan cannot be read: {getattr(error, 'strerror', error)}.", _LIST_THEM
        ) from error
    sections = plan_outline.read_sections(decode_text(data, "replace"))
    title = plan_outline.title_of(sections) or file.stem
    return Plan(file.name, title, plan_outline.steps_of(sections), found.st_mtime, len(data))
