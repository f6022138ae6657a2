"""Builds docs/limits.md from the constants in model/limits.py that have a docstring."""

import inspect
import re

from wherewasi.model import limits

_OPENING = """# Limits

`make docs` writes this page from `model/limits.py`. None of these is a setting.
[Rules](rules.md#other-limits) has the limits that are kept elsewhere in the code.
"""
_SECTION_OR_LIMIT = re.compile(r'^# Section: (.+)|^(\w+) = .+\n"""(.+)"""', re.M)
_UNITS = {
    "BYTES": ((limits.MIB, "MiB"), (limits.KIB, "KiB")),
    "SECONDS": ((86_400, "days"), (60, "minutes"), (1, "seconds"), (0.001, "ms")),
    "CHARS": ((1, "characters"),),
    "DAYS": ((1, "days"),),
}


def page():
    lines = [_OPENING.rstrip()]
    for section, name, meaning in _SECTION_OR_LIMIT.findall(inspect.getsource(limits)):
        if section:
            lines.append(f"\n## {section}\n\n| Limit | Meaning |\n| --- | --- |")
        else:
            lines.append(f"| {_amount(name)} | {meaning} |")
    return "\n".join(lines) + "\n"


def _amount(name):
    """Return the limit in the largest unit of which it holds more than one, or for sizes at least one."""
    value, kind = getattr(limits, name), name.rpartition("_")[2]
    for size, unit in _UNITS.get(kind, ()):
        if value > size or (value == size and kind == "BYTES"):
            return f"{value / size:,.10g} {unit}"
    return f"{value:,}"
