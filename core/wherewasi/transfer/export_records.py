"""The lines of an export. Every later release must read them, so they are kept apart from the store."""

from msgspec import Struct

FORMAT = 1
HEADER_KEY = "wherewasi_export"
RECORD_KEY = "record"

SPACE = "space"
PROJECT = "project"
BRANCH = "branch"
BLOB = "blob"
REVISION = "revision"
END = "end"
RECORDS = (SPACE, PROJECT, BRANCH, BLOB, REVISION, END)


class Clone(Struct, frozen=True):
    """What tells a repository that has no origin."""

    root_commit: str | None = None
    birthmark: str | None = None


class ReportedAs(Struct, frozen=True):
    """What tells a project whose repository has not been seen: what another program said of it."""

    name: str
    folder: str | None = None


class ProjectRecord(Struct, frozen=True):
    id: str
    name: str
    merged_into: str | None = None
    origins: tuple[str, ...] = ()
    clones: tuple[Clone, ...] = ()
    reported: tuple[ReportedAs, ...] = ()


class BranchRecord(Struct, frozen=True):
    id: str
    project_id: str
    name: str | None = None
    ended_at: float | None = None
    merged_into: str | None = None


class BlobRecord(Struct, frozen=True):
    hash: str
    text: str


class EndRecord(Struct, frozen=True):
    records: int
    """How many lines stand between the header and this one."""
