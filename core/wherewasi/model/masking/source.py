"""The text that a rule reads, and what is known of its language."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property

from wherewasi.model.masking.patterns import Span, has, regex


class Syntax(Enum):
    """This decides what a word without quotes is."""

    CODE = auto()  # an identifier
    SETTINGS = auto()  # a string, as in configuration files and shell scripts
    COMMAND = auto()  # a string in a typed command, where masking too much loses no work
    UNKNOWN = auto()  # either, or prose


_CODE_ENDINGS = """
    c cc cjs clj cpp cs cts cxx dart erl ex exs fs go gradle groovy h hcl hpp hs ino java jl js jsx kt kts lua
    m mjs ml mm mts nix php pl pm proto py pyi pyx r rb rs scala sql svelte swift tf ts tsx vb vue zig
""".split()
_SETTINGS_ENDINGS = """
    bash bat cfg cmd cnf conf containerfile dockerfile env fish ini ksh makefile mk procfile properties
    service sh toml xcconfig yaml yml zsh
""".split()
_LOOK_BACK = 120
_SHORTEST_TOKEN = 19
_WORDS_ONLY = "".join(chr(code) if chr(code).isalnum() else " " for code in range(128))
# For `bytes.translate`: `x` for each character that keys are written in, and a space for any other.
_KEY_CHARACTERS = bytes(
    ord("x" if code < 128 and (chr(code).isalnum() or chr(code) in "_.+/-") else " ") for code in range(256)
)


def syntax_of(path: str) -> Syntax:
    """Tell a file's syntax from its name, also where that goes on, as `app.yml.j2` does."""
    for ending in reversed(path.rpartition("/")[2].lower().split(".")):
        if ending in _CODE_ENDINGS:
            return Syntax.CODE
        if ending in _SETTINGS_ENDINGS or ending in ("bashrc", "zshrc", "profile", "gitconfig", "msmtprc"):
            return Syntax.SETTINGS
    return Syntax.UNKNOWN


class Source:
    """A note, a command, or one side of a file's diff with a space in place of each marker."""

    def __init__(self, text: str, path: str = "", syntax: Syntax = Syntax.UNKNOWN) -> None:
        self.text = text
        self.path = path
        self.syntax = syntax
        # One byte stands for each character, so that every offset stays right. `str.lower()` moves them.
        encoded = text.encode("ascii", "replace")
        self.lower = encoded.lower().decode()
        self._shape = encoded.translate(_KEY_CHARACTERS) + b" "

    def find(self, literal: str, rest: str) -> Iterator[re.Match[str]]:
        """Match in the lower-case text. `re` scans quickly for a pattern that opens with a literal."""
        if literal in self.lower:
            yield from regex(re.escape(literal) + rest).finditer(self.lower)

    def has_run(self, length: int, start: int = 0, end: int | None = None) -> bool:
        """Tell whether `length` characters that a key could be written in stand in a row."""
        return self._shape.find(b"x" * length, start, end) >= 0

    @cached_property
    def runs(self) -> list[Span]:
        """Each row of such characters that is long enough for a token. A pattern would be far slower."""
        runs = []
        end = 0
        while (start := self._shape.find(b"x" * _SHORTEST_TOKEN, end)) >= 0:
            end = self._shape.find(b" ", start)
            runs.append((start, end))
        return runs

    @cached_property
    def words(self) -> set[str]:
        """The lower-case words, which tell at one go which rules may apply."""
        return set(self.lower.translate(_WORDS_ONLY).split())

    def written(self, match: re.Match[str], group: int | str) -> str:
        """Return a group from `find` with its capitals."""
        return self.text[match.start(group) : match.end(group)]

    def before(self, offset: int) -> str:
        """Return the nearest part of the line that leads up to `offset`."""
        return self.text[max(0, offset - _LOOK_BACK) : offset].rpartition("\n")[2]

    @cached_property
    def holds_examples(self) -> bool:
        return has(r"(?:^|[/_.])(?:test|spec|example|sample|doc|fixture)s?[/_.]|Tests?\.", self.path)

    @cached_property
    def holds_translations(self) -> bool:
        folder = r"(?:^|/)(?:locales?|i18n|l10n|lang|languages|translations?)[/.]"
        name = r"(?:^|/)(?:[a-z]{2}[-_][A-Z]{2}\.\w+|(?!db|ci)[a-z]{2}\.json|strings\.xml|messages[\w.-]*)$"
        return has(rf"{folder}|{name}|\.(?:po|arb|resx|strings|xlf)$", self.path)
