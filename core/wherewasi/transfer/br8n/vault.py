"""Reading br8n's vault: a Markdown file for each entry, which the user may have edited or written."""

import os
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

import yaml

from wherewasi.model import limits
from wherewasi.model.encodings import NOT_TEXT, decode_text
from wherewasi.model.errors import InvalidError
from wherewasi.model.text import size
from wherewasi.transfer.br8n.items import FINDING, JOURNAL, NOTE, SNAPSHOT, Row, Unreadable
from wherewasi.transfer.json_lines import Progress

_KINDS = {"snapshots": SNAPSHOT, "notes": NOTE, "findings": FINDING, "journal": JOURNAL}
_ID = "br8n_id"
_OPENING = re.compile(r"\s*---[ \t]*\n")
_CLOSING = re.compile(r"^---[ \t]*$", re.M)
_ID_LINE = re.compile(rf"^\s?{_ID}:", re.M)
_NAMED_TIME = re.compile(r"(\d{4}-\d\d-\d\d)-(\d\d)(\d\d)-")
# libyaml is ten times as quick, and overflows the stack where a long text nests deeply.
_QUICK_LOADER_CHARS = 2_000
_FILES_BETWEEN_REPORTS = 200
_CORRECT_IT = "Correct the file, and import again."


def is_vault(folder: Path) -> bool:
    """Any folder may have `notes` in it, and br8n's other Markdown only repeats its database."""
    return any(isinstance(file, Path) and _has_id(file) for file in _files(folder))


def read_vault(folder: Path, progress: Progress) -> Iterator[Row | Unreadable]:
    total = sum(1 for _ in _files(folder))
    for number, file in enumerate(_files(folder)):
        yield _row_or_cause(file, file.relative_to(folder)) if isinstance(file, Path) else file
        if number % _FILES_BETWEEN_REPORTS == 0:
            progress("Reading the vault", number, total)


def _files(folder: Path) -> Iterator[Path | Unreadable]:
    refusals: list[OSError] = []
    for top in _KINDS:
        for parent, folders, names in os.walk(folder / top, onerror=refusals.append):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            # Of a file and its copy, such as `a (conflict).md`, the original comes first.
            for name in sorted(names, key=lambda name: (len(name), name)):
                if name.lower().endswith(".md") and not name.startswith("."):
                    yield Path(parent, name)
    for error in refusals:
        if not isinstance(error, FileNotFoundError | NotADirectoryError):
            yield Unreadable(error.filename, f"It cannot be read: {error.strerror}.")


def _has_id(file: Path) -> bool:
    try:
        return bool(_ID_LINE.search(_text_of(file, "replace")))
    except (OSError, InvalidError):
        return False


def _row_or_cause(file: Path, relative: Path) -> Row | Unreadable:
    try:
        return _row(file, relative)
    except OSError as error:
        cause = f"It cannot be read: {error.strerror}."
    except UnicodeError:
        cause = f"It is {NOT_TEXT}. Save it as UTF-8, and import again."
    except InvalidError as error:
        cause = f"{error.message} {error.hint}"
    return Unreadable(relative.as_posix(), cause)


def _row(file: Path, relative: Path) -> Row:
    """Folder names have lost their slashes and accents, so the front matter comes first."""
    front, content = _split(_text_of(file))
    top, *folders = relative.parts[:-1]
    kind, where, tags = _KINDS[top], relative.as_posix(), front.get("tags")
    project, branch = [*folders, "", ""][:2]
    if kind != JOURNAL and not (project := _word(front, "project") or project):
        raise InvalidError("It names no project, and is in no project's folder.", _CORRECT_IT)
    return Row(
        where,
        _word(front, _ID) or where,
        kind,
        "" if kind == JOURNAL else project,
        _word(front, "kb") or branch or "main",
        _word(front, "title") if "title" in front or content.lstrip().startswith("# ") else file.stem,
        content.strip("\n"),
        _word(front, "created") or _time_of(file),
        tags=_tags(tags),
        next_action=_word(front, "next_action"),
    )


def _text_of(file: Path, errors: Literal["strict", "replace"] = "strict") -> str:
    if not file.is_file():
        raise InvalidError("It is not a plain file.", _CORRECT_IT)
    if file.stat().st_size > limits.NOTE_INPUT_BYTES:
        raise InvalidError(f"It is over {size(limits.NOTE_INPUT_BYTES)}.", _CORRECT_IT)
    text = decode_text(file.read_bytes(), errors)
    return re.sub(r"(?<!\r)\r+\n|\r", "\n", text).strip("\ufeff\x1a\0")


def _split(text: str) -> tuple[dict[str, Any], str]:
    """Every value stays text, so that a branch `1.10` or `no` is itself."""
    opening = _OPENING.match(text)
    closing = opening and _CLOSING.search(text, opening.end())
    if not opening or not closing:
        if _ID_LINE.search(text):  # taken for a new note, it would double an entry
            raise InvalidError("Its front matter does not stand first, between two `---` lines.", _CORRECT_IT)
        return {}, text
    written = text[opening.end() : closing.start()]
    if unseen := yaml.reader.Reader.NON_PRINTABLE.search(text, opening.end(), closing.start()):
        number = text.count("\n", 0, unseen.start()) + 1
        raise InvalidError(f"Its front matter has a control character at line {number}.", _CORRECT_IT)
    quick = getattr(yaml, "CBaseLoader", None) if len(written) < _QUICK_LOADER_CHARS else None
    try:
        front = yaml.load(written, quick or yaml.BaseLoader) or {}
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        line = f" at line {mark.line + opening[0].count(chr(10)) + 1}" if mark else ""
        raise InvalidError(f"Its front matter is not valid YAML{line}.", _CORRECT_IT) from error
    if not isinstance(front, dict):
        raise InvalidError("Its front matter is not a list of `name: value` lines.", _CORRECT_IT)
    return front, text[closing.end() :]


def _word(front: dict[str, Any], name: str) -> str:
    if not isinstance(value := front.get(name, ""), str):
        raise InvalidError(f"Its `{name}` is not text.", _CORRECT_IT)
    return "" if value in ("null", "~") else value.strip()


def _tags(given: object) -> tuple[str, ...]:
    listed = given.split(",") if isinstance(given, str) else given if isinstance(given, list) else ()
    return tuple(each.strip() for each in listed if isinstance(each, str) and each.strip())


def _time_of(file: Path) -> str:
    if named := _NAMED_TIME.match(file.name):
        return f"{named[1]}T{named[2]}:{named[3]}Z"
    return datetime.fromtimestamp(file.stat().st_mtime, UTC).isoformat()
