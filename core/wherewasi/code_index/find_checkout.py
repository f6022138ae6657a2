"""The checkout that a call means by a project, a path and an address. An address only finds what is here."""

import os
from pathlib import Path

from wherewasi.engine import Engine
from wherewasi.git.repository import Repository, normalise_url
from wherewasi.model.errors import InvalidError, NotFoundError
from wherewasi.projects.from_name import ResolvedProject, resolve_name

_NO_CLONING = "Nothing is cloned: clone it yourself, and pass its absolute path as `project`."


def agreeing(engine: Engine, project: str | None, path: str | None, url: str | None) -> ResolvedProject:
    """At least one is given, and each that is must lead to the same repository."""
    if path and not Path(os.path.expanduser(path)).is_absolute():  # noqa: PTH111 - pathlib's can raise
        raise InvalidError("`local_repo_path` is not an absolute path.", "Pass the checkout's whole path.")
    url = (url or "").strip()
    address = normalise_url(url, Path("/")) if ":" in url else url.lower().removesuffix(".git")
    if not (wanted := path or project):
        try:
            return resolve_name(engine, address.lstrip("/~"))
        except NotFoundError:
            raise NotFoundError("No checkout of `github_repo_url` is known here.", _NO_CLONING) from None
    resolved = resolve_name(engine, wanted)
    if path and project and resolve_name(engine, project).project.id != resolved.project.id:
        raise InvalidError("`project` and `local_repo_path` name different projects.", "Pass only one.")
    remotes = Repository.at(resolved.root).remotes.values()
    if address and not any(each == address or each.endswith(f"/{address}") for each in remotes):
        raise InvalidError(f"`github_repo_url` is not a remote of {resolved.project.name}.", _NO_CLONING)
    return resolved
