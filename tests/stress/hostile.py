"""Each reader of text that others wrote, and the slowest text that its own patterns suggest."""

import ast
import inspect
import re
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from unittest.mock import patch

from tests.stress import patterns
from tests.support import secrets
from wherewasi.calendars import split_events
from wherewasi.drafts import code_changes, commits, new_tests, sentences
from wherewasi.drafts.from_edits import EditReader
from wherewasi.editors import last_command, titles
from wherewasi.explore.text import prose
from wherewasi.failures import commands
from wherewasi.forges import body_text, markdown
from wherewasi.git import diffs, repository, status
from wherewasi.git.changed_files import Edit
from wherewasi.lockfiles import cargo_and_go, compare, javascript, python
from wherewasi.model import diff_stats, limits, patches, symbols, text
from wherewasi.model.errors import InvalidError
from wherewasi.model.masking import mask
from wherewasi.model.masking.patterns import regex
from wherewasi.model.snapshots import ChangedFile


def _lockfile(name, content):
    with suppress(compare.UnreadableError):
        compare.read(name, {name: content.encode()}.get)


def _calendar(content):
    with suppress(InvalidError):
        split_events.read_outlines(content.encode(), "work.ics")


def _git_output(output):
    status.parse_status(output)
    diffs.parse_numstat(output)
    patches.snippet(patches.main_edit(output))
    diff_stats.read_diff_stat(output)


def _masking_patterns():
    """Masking puts its patterns together as it goes, so these are the ones that it compiles for the examples.

    Many are only tried after a name or a program, so each also comes with those in front.
    """
    regex.cache_clear()
    with patch.object(re, "compile", wraps=re.compile) as compiling:
        for marked in (*secrets.TOKENS, *secrets.IN_ANY_TEXT, *secrets.ORDINARY, secrets.BEGIN):
            last_command.mask_command(secrets.plain(marked))
        for path, marked in chain.from_iterable(secrets.IN_FILES.values()):
            mask.mask_secrets(secrets.as_diff(path, secrets.plain(marked)))
    for pattern in {call.args[0] for call in compiling.call_args_list}:
        yield pattern
        if not pattern.startswith(("(?x)", "(?i)", "(?xi)", "(?m)")):
            yield from (lead + pattern for lead in ("password", 'password="', "mysql", secrets.BEGIN))


def _masking_examples():
    """Each example over and over, and each with its secret or its last words drawn out."""
    for _, marked in chain.from_iterable(secrets.IN_FILES.values()):
        before = re.escape(marked.partition("«")[0])
        yield f"(?:{re.escape(secrets.plain(marked))})+"
        yield rf"{before}(?:[a0A.:= ]+|(?:a0A)+|(?:\n  a)+|(?:{before})+)"


def _draft(content):
    """The lines are as long as a draft reads."""
    lines = "\n".join(content[start : start + 230] for start in range(0, len(content), 230))
    for path in ("test_a.py", "a.py", "a.md"):
        edit = Edit(ChangedFile(path, "added"), patches.new_file_patch(path, lines, "100644"))
        reader = EditReader([edit], lambda _: [])
        reader.from_words()
        reader.from_code()
    commits.telling_subject(content)


def _masked_diff(content):
    mask.mask_secrets(secrets.as_diff("app.yaml", content))


# The parser has no patterns to read these from.
_MARKDOWN_OPENERS = r"(?:\[)+|(?:!\[)+|(?:\[a\]\()+|(?:\*a )+|(?:\*\*a\*)+|(?:~~a)+|(?:<a )+|(?:`a``)+"

READERS = {
    "secret masking": (mask.mask_secrets, *_masking_patterns(), *_masking_examples()),
    "secret masking in a diff": (_masked_diff, *_masking_examples()),
    "a shell command": (last_command.mask_command, *_masking_examples()),
    "control characters": (text.one_line, text),
    "a window title": (titles.read_title, titles),
    "git's output": (_git_output, status, diffs, patches, diff_stats),
    "a remote": (partial(repository.normalise_url, base=Path("/")), repository),
    "a line of source": (lambda line: symbols.enclosing_symbol("a.c", [line], 1), symbols),
    "a draft": (_draft, sentences, new_tests, code_changes, commits),
    "a test command": (lambda command: commands.checks_in(command[: limits.COMMAND_CHARS]), commands),
    "a forge's Markdown": (body_text.plain, body_text, markdown, _MARKDOWN_OPENERS),
    "a document": (prose.from_markup, prose, markdown, _MARKDOWN_OPENERS),
    "requirements.txt": (partial(_lockfile, "requirements.txt"), python, compare),
    "yarn.lock": (partial(_lockfile, "yarn.lock"), javascript),
    "go.mod": (partial(_lockfile, "go.mod"), cargo_and_go),
    "a calendar": (_calendar, split_events),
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
