"""The functions and types that a file defines, with their parameters, in most languages with no parser."""

import re
from collections.abc import Collection, Iterator

from wherewasi.model.symbols import defined_by

_LONGEST_LINE = 300
_SIGNATURE_LINES = 40
_OPENING, _CLOSING = "([{", ")]}"
_WORD = re.compile(r"\w+")


def definitions(path: str, text: str, names: Collection[str] | None = None) -> dict[str, set[str]]:
    """Return each name's signatures, such as `(user, retries=…)`. A type's is empty."""
    lines, found = text.split("\n"), dict[str, set[str]]()
    for index, line in enumerate(lines):
        line = line.strip()[:_LONGEST_LINE]
        if names is not None and not any(word in names for word in _WORD.findall(line)):
            continue
        symbol = defined_by(line)
        if symbol is None or (names is not None and symbol.removesuffix("()") not in names):
            continue
        name = symbol.removesuffix("()")
        written = "\n".join(lines[index : index + _SIGNATURE_LINES])
        found.setdefault(name, set()).add(_signature(path, name, written) if symbol != name else "")
    return found


def _signature(path: str, name: str, written: str) -> str:
    opening = re.search(rf"\b{re.escape(name)}\b[^(\n]*\(", written)
    code = re.sub(r"\s(?:#|//) .*", "", written[opening.end() :]) if opening else ")"
    parameters = [_plain(path, each) for each in _parameters(code) if each.strip()]
    is_async = opening and "async" in _WORD.findall(written[: opening.start()])
    return f"{'async ' if is_async else ''}({', '.join(parameters)}) {_result(path, code)}".rstrip()


def _result(path: str, code: str) -> str:
    """Return what follows the parameters, in the languages where a change to it breaks each call."""
    if not path.endswith((".rs", ".go")):
        return ""
    after = code[sum(len(each) + 1 for each in _parameters(code)) :]
    return " ".join(re.split(r"[{;]|\bwhere\b", after, maxsplit=1)[0].split())


def _parameters(code: str) -> Iterator[str]:
    """Split what follows an opening bracket at its own commas, up to the bracket that closes it."""
    depth = start = 0
    for index, character in enumerate(code):
        depth += (character in _OPENING) - (character in _CLOSING)
        if depth < 0 or (depth == 0 and character == ","):
            yield code[start:index]
            start = index + 1
        if depth < 0:
            return


def _plain(path: str, parameter: str) -> str:
    """Leave out what breaks no call: a default's value, and in Python an annotation."""
    declared, *default = re.split(r"=(?!>)", " ".join(parameter.split()), maxsplit=1)
    if path.endswith((".py", ".pyi")):
        declared = declared.partition(":")[0]
    return declared.strip() + ("=…" if default else "")
