"""Joining the projects that were stored under an SSH alias to the ones that they really are.

Earlier releases kept an alias as it was written, and so does this one while ssh cannot be asked.
"""

from sqlalchemy import Connection

from wherewasi.git.repository import Repository
from wherewasi.git.ssh_addresses import usual_address
from wherewasi.store import projects, repositories
from wherewasi.store.database import Store


def join_aliased(store: Store, repository: Repository) -> None:
    """Move all that is stored under another spelling of one of the remotes to that remote's address."""
    remotes = {each for each in repository.remotes.values() if not each.startswith("/")}
    if not remotes:
        return
    with store.reading() as connection:
        stored = projects.every_origin(connection)
    # Only a namesake can be the same repository, so as a rule ssh's config is not even read.
    names = set(map(_name, remotes))
    for written in (each for each in stored if _name(each) in names and each not in remotes):
        if (usual := usual_address(written)) in remotes:
            with store.writing() as connection:
                _respell(connection, written, usual)


def _respell(connection: Connection, written: str, usual: str) -> None:
    if not (project_id := projects.with_origin(connection, written)):
        return  # another process got here first
    if owner := projects.with_origin(connection, usual):
        projects.unite(connection, project_id, owner)
    else:
        projects.add_origin(connection, project_id, usual)
    projects.drop_origin(connection, written)
    repositories.respell_origin(connection, written, usual)


def _name(address: str) -> str:
    return address.rpartition("/")[2]
