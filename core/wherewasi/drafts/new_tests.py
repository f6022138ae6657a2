"""The names of the tests that an edit adds, in the ways that the common frameworks declare them."""

import re
from collections.abc import Iterator

from wherewasi.drafts.new_lines import FileLines
from wherewasi.model.drafts import spoken_test_name

_STRING = r"""(?P<quote>['"`])(?P<name>.+?)(?<!\\)(?P=quote)"""
# Jest, Vitest, Mocha, RSpec, ExUnit, Catch2, Go's subtests, JUnit's display names and Kotlin's quoted ones.
_DECLARES = r"(?:it|test|specify|TEST_CASE|t\.Run|Deno\.test|@DisplayName)"
_MODIFIERS = r"(?:\.\w+(?:\((?:[^()]|\([^()]*\))*\))?){0,3}"
_NAMED_BY_STRING = re.compile(rf"(?:{_DECLARES}{_MODIFIERS}[( ]|(?:@Test )?fun ){_STRING}")
_OPENS_A_TEST = re.compile(rf"{_DECLARES}{_MODIFIERS}\($")
_LONE_STRING = re.compile(rf"{_STRING},$")
_TABLE_ROW = re.compile(rf"(?:name|desc|description): +{_STRING},$")
_NAMED_BY_PREFIX = re.compile(
    r"(?:[a-z]+ )*(?:def|func|fn|fun|void|function) ([Tt]est\w+)|TEST(?:_[FP])?\(\w+, (\w+)"
)
_MARKS_A_TEST = re.compile(r"@(?:Parameterized)?Test\b|#\[(?:\w+::)?\w*test\b|\[(?:Fact|Theory|Test\w*)\b")
_FUNCTION = re.compile(r"(?:\w+ )+(\w+) ?\(")
_LINES_UNDER_A_MARK = 4


def new_tests(file: FileLines) -> Iterator[tuple[int, str]]:
    """Yield the line and the name, as words, of each new test."""
    marked_at, previous = None, ""
    for index, line in enumerate(file.lines):
        if line.mark == "-":
            continue
        if _MARKS_A_TEST.match(line.text):
            marked_at = index
        is_marked = marked_at is not None and index - marked_at <= _LINES_UNDER_A_MARK
        if line.mark == "+" and (name := _name_in(line.text, previous, is_marked, file.is_test)):
            marked_at = None
            yield line.number, name
        previous = line.text


def _name_in(text: str, previous: str, is_marked: bool, is_test_file: bool) -> str | None:
    if is_test_file:
        found = _NAMED_BY_STRING.match(text) or _TABLE_ROW.match(text)
        if found := found or (_LONE_STRING.match(text) if _OPENS_A_TEST.match(previous) else None):
            # One that is filled in as it runs reads as code.
            return None if "${" in found["name"] else found["name"].replace("\\", "")
    if (is_test_file or is_marked) and (found := _NAMED_BY_PREFIX.match(text)):
        return spoken_test_name(found[1] or found[2])
    if is_marked and (found := _FUNCTION.match(text)):
        return spoken_test_name(found[1])
    return None
