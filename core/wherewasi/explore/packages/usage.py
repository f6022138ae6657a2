"""Which names in a package's release notes the user's own files use."""

import builtins
import keyword
import re
from collections.abc import Mapping

from wherewasi.card.relevance.own_work import OwnWork
from wherewasi.model.symbols import CODE_SUFFIXES, is_compound

_NAME = re.compile(r"[A-Za-z_]\w{2,}")
_QUOTED = re.compile(r"`([^`]+)`")
_OF_THE_LANGUAGE = frozenset(
    [
        *dir(builtins),
        *keyword.kwlist,
        "self",
        "this",
        "null",
        "true",
        "false",
        "undefined",
        "string",
        "default",
    ]
)
# A package is often imported by less than its name: PyYAML, python-dateutil, go-redis/v9.
_AFFIXES = re.compile(r"^(?:python|py|node|go)[-_]?(?=\w{3})|[-_.](?:python|py|js|go|rs)$|\.v\d+$")


class Usage:
    def __init__(self, work: OwnWork) -> None:
        self._importers: dict[str, list[str]] = {}
        texts = dict(work.texts)
        for run in work.runs:
            texts[run.path] = "\n".join([texts.get(run.path, ""), *run.added])
        self._code: Mapping[str, str] = {
            path: text for path, text in texts.items() if path.endswith(tuple(CODE_SUFFIXES))
        }

    def files_with(self, package: str) -> list[str]:
        """Return the user's files that import a package."""
        if package not in self._importers:
            self._importers[package] = self._find_importers(package)
        return self._importers[package]

    def _find_importers(self, package: str) -> list[str]:
        spellings = "|".join(re.escape(each) for each in _import_names(package))
        importing = re.compile(
            rf"""^\s*(?:import|from|use|using)\b.*\b(?:{spellings})\b|["'/](?:{spellings})["'/]|\b(?:{spellings})::""",
            re.M | re.I,
        )
        return [path for path, text in self._code.items() if importing.search(text)]

    def names_in(self, package: str, note: str) -> dict[str, str]:
        """Return a release note's names that the package's importers have, each with such a file."""
        quoted = (name for code in _QUOTED.findall(note) for name in _NAME.findall(code)[-1:])
        named = dict.fromkeys([*quoted, *filter(is_compound, _NAME.findall(note))])
        own = _import_names(package)
        found = {}
        for path in self.files_with(package) if named else ():
            for name in named:
                if (
                    name not in _OF_THE_LANGUAGE
                    and name.lower() not in own
                    and _is_used(name, self._code[path])
                ):
                    found[name] = path
        return found


def _is_used(name: str, code: str) -> bool:
    """An ordinary word counts as a call, an attribute or an argument, and not in a comment's prose."""
    pattern = rf"\b{name}\b" if is_compound(name) else rf"[.@]{name}\b|\b{name}[(=]"
    return re.search(pattern, code) is not None


def _import_names(package: str) -> set[str]:
    name = re.sub(r"/v\d+$", "", package.lower()).rpartition("/")[2].rpartition(":")[2]
    names = {name, _AFFIXES.sub("", name)}
    return names | {each.replace("-", "_") for each in names}
