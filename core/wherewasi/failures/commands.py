"""Reading a shell command: whether it tests, builds or lints, and how much it covers."""

import re
import shlex
from collections.abc import Iterable, Sequence
from itertools import groupby, takewhile

from msgspec import Struct

from wherewasi.failures import programs
from wherewasi.model.failures import BUILD, TEST

_ASSIGNMENT = re.compile(r"\w+=")
_REDIRECTION = re.compile(r" [0-9&]?(?:>>?|<)&? ?[^\s'\";&|]+(?=[ ;&|]|$)")
_JOBS = re.compile(r"-[jn]\d*|\d+|auto|--(?:tb|color|count|maxfail)=.*|-count=\d+")


class Check(Struct, frozen=True):
    """One program's run of tests, a build or a linter."""

    program: str
    kind: str
    task: str = ""
    selectors: tuple[str, ...] = ()
    """The arguments that may narrow it, such as paths and test names."""

    def covers(self, other: "Check") -> bool:
        """Say whether this runs all that another does, so that its result replaces the other's."""
        is_built_first = other.kind == BUILD and self.kind == TEST and self.program in ("cargo", "go", "mvn")
        if self.program != other.program or not (self.task == other.task or is_built_first):
            return False
        if not self.selectors:
            return True
        if any(each.startswith("-") for each in self.selectors):  # each narrows it further
            return set(self.selectors) <= set(other.selectors) and _paths(self) == _paths(other)
        return bool(theirs := _paths(other)) and all(_is_within(each, self.selectors) for each in theirs)


def checks_in(command: str) -> list[Check]:
    """Return the checks that a command's exit status speaks for. A pipe's is that of its last program."""
    lexer = shlex.shlex(_REDIRECTION.sub("", command), posix=True, punctuation_chars=";&|")
    lexer.whitespace_split = True
    try:
        words = list(lexer)
    except ValueError:  # it was cut short inside quotes
        return []
    last = list(takewhile(lambda word: word != ";", reversed(words)))[::-1]
    if not {"|", "||", "|&", "&"}.isdisjoint(last):
        return []
    chained = (list(part) for is_and, part in groupby(last, lambda word: word == "&&") if not is_and)
    return [check for part in chained if (check := _read_check(part))]


def _read_check(words: Sequence[str]) -> Check | None:
    words, is_script = _without_launchers(words)
    if not words or not programs.ASKING_OPTIONS.isdisjoint(words):
        return None
    program, arguments = words[0].rpartition("/")[2], words[1:]
    if program in programs.TASK_RUNNERS:
        return _read_task(program.removesuffix("w"), arguments)
    if kind := programs.KIND_OF_PROGRAM.get(program):
        if arguments[:1] and arguments[0] in programs.OTHER_SUBCOMMANDS:
            return None
        return Check(
            program, kind, selectors=_selectors(it for it in arguments if it not in ("run", "check"))
        )
    if (is_script or "/" in words[0]) and (kind := _kind_of_task(program)):
        return Check("script", kind, program, _selectors(arguments))
    return None


def _without_launchers(words: Sequence[str]) -> tuple[Sequence[str], bool]:
    """Return the command that `uv run`, `python -m` and the like start, and whether it is a script."""
    is_script = False
    while words:
        name = words[0].rpartition("/")[2].rstrip("0123456789.")
        if _ASSIGNMENT.match(words[0]) or words[0].startswith("-"):
            words = words[1:]
        elif name in programs.INTERPRETERS:
            words, is_script = words[1:], True
        elif name == "timeout":
            words = words[2:]
        elif launcher := next((it for it in programs.LAUNCHERS if tuple(words[: len(it)]) == it), None):
            words, is_script = words[len(launcher) :], is_script or launcher[-1] == "run"
        else:
            break
    return words, is_script


def _read_task(program: str, arguments: Sequence[str]) -> Check | None:
    for number, word in enumerate(arguments):
        if program in programs.NODE_RUNNERS and word in programs.KIND_OF_PROGRAM:
            return _read_check(arguments[number:])
        is_maven_build = program == "mvn" and word == "install"
        if word in programs.OTHER_SUBCOMMANDS and not is_maven_build:
            return None
        if word in ("run", "exec") and program in ("cargo", "go", "docker", "dotnet", "swift", "deno"):
            return None
        is_file = "/" in word or "." in word or "=" in word
        if kind := BUILD if is_maven_build else None if is_file else _kind_of_task(word):
            others = (*arguments[:number], *arguments[number + 1 :])
            return Check(program, kind, word, _selectors(it for it in others if it not in ("run", "clean")))
    if program in ("make", "gmake") and not _selectors(it for it in arguments if it != "all"):
        return Check(program, BUILD)
    return None


def _kind_of_task(name: str) -> str | None:
    """Judge a name such as `test:unit`, `run-tests.sh` or `compileJava` by its words."""
    words = (word.lower() for word in re.findall(r"[A-Z]?[a-z0-9]+", name))
    return next(filter(None, map(programs.KIND_OF_TASK.get, words)), None)


def _selectors(arguments: Iterable[str]) -> tuple[str, ...]:
    kept = (it for it in arguments if it not in programs.NEUTRAL_OPTIONS and not _JOBS.fullmatch(it))
    return tuple(each.removeprefix("./").removesuffix("/...").rstrip("/") for each in kept)


def _paths(check: Check) -> list[str]:
    """Return the selectors that are neither options nor their values."""
    pairs = zip(("", *check.selectors), check.selectors, strict=False)
    return [word for before, word in pairs if word[:1] != "-" and (before[:1] != "-" or "=" in before)]


def _is_within(selector: str, wider: Sequence[str]) -> bool:
    return any(selector == each or selector.startswith((f"{each}/", f"{each}:")) for each in wider)
