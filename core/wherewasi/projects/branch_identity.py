"""Which branch a name stands for: a rename continues one, and a reused name starts another."""

from msgspec.structs import replace
from sqlalchemy import Connection

from wherewasi.git.head import Head
from wherewasi.git.reflog import BranchReflog
from wherewasi.git.repository import Repository
from wherewasi.model.ids import new_id
from wherewasi.model.places import Branch, Checkout, Place
from wherewasi.model.text import DAY
from wherewasi.projects.detached_lines import identify_line
from wherewasi.store import branches
from wherewasi.store.branches import SeenBranch
from wherewasi.store.database import Store

# By default git keeps every reflog entry for at least 30 days.
_REFLOG_IS_WHOLE_SECONDS = 29 * DAY
# A copy to another file system may round a file's time.
_FILE_TIME_GRAIN_NS = 10_000


def identify_place(
    store: Store,
    repository: Repository,
    checkout: Checkout,
    head: Head,
    reflog: BranchReflog | None,
    now: float,
) -> Place:
    """Return the checkout with the branch of `reflog`, or with no reflog, the line that `head` is on."""
    if reflog is None:
        return identify_line(store, repository, checkout, head, now)
    return identify_branch(store, repository, checkout, reflog, now)


def identify_branch(
    store: Store, repository: Repository, checkout: Checkout, reflog: BranchReflog, now: float
) -> Place:
    """Return the checkout with its branch. It writes only for a branch that is new here or has a new name."""
    with store.reading() as connection:
        seen = _recognise(connection, checkout, reflog, now)
    if seen and seen.name == reflog.name:
        return Place(checkout, Branch(seen.branch_id, reflog.name))
    with store.writing() as connection:
        return record_branch(connection, repository, checkout, reflog, now)


def known_branch_id(
    connection: Connection, checkout: Checkout, reflog: BranchReflog, now: float
) -> str | None:
    """Return the id of a branch that the journal knows, without recording anything."""
    if seen := _recognise(connection, checkout, reflog, now):
        return seen.branch_id
    is_name_reused = bool(branches.seen_branches(connection, checkout.repository_id, [reflog.name]))
    namesake = None if is_name_reused else branches.named(connection, checkout.project.id, reflog.name)
    return namesake.id if namesake else None


def record_branch(
    connection: Connection,
    repository: Repository,
    checkout: Checkout,
    reflog: BranchReflog,
    now: float,
) -> Place:
    """Identify the branch, and record how it looks now."""
    project_id = checkout.project.id
    seen = _recognise(connection, checkout, reflog, now)
    earlier = next(iter(branches.seen_branches(connection, checkout.repository_id, [reflog.name])), None)
    if seen:
        branch_id = seen.branch_id
    elif earlier and not reflog.came_from_remote(repository):
        branch_id = new_id(now)
    else:
        namesake = branches.named(connection, project_id, reflog.name)
        branch_id = namesake.id if namesake else new_id(now)
    if earlier and earlier.branch_id != branch_id:
        branches.end(connection, earlier.branch_id, now)
    branch = Branch(branch_id, reflog.name)
    branches.save(connection, project_id, branch)
    now_seen = SeenBranch(
        checkout.repository_id,
        branch_id,
        reflog.name,
        reflog.creation_key,
        reflog.written_ns,
        reflog.tip,
        now,
    )
    # If the reflog has expired or been deleted, what was known still tells a later namesake apart.
    if seen and not reflog.creation_key:
        now_seen = replace(now_seen, birthmark=seen.birthmark, tip=reflog.tip or seen.tip)
    branches.save_seen_branch(connection, now_seen)
    return Place(checkout, branch)


def _recognise(
    connection: Connection, checkout: Checkout, reflog: BranchReflog, now: float
) -> SeenBranch | None:
    seen = branches.seen_branches(connection, checkout.repository_id, [reflog.name, *reflog.former_names])
    return next((each for each in seen if _is_same_branch(each, reflog, now)), None)


def _is_same_branch(seen: SeenBranch, reflog: BranchReflog, now: float) -> bool:
    if reflog.creation_key is None:
        return seen.name == reflog.name or any(entry.commit == seen.tip for entry in reflog.entries)
    if seen.birthmark is None:
        return seen.tip is None  # it was seen before its first commit
    if seen.birthmark != reflog.creation_key:
        return False
    # What is left tells apart two branches made from one commit within a second.
    if seen.written_ns and reflog.written_ns:
        return abs(seen.written_ns - reflog.written_ns) < _FILE_TIME_GRAIN_NS
    if seen.written_ns and reflog.touched_ns and seen.written_ns - reflog.touched_ns >= _FILE_TIME_GRAIN_NS:
        return False  # it took the name after this one had given it up
    remembered = any(entry.commit == seen.tip for entry in reflog.entries)
    return remembered or now - seen.seen_at > _REFLOG_IS_WHOLE_SECONDS
