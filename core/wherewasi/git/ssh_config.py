"""Asking ssh which host an alias in the user's ~/.ssh/config stands for.

`ssh -G` would run each `Match exec` and may look names up, so it gets a copy with only host names and ports.
"""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import lru_cache
from glob import glob
from itertools import pairwise
from pathlib import Path

from msgspec import Struct

from wherewasi.system.children import UNSEEN

_NAME = re.compile(r"\w[\w.+-]{0,252}", re.ASCII)
_LINE = re.compile(r"^[ \t]*+(host|match|include|hostname|port)[ \t=]++(.*)", re.IGNORECASE | re.MULTILINE)
_ARGUMENT = re.compile(r"""(#.*)|"([^"]*)"|'([^']*)'|(\S+)""")
# With these, a project's identity would depend on where the machine is.
_CHANGING_CRITERION = re.compile(r"!?(?:exec|localnetwork)\b")
_QUOTING = re.compile(r"""["'\\]""")
_STANDARD_PORTS = frozenset({"22", "443"})
_MOST_INCLUDED = 500
_SECONDS = 2


class Destination(Struct, frozen=True):
    host: str
    is_gateway: bool
    """The config reaches that host on several unusual ports, so there may be a server behind each."""


@dataclass
class _Block:
    keyword: str
    patterns: list[str]
    settings: dict[str, str] = field(default_factory=dict)

    def may_apply_to(self, alias: str) -> bool:
        if self.keyword == "host":
            return _matches(alias, self.patterns)
        if any(_CHANGING_CRITERION.match(_QUOTING.sub("", each)) for each in self.patterns):
            return False
        hosts = (
            names for criterion, names in pairwise(self.patterns) if criterion in ("host", "originalhost")
        )
        return all(_matches(alias, names.split(",")) for names in hosts)

    @property
    def text(self) -> str:
        lines = [(self.keyword, " ".join(self.patterns)), *self.settings.items()]
        return "".join(f"{keyword} {value}\n" for keyword, value in lines)


def resolve_alias(alias: str) -> Destination | None:
    """Return where a lower-case alias leads, or None if nothing renames it or ssh cannot say."""
    if not _NAME.fullmatch(alias):
        return None
    home = os.environ.get("HOME") or os.path.expanduser("~")  # noqa: PTH111 - pathlib's can raise
    folder = Path(home, ".ssh")
    blocks = list(_read_blocks(folder / "config", _Block("host", ["*"]), folder, alias, set()))
    relevant = [each for each in blocks if each.settings and each.may_apply_to(alias)]
    if not any("hostname" in each.settings for each in relevant):
        return None
    try:
        host, port = _ask_ssh("".join(each.text for each in relevant), alias)
    except (OSError, subprocess.SubprocessError, KeyError):
        return None
    ports = {
        port,
        *(each.settings.get("port", "22") for each in blocks if each.settings.get("hostname") == host),
    }
    return Destination(host, is_gateway=port not in _STANDARD_PORTS and len(ports - _STANDARD_PORTS) > 1)


def _matches(alias: str, patterns: list[str]) -> bool:
    matching = [each for each in patterns if fnmatchcase(alias, each.removeprefix("!"))]
    return bool(matching) and not any(each.startswith("!") for each in matching)


def _read_blocks(file: Path, within: _Block, folder: Path, alias: str, seen: set[Path]) -> Iterator[_Block]:
    """Yield a file's blocks in order, with those of the files that it includes for this alias."""
    block = _Block(within.keyword, within.patterns)
    for keyword, arguments in _read_lines(file):
        if keyword in ("host", "match"):
            yield block
            block = _Block(keyword, [each.lower() for each in arguments])
        elif keyword != "include":
            block.settings.setdefault(keyword, arguments[0].lower())
        elif block.may_apply_to(alias):
            yield block
            for included in _included(arguments, folder):
                if included not in seen and len(seen) < _MOST_INCLUDED:
                    seen.add(included)
                    yield from _read_blocks(included, block, folder, alias, seen)
            block = _Block(block.keyword, block.patterns)
    yield block


def _read_lines(file: Path) -> Iterator[tuple[str, list[str]]]:
    text = ""
    with suppress(OSError, ValueError):
        text = file.read_text("utf-8-sig", "replace") if file.is_file() else ""
    for keyword, rest in _LINE.findall(text):
        if arguments := ["".join(word) for _comment, *word in _ARGUMENT.findall(rest) if any(word)]:
            yield keyword.lower(), arguments


def _included(patterns: list[str], folder: Path) -> Iterator[Path]:
    for pattern in patterns:
        start, rest = (folder.parent, pattern[2:]) if pattern.startswith("~/") else (folder, pattern)
        with suppress(ValueError):
            names = glob(rest, root_dir=start)  # noqa: PTH207 - pathlib's takes no absolute pattern
            yield from (start / name for name in sorted(names))


@lru_cache(64)
def _ask_ssh(config: str, alias: str) -> tuple[str, str]:
    """Return the host and the port. They follow from the two arguments, so a process asks only once."""
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "config")).write_text(config, "utf-8")
        answer = subprocess.run(
            ["ssh", "-G", "-F", str(file), "--", alias],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS,
            check=True,
            **UNSEEN,
        )
    lines = (line.partition(" ") for line in answer.stdout.decode(errors="replace").splitlines())
    settings = {keyword: value for keyword, _, value in lines}
    return settings["hostname"], settings["port"]
