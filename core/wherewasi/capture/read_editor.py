"""Looking around a picture, at the editor and the shell, and comparing it with the look before."""

from dataclasses import replace

from wherewasi.capture.editor_context import Earlier, surround
from wherewasi.editors import last_command
from wherewasi.editors.known_files import written_at
from wherewasi.editors.read_state import read_editor_state
from wherewasi.engine import Engine
from wherewasi.git.repository import Repository
from wherewasi.git.worktree_state import Picture, Surroundings, take_picture
from wherewasi.model.cursors import EditorState, EditorView
from wherewasi.model.places import Checkout, Place
from wherewasi.model.text import DAY
from wherewasi.projects.branch_identity import identify_place
from wherewasi.store import snapshots


def observe(
    engine: Engine,
    repository: Repository,
    checkout: Checkout,
    picture: Picture,
    focused_file: str | None = None,
    view: EditorView | None = None,
    before: Picture | None = None,
) -> Picture:
    """Without a picture from `before`, the branch's last snapshot stands in."""
    if before:
        earlier: Earlier | None = Earlier.of_picture(before)
    else:
        earlier = _last_look(
            engine, identify_place(engine.store, repository, checkout, picture.life, engine.now())
        )
    editor = read_editor_state(engine.home, repository.root, view)
    picture = _with_open_files(repository, picture, editor, focused_file)
    # A command from before the last switch was about another branch.
    since = max(written_at(repository.git_dir / "HEAD"), engine.now() - DAY / 2)
    command = last_command.last_command(repository.root, since)
    return surround(repository, picture, earlier, editor, command, focused_file)


def as_last_seen(engine: Engine, place: Place, picture: Picture, editor: EditorState) -> Picture:
    """For a branch that has just been checked out, while the editor still shows the one before."""
    around = earlier.around if (earlier := _last_look(engine, place)) else Surroundings()
    left_behind = editor.files[0] if editor.files and around.spots else None
    return replace(picture, around=replace(around, left_behind=left_behind))


def _with_open_files(
    repository: Repository, picture: Picture, editor: EditorState, focused_file: str | None
) -> Picture:
    """Look again if a flood or a limit may have taken a file that turns out to be open."""
    open_files = [cursor.path for cursor in editor.files]
    if not any(picture.may_have_cut(path) for path in open_files):
        return picture
    again = take_picture(repository, focused_file, picture.head, open_files)
    return again if again.head == picture.head else picture


def _last_look(engine: Engine, place: Place) -> Earlier | None:
    with engine.store.reading() as connection:
        last = snapshots.newest_here(connection, place)
    return Earlier.of_snapshot(engine.store, last) if last else None
