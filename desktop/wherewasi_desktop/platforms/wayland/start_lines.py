"""The line that starts a command as sway or Hyprland starts, and not again as it reloads its config."""

import os
import re
from collections.abc import Sequence

from msgspec import Struct

# Each config has its own variables, comments and escapes, which a shell's quotes do not stop.
_UNQUOTABLE = re.compile(r"""[$#\\'"`{}\x00-\x1f\x7f\ud800-\udfff]""")
_EXEC = r"exec(?:.*\\\r?\n)*.*?"
_STRING = r"""(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
_ON_START = rf"hl\.on\(\s*{_STRING},\s*function\s*\(\)\s*hl\.exec_cmd\(\s*{_STRING}\s*\)\s*end\s*\)"
_PROGRAM = re.compile(r"""(?:^exec |^exec-once = |exec_cmd\(\s*")(?:(/[\w./-]+)|'(/[^']+)') """)


class Syntax(Struct, frozen=True):
    template: str
    pattern: str
    """The same statement, also once the user or a formatter has spread it over several lines."""
    comment: str = "#"
    is_in_string: bool = False

    def line(self, command: Sequence[str]) -> str:
        text = " ".join(map(_shell_word, command))
        return self.template.format(re.sub(r'["\\]', r"\\\g<0>", text) if self.is_in_string else text)


SWAY = Syntax("exec {}", _EXEC)
HYPRLANG = Syntax("exec-once = {}", _EXEC)
LUA = Syntax('hl.on("hyprland.start", function() hl.exec_cmd("{}") end)', _ON_START, "--", is_in_string=True)


def program_in(statement: str) -> str | None:
    """Its whole path, unless that needed escapes."""
    found = _PROGRAM.search(statement)
    return found and (found[1] or found[2])


def _shell_word(word: str) -> str:
    if re.fullmatch(r"[\w./-]+", word, re.A):
        return word
    if not _UNQUOTABLE.search(word):
        return f"'{word}'"
    spelled = _UNQUOTABLE.sub(_in_octal, word.replace("%", "%%"))
    return f"\"$(printf '{spelled}')\""


def _in_octal(character: re.Match[str]) -> str:
    return "".join(f"\\{byte:03o}" for byte in os.fsencode(character[0]))
