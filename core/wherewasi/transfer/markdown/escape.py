"""Putting users' text into Markdown, YAML and file names, so that it stays text."""

import json
import re
import unicodedata
from collections.abc import Mapping

from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.text import one_line, printable

# With what Obsidian adds: #tags, $maths$, ==highlights==, %%comments%%, ^blocks and field:: values.
_MARKUP = re.compile(r"[\\`*\[\]#|~$^{]|(?<![^\W_])_|_(?![^\W_])|%(?=%)|=(?==)|:(?=:)|&(?=#?\w+;)")
_BLOCK_START = re.compile(r"^(?:\d+(?=[.)](?: |$))|(?=[-+=>:]))")
_LINE_BREAK = re.compile("[\n\u2028\u2029]")
_UNSAFE_IN_YAML = re.compile("[<\ufeff\ufffe\uffff]")
_RESERVED = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d")
_NAME_BYTES = 60


def inline(text: str) -> str:
    escaped = _MARKUP.sub(r"\\\g<0>", one_line(text).strip()).replace("<", "&lt;")
    return _BLOCK_START.sub(r"\g<0>\\", escaped)


def paragraphs(text: str) -> str:
    """Keeps line breaks, and indentation without making a code block of it."""
    lines = [line.expandtabs(4).rstrip() for line in _LINE_BREAK.split(printable(text).strip())]
    shown = ["\u00a0" * (len(line) - len(line.lstrip())) + inline(line) for line in lines]
    return "\n".join(
        f"{line}  " if line and after else line for line, after in zip(shown, [*shown[1:], ""], strict=True)
    )


def front_matter(fields: Mapping[str, str | float | list[str] | None]) -> str:
    """The lines between the dashes. JSON's quoting is also YAML's."""
    return "".join(f"{name}: {_yaml(value)}\n" for name, value in fields.items() if value not in (None, []))


def file_name(text: str, fallback: str) -> str:
    """Lower case, since two names that differ only in case are one file on macOS and Windows."""
    folded = unicodedata.normalize("NFKC", mask_secrets(text[:1000]).casefold()).casefold()
    words = "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in folded).split()
    name = "-".join(words).encode()[:_NAME_BYTES].decode(errors="ignore").rstrip("-")
    return f"{name}_" if _RESERVED.fullmatch(name) else unicodedata.normalize("NFC", name) or fallback


def _yaml(value: str | float | list[str] | None) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_yaml, value))}]"
    if not isinstance(value, str):
        return str(value)
    # Obsidian makes a link of [[this]] even within quotes.
    quoted = json.dumps(re.sub(r"[\[\]](?=[\[(])", r"\g<0> ", one_line(value)), ensure_ascii=False)
    return _UNSAFE_IN_YAML.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted)
