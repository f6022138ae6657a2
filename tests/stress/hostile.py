"""Each reader of text that others wrote, and the slowest text that its own patterns suggest."""

import ast
import inspect
import re
from contextlib import suppress
from functools import partial
from pathlib import Path

from tests.stress import patterns
from wherewasi.calendars import outline
from wherewasi.editors import titles
from wherewasi.errors import InvalidError
from wherewasi.explore import commit_texts
from wherewasi.explore.forges import markdown
from wherewasi.git import diffs, repository, status
from wherewasi.lockfiles import comparing, compiled, javascript, python
from wherewasi.model import commands, diff_stats, patches, symbols, text
from wherewasi.model.masking import mask


def _lockfile(name, content):
    with suppress(comparing.UnreadableError):
        comparing.read(name, {name: content.encode()}.get)


def _calendar(content):
    with suppress(InvalidError):
        outline.read_outlines(content.encode(), "work.ics")


def _git_output(output):
    status.parse_status(output)
    diffs.parse_numstat(output)
    patches.snippet(patches.main_edit(output))
    diff_stats.read_diff_stat(output)


def _secrets():
    """Masking puts its patterns together as it goes, so these are whole secrets made of the same parts."""
    parts, armour = vars(mask), "-----{} RSA PRIVATE KEY-----"
    yield from (re.escape(prefix) + f"(?:{rest})" for prefix, rest in parts["_TOKENS"].items())
    yield from (parts[name] for name in ("_ARMOUR", "_FULL_LINE", "_URL_PASSWORD", "_AUTHORIZATION"))
    for key in (parts["_KEY_LINE"], parts["_LAST_LINE"], "(?:MIIEow1BAAKCAQ9EaB3c7\n)+"):
        yield f"{armour.format('BEGIN')}\n(?:{key}){armour.format('END')}"
    for name in ("password", "api_key", "token", "bearer"):
        for value in (parts["_QUOTED"], parts["_BARE"]):
            yield from (f"(?:{name})+{between}{value}" for between in (parts["_SEPARATOR"], "=", ': "'))


READERS = {
    "secret masking": (mask.mask_secrets, *_secrets()),
    "a shell command": (commands.mask_command, commands),
    "control characters": (text.one_line, text),
    "a window title": (titles.read_title, titles),
    "git's output": (_git_output, status, diffs, patches, diff_stats),
    "a remote": (partial(repository.normalise_url, base=Path("/")), repository),
    "a line of source": (lambda line: symbols.enclosing_symbol("a.c", [line], 1), symbols),
    "a conflict": (partial(commit_texts.clash, "a.c"), commit_texts),
    "a forge's Markdown": (markdown.plain, markdown),
    "requirements.txt": (partial(_lockfile, "requirements.txt"), python, comparing),
    "yarn.lock": (partial(_lockfile, "yarn.lock"), javascript),
    "go.mod": (partial(_lockfile, "go.mod"), compiled),
    "a calendar": (_calendar, outline),
}


def worst(read, *sources):
    """The greatest `patterns.growth`, and the recipe that gave it. A source is a module or a pattern."""
    recipes = set()
    for source in sources:
        for pattern, flags in [(source, 0)] if isinstance(source, str) else _patterns(source):
            recipes.update(patterns.recipes(pattern, flags))
    slowest = sorted(recipes, key=lambda recipe: patterns.seconds(read, recipe, patterns.SHORT))[-10:]
    return max((patterns.growth(read, recipe), recipe) for recipe in slowest)


def _patterns(module):
    """Those that it keeps, and those written into a call."""
    for name, value in vars(module).items():
        yield from () if name.startswith("__") else _kept_in(value)
    for node in ast.walk(ast.parse(inspect.getsource(module))):
        match node:
            case ast.Call(ast.Attribute(ast.Name("re"), name), [ast.Constant(str(pattern)), *_]):
                yield from [(pattern, 0)] * (name not in ("compile", "escape"))


def _kept_in(value):
    if isinstance(value, re.Pattern) and isinstance(value.pattern, str):
        yield value.pattern, value.flags
    elif isinstance(value, list | tuple | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _kept_in(each)
