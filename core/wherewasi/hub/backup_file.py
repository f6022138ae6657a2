"""A backup's bytes: JSON Lines with a header, each table's columns and rows, and a closing checksum."""

import codecs
import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from wherewasi.hub import schema
from wherewasi.model import limits
from wherewasi.model.errors import InvalidError, UnavailableError
from wherewasi.transfer import export_records

HEADER_KEY = "wherewasi_hub_backup"
_START = f'{{"{HEADER_KEY}"'.encode()
_CHECKSUM = "sha256"
_HEADER_BYTES = 4_096
_ENCODER = json.JSONEncoder(separators=(",", ":"))
_COPY_AGAIN = "Copy the whole file again, or take another backup. Nothing was changed."
_OTHER_FILES = {
    b"SQLite format 3": "It is an SQLite file. If it is a hub's, give it to `hub backup` as --database.",
    f'{{"{export_records.HEADER_KEY}"'.encode(): "It is a journal's export, which `wherewasi import` reads.",
    b"\x1f\x8b": "It is compressed. Unpack it first, with gunzip.",
    codecs.BOM_UTF16_LE: "It has been saved again as UTF-16. Copy the original byte for byte.",
    codecs.BOM_UTF16_BE: "It has been saved again as UTF-16. Copy the original byte for byte.",
}


def write(file: IO[bytes], made_at: float, values: Iterable[object]) -> None:
    digest = hashlib.sha256()

    def put(value: object) -> None:
        digest.update(line := _ENCODER.encode(value).encode())
        file.write(line + b"\n")

    put({HEADER_KEY: schema.FORMAT, "made_at": made_at})
    for value in values:
        put(value)
    put({_CHECKSUM: digest.hexdigest()})


class BackupReader:
    """What it yields is known to be right only once it has ended."""

    def __init__(self, file: IO[bytes], path: Path) -> None:
        self._file, self._path, self._number = file, path, 1
        first = file.readline(_HEADER_BYTES).removeprefix(codecs.BOM_UTF8).strip()
        self._digest = hashlib.sha256(first)
        self.made_at = self._read_header(first)

    def __iter__(self) -> Iterator[Any]:
        lines = self._lines()
        for line in lines:
            if isinstance(value := _parsed(line), dict) and _CHECKSUM in value:
                break
            if value is None:
                raise self.fault("cannot be read") if self._file.read(1) else self._cut_short()
            self._digest.update(line)
            yield value
        else:
            raise self._cut_short()
        if value[_CHECKSUM] != self._digest.hexdigest():
            cause = f"{self._path} has changed since it was written: its checksum does not match."
            raise InvalidError(cause, _COPY_AGAIN).because("DAMAGED_BACKUP")
        if next(lines, None):
            raise self.fault("follows the closing line")

    def fault(self, what: str) -> InvalidError:
        cause = f"{self._path} is damaged: line {self._number:,} {what}."
        return InvalidError(cause, _COPY_AGAIN).because("DAMAGED_BACKUP")

    def _lines(self) -> Iterator[bytes]:
        """Line ends are no part of the checksum, so a copy by way of Windows is still good."""
        while line := self._file.readline(limits.BACKUP_LINE_BYTES):
            self._number += 1
            if line := line.strip():
                yield line

    def _read_header(self, first: bytes) -> float:
        header = _parsed(first)
        if header is None and _START.startswith(first[: len(_START)]) and not self._file.read(1):
            raise self._cut_short()
        found = header.get(HEADER_KEY) if isinstance(header, dict) else None
        if type(found) is not int or found < 1:
            hints = (hint for start, hint in _OTHER_FILES.items() if first.startswith(start))
            hint = next(hints, "Give a file that `wherewasi hub backup` wrote, as it wrote it.")
            raise InvalidError(f"{self._path} is not a hub's backup.", hint).because("NOT_A_BACKUP")
        if found > schema.FORMAT:
            raise UnavailableError(
                f"{self._path} was written by a newer release of wherewasi "
                f"(format {found}; this one reads up to {schema.FORMAT}).",
                "Upgrade wherewasi. Nothing was changed.",
            )
        if type(header.get("made_at")) not in (int, float):
            raise self.fault("has no time")
        return float(header["made_at"])

    def _cut_short(self) -> InvalidError:
        cause = f"{self._path} is cut short: it stops at line {self._number:,}, without its closing line."
        return InvalidError(cause, _COPY_AGAIN).because("DAMAGED_BACKUP")


def _parsed(line: bytes) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(line.decode())
    return None
