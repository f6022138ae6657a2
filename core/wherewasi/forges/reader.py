"""Reading issues and merged proposals by their numbers, in a project that one of the remotes names."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from wherewasi.forges import body_text
from wherewasi.forges.api import Api
from wherewasi.forges.branch_location import project_at
from wherewasi.forges.context import ForgeContext
from wherewasi.forges.github import GitHub
from wherewasi.forges.gitlab import GitLab
from wherewasi.forges.hosts import GITHUB, Forge
from wherewasi.git.repository import normalise_url
from wherewasi.model.errors import ForbiddenError, UnavailableError
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.text import one_line, shorten


@dataclass
class ForgeReader:
    context: ForgeContext
    forge: Forge
    project: str
    is_home: bool
    """Whether the numbers in local history are this project's: for a fork, the one it was forked from."""

    @contextmanager
    def asking(self) -> Iterator[Api]:
        try:
            yield self._api
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise UnavailableError(
                f"{self.forge.host} answered in a form that is not known.",
                "Check its address under [explore.endpoints].",
            ) from error

    @cached_property
    def template(self) -> frozenset[str]:
        return body_text.template_lines(self.context.repository.root)

    @cached_property
    def _api(self) -> Api:
        return (GitHub if self.forge.kind == GITHUB else GitLab)(self.context, self.forge)


def reader_for(context: ForgeContext, wanted: str | None) -> ForgeReader | None:
    """`wanted` is an `owner/name` or an address. It only chooses among the remotes, so no token can stray."""
    remotes, found = context.repository.remotes, []
    for name in sorted(remotes, key=lambda each: (each != "upstream", each != "origin")):
        if hosted := project_at(context, remotes[name]):
            found.append((*hosted, remotes[name]))
    if not (wanted := (wanted or "").strip()):
        return ForgeReader(context, *found[0][:2], is_home=True) if found else None
    plain = wanted.lower().strip("/").removesuffix(".git")
    spelt = normalise_url(wanted, context.repository.root) if ":" in wanted else plain
    for forge, project, address in found:
        if spelt in (project, address, f"{forge.host}/{forge.folder}{project}"):
            return ForgeReader(context, forge, project, is_home=(forge, project) == found[0][:2])
    known = ", ".join(dict.fromkeys(project for _, project, _ in found)) or "it has none on GitHub or GitLab"
    shown = shorten(one_line(mask_secrets(wanted[:500])), 100)
    raise ForbiddenError(
        f"“{shown}” is not a remote of this repository ({known}).",
        "Leave the repository's name out, or add it as a remote first.",
    )
