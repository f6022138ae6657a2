"""A file to import, as numbered JSON objects, however it was saved."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from msgspec import Struct

from wherewasi.model import limits
from wherewasi.model.encodings import NOT_TEXT, encoding_of
from wherewasi.model.errors import ForbiddenError, InvalidError, NotFoundError, UnavailableError

Progress = Callable[[str, int, int], None]
"""What is being done, how much of it, and out of how much."""

ONE_OBJECT_A_LINE = 'Give one JSON object on each line, such as {"text": "Deploys freeze on Fridays"}.'
_DATABASE = b"SQLite format 3\0"
_GZIP = b"\x1f\x8b"
_ARCHIVES = (b"PK\x03\x04", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"BZh9")
_LINES_BETWEEN_REPORTS = 500
# With the marks that joining files leaves at a line's start, and that old Windows tools leave at the end.
_PADDING = " \t\n\ufeff\u00a0\x1a\0"
_UNDECODED = re.compile("[\udc80-\udcff]")
_BETWEEN_VALUES = re.compile(r"[\s,]*")
_DECODER = json.JSONDecoder(strict=False)


class Line(Struct, frozen=True):
    number: int
    fields: dict[str, Any]


class Source(Struct, frozen=True):
    name: str
    stream: io.BufferedReader
    size: int = 0
    """0 where it is not known, as for a pipe."""
    path: Path | None = None
    """None for a pipe."""

    @property
    def is_database(self) -> bool:
        return self.stream.peek(len(_DATABASE)).startswith(_DATABASE)

    def fault(self, number: int, cause: str, hint: str) -> InvalidError:
        return InvalidError(f"{self.name}, line {number}: {cause}", f"{hint} Nothing was imported.")

    @contextmanager
    def blaming(self, number: int) -> Iterator[None]:
        try:
            yield
        except InvalidError as error:
            raise self.fault(number, error.message, error.hint) from error


@contextmanager
def open_source(path: Path) -> Iterator[Source]:
    try:
        stream = path.open("rb")
    except (FileNotFoundError, NotADirectoryError) as error:
        raise NotFoundError(f"There is no file at {path}.", "Check the path.") from error
    except IsADirectoryError as error:
        raise InvalidError(f"{path} is a folder.", "Name a file of JSON Lines, or an export.") from error
    except OSError as error:
        kind = ForbiddenError if isinstance(error, PermissionError) else UnavailableError
        raise kind(f"Cannot read {path}: {error.strerror}.", "Name a file that you can read.") from error
    with stream:
        is_file = stream.seekable()
        yield Source(str(path), stream, path.stat().st_size if is_file else 0, path if is_file else None)


def read_lines(source: Source, progress: Progress) -> Generator[Line]:
    """Also takes a JSON array, and objects printed over several lines."""
    texts = _texts(source, progress)
    started = False
    for number, text in texts:
        if not (bare := text.strip(_PADDING)):
            continue
        if not started and (bare == "{" or bare.startswith("[")):
            yield from _spread_out(source, number, "".join([text, *(rest for _, rest in texts)]))
            return
        started = True
        if not bare.startswith("{"):
            raise source.fault(number, _not_an_object(bare), ONE_OBJECT_A_LINE)
        yield from _side_by_side(source, number, bare)


def _side_by_side(source: Source, number: int, text: str) -> Iterator[Line]:
    """Joining files that lack a last line break puts two objects on one line."""
    end = 0
    while end < len(text):
        fields, end = _object_at(source, number, text, end)
        yield Line(number, fields)
        end = _skip(text, end)


def _spread_out(source: Source, first: int, text: str) -> Iterator[Line]:
    text = text.strip(_PADDING)
    in_array = text.startswith("[")
    number, counted_to, end = first, 0, _skip(text, int(in_array))
    while end < len(text) and not (in_array and end == len(text) - 1 and text[end] == "]"):
        number, counted_to = number + text.count("\n", counted_to, end), end
        fields, end = _object_at(source, first, text, end)
        yield Line(number, fields)
        end = _skip(text, end)
    if in_array and end == len(text):
        last = first + text.count("\n")
        raise source.fault(last, "The array has no closing `]`.", "Check that the file is whole.")


def _skip(text: str, start: int) -> int:
    found = _BETWEEN_VALUES.match(text, start)
    return found.end() if found else start


def _object_at(source: Source, first: int, text: str, start: int) -> tuple[dict[str, Any], int]:
    """`first` is the number of the line on which `text` begins."""
    try:
        value, end = _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        cause = f"This is not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})."
        raise source.fault(first + error.lineno - 1, cause, "Correct or remove the line.") from error
    except (RecursionError, ValueError) as error:
        cause = "This nests too deeply, or has a number too long to read."
        raise source.fault(first + text.count("\n", 0, start), cause, "Correct or remove it.") from error
    if not isinstance(value, dict):
        raise source.fault(
            first + text.count("\n", 0, start), "This is not a JSON object.", ONE_OBJECT_A_LINE
        )
    return value, end


def _not_an_object(text: str) -> str:
    is_heading = re.search(r'(?i)(?:^|[,;\t])"?text"?(?:[,;\t]|$)', text[:1000])
    return "This looks like CSV, not JSON." if is_heading else "This is not a JSON object."


def _texts(source: Source, progress: Progress) -> Iterator[tuple[int, str]]:
    number = 1
    try:
        with _decoded(source) as file:
            while text := file.readline(limits.IMPORT_LINE_CHARS + 1):
                _check(source, number, text)
                yield number, text
                number += 1
                if source.size and number % _LINES_BETWEEN_REPORTS == 0:
                    progress("Reading", source.stream.tell(), source.size)
        progress("Importing", 0, 0)
    except UnicodeError as error:
        # Only UTF-16 and UTF-32 get here, and they are decoded a block ahead of the lines.
        raise source.fault(
            number, "From about here it is not text.", "Check that the file is whole."
        ) from error
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise source.fault(
            number, "The gzip data is damaged or cut short.", "Copy the file again."
        ) from error
    except OSError as error:
        raise UnavailableError(
            f"Cannot read {source.name}: {error.strerror}.", "Check the disk. Nothing was imported."
        ) from error


def _decoded(source: Source) -> io.TextIOWrapper:
    start = source.stream.peek(8)
    if start.startswith(_ARCHIVES):
        raise InvalidError(
            f"{source.name} is an archive or a spreadsheet.", "Unpack it, or save it as JSON Lines."
        )
    stream = gzip.GzipFile(fileobj=source.stream) if start.startswith(_GZIP) else source.stream
    # A byte that is not text is kept, so that `_check` can name its line.
    return io.TextIOWrapper(stream, encoding_of(stream.peek(4)), "surrogateescape")


def _check(source: Source, number: int, text: str) -> None:
    if len(text) > limits.IMPORT_LINE_CHARS:
        cause = f"The line is over {limits.IMPORT_LINE_CHARS:,} characters."
        raise source.fault(number, cause, ONE_OBJECT_A_LINE)
    if not text.isascii() and _UNDECODED.search(text):
        raise source.fault(number, f"This is {NOT_TEXT}.", "Save the file as UTF-8.")
