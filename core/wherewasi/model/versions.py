"""A version: one saved state of a changed file, in local history."""

from msgspec import Struct

from wherewasi.model.entries import PERSONAL_SPACE, PUT, Revision
from wherewasi.model.snapshots import SNAPSHOT, VERSION, ChangedFile, Snapshot, Totals


class Version(Struct, frozen=True):
    """It is stored with the file's patch from `commit`, and is read as a snapshot of one file."""

    id: str
    at: float
    project_id: str
    checkout_id: str
    worktree: str
    branch_id: str
    branch: str | None
    commit: str | None
    file: ChangedFile

    def as_snapshot(self) -> Snapshot:
        return Snapshot(
            id=self.id,
            at=self.at,
            project_id=self.project_id,
            trigger=VERSION,
            branch_id=self.branch_id,
            branch=self.branch,
            checkout_id=self.checkout_id,
            worktree=self.worktree,
            commit=self.commit,
            files=(self.file,),
            totals=Totals(1, self.file.added, self.file.removed),
        )

    def as_revision(self) -> Revision:
        """Return the form in which entries are read. It is never written to the journal."""
        return Revision(
            id=self.id,
            entry_id=self.id,
            space_id=PERSONAL_SPACE,
            stamp=0,
            action=PUT,
            kind=SNAPSHOT,
            project_id=self.project_id,
            at=self.at,
            machine_id="",
            body=self.as_snapshot().body(),
        )
