"""Arguments and options that many commands share. A person's own words may look like options."""

import difflib
import sys
import time
from collections.abc import Callable
from typing import TypeVar

import click

from wherewasi.model import limits
from wherewasi.model.encodings import decode_text
from wherewasi.model.text import decode
from wherewasi.system.locales import typed

_Command = TypeVar("_Command", bound=Callable[..., object])

_STANDARD_INPUT = "-"
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
# No real argument can hold this, so it can hide a dash from the parser and be taken off again.
_SHIELD = "\0"
_LIKE_AN_OPTION = 0.8


class TakesSentences(click.Command):
    """A sentence may begin with a dash, as in `-> log the key` or `--force is ignored`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = {
            name: parameter
            for parameter in self.get_params(ctx)
            if isinstance(parameter, click.Option)
            for name in parameter.opts
        }
        shielded, is_value = [], False
        for each in args:
            is_text = not is_value and each.startswith("-") and self._is_text(each, list(options))
            shielded.append(_SHIELD + each if is_text else each)
            is_value = not is_value and each in options and not options[each].is_flag
        return super().parse_args(ctx, list(map(typed, shielded)))

    def _is_text(self, argument: str, options: list[str]) -> bool:
        return argument.partition("=")[0] not in options and any(each.isspace() for each in argument)


class TakesQuery(TakesSentences):
    """`--force-with-lease` is a fair thing to search for, while `--limt` is a slip."""

    def _is_text(self, argument: str, options: list[str]) -> bool:
        name = argument.partition("=")[0]
        is_option = argument == "--" or (argument[:2] in options and argument[2:].isdigit())
        slip = difflib.get_close_matches(name[:100], options, n=1, cutoff=_LIKE_AN_OPTION)
        return super()._is_text(argument, options) or not (is_option or slip)


def text_argument(metavar: str) -> Callable[[_Command], _Command]:
    """Any number of words, which arrive as one text."""

    def join(_context: click.Context, _parameter: click.Parameter, words: tuple[str, ...]) -> str:
        return " ".join(word.removeprefix(_SHIELD) for word in words)

    return click.argument("text", nargs=-1, metavar=metavar, callback=join)


def limit_option(usual: int, most: int | None = None) -> Callable[[_Command], _Command]:
    words = f"Take at most this many. The default is {usual}."
    return click.option("-n", "--limit", type=click.IntRange(1, most), default=usual, metavar="N", help=words)


def combined(*options: Callable[[_Command], _Command]) -> Callable[[_Command], _Command]:
    """Return one decorator that adds all of these options, in this order."""

    def decorate(command: _Command) -> _Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def given_or_piped(text: str) -> str:
    if text != _STANDARD_INPUT:
        return text
    raw = sys.stdin.buffer.read(limits.NOTE_INPUT_BYTES + 1)
    # Piped text is in the locale's encoding, unless it starts as Windows PowerShell's does.
    text = decode_text(raw, "replace") if raw.startswith(_UTF16_MARKS) else typed(decode(raw))
    return text.removeprefix("\ufeff").rstrip("\r\n")


def read_time(option: str, text: str | None) -> float | None:
    if text is None:
        return None
    from wherewasi.model import given_times

    return given_times.read_time(option, text, time.time())
