"""Naming the function or type around a line, by indentation, in most languages with no parser."""

import re
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

from wherewasi.model.snapshots import SnippetLine

_LONGEST_LINE = 300
_COMMENTS = ("#", "//", "*", "/*")
_CONFLICT_MARKS = ("<<<<<<<", "|||||||", "=======", ">>>>>>>")
CODE_SUFFIXES = frozenset(
    ".c .cc .cjs .cpp .cs .cxx .dart .ex .exs .go .h .hpp .java .jl .js .jsx .kt .lua .m .mjs .php .pl .py "
    ".pyi .rb .rs .scala .sh .svelte .swift .ts .tsx .vue .zig".split()
)
_MODIFIERS = r"(?:(?!def\b|fn\b)[a-z]+(?:\([a-z]+\))? ){0,4}"
_FUNCTIONS = (
    re.compile(_MODIFIERS + r"(?:defp?|fn|func|fun|function\*?|sub) (?:\([^)]*\) )?(?:\w+[.:])?(\w+[?!]?)"),
    re.compile(
        r"(?:export )?(?:const|let|var) (\w+)[^=]*= (?:async )?(?:function\b|\([^)]*\)[^=]*=>|\w+ =>)"
    ),
    # C, Java and JavaScript methods have no keyword: a name, its arguments, and no `;` or `=`.
    re.compile(r"(?:[\w:<>\[\],*&]+ ){0,6}[*&]*(?:\w+::)*(\w+) ?\([^;=]*\)[\w :<>\[\],]*\{$"),
)
_BARE_SIGNATURE = re.compile(r"(?:[\w:<>\[\],*&]+ ){0,6}[*&]*(?:\w+::)*(\w+) ?\([^;=]*\)$")
_TYPE = re.compile(_MODIFIERS + r"(?:class|struct|enum|interface|trait|impl|module|type) (\w+)")
_COMPOUND = re.compile(r"[A-Za-z\d]_[A-Za-z]|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}")
_NOT_NAMES = frozenset("if for foreach while switch catch with return function func using lock match".split())
# Go, Rust and Swift put no brackets around a condition, so `if len(path) {` looks like a method.
_STATEMENTS = frozenset("if else for while switch match guard".split())


def symbol_of_run(path: str, lines: Sequence[str], run: Sequence[SnippetLine]) -> str | None:
    """The function or type that a run of changed lines is in."""
    # A run that adds a function begins with its decorators, and one that only removes has no line of its own.
    numbers = [line.number for line in run if line.mark == "+"][:3] or [max(run[0].number - 1, 1)]
    return next(filter(None, (enclosing_symbol(path, lines, each) for each in numbers)), None)


def enclosing_symbol(
    path: str, lines: Sequence[str], number: int, passed_over: Collection[str] = ()
) -> str | None:
    """`validate()` or `TokenCache` for line `number`, counted from 1."""
    if PurePosixPath(path).suffix.lower() not in CODE_SUFFIXES:
        return None
    depth = None
    below = ""
    for line in reversed(lines[:number]):
        text = line.strip()
        if not text or text.startswith(_COMMENTS + _CONFLICT_MARKS):
            continue
        # A signature over several lines ends, at its own depth, with a bracket.
        if text.startswith((")", "{")):
            below = text
            continue
        indent = len(line) - len(line.lstrip())
        if depth is None or indent < depth:
            symbol = defined_by(text[:_LONGEST_LINE], brace_follows=below == "{")
            if symbol and symbol not in passed_over:
                return symbol
            if indent == 0:
                return None
            depth = indent
        below = text
    return None


def is_compound(name: str) -> bool:
    """Say whether a name is made of several words, and so is no word of prose or of every library."""
    return not name.startswith("__") and _COMPOUND.search(name) is not None


def defined_by(text: str, brace_follows: bool = False) -> str | None:
    """Return the function or type that a stripped line defines, if any."""
    if text.partition(" ")[0] in _STATEMENTS:
        return None
    for pattern in (*_FUNCTIONS, _BARE_SIGNATURE) if brace_follows else _FUNCTIONS:
        if (found := pattern.match(text)) and found[1] not in _NOT_NAMES:
            return f"{found[1]}()"
    found = _TYPE.match(text)
    return found[1] if found and found[1] not in _NOT_NAMES else None
