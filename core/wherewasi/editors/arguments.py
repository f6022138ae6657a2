"""Each editor's way of being told files and positions. Paths are absolute, so none reads as an option."""

import re
from collections.abc import Sequence
from pathlib import Path

from wherewasi.editors.catalog import Editor
from wherewasi.editors.jetbrains_projects import projects_at
from wherewasi.editors.known_files import written_at
from wherewasi.editors.positions import EditorPosition

_PLACEHOLDER = re.compile(r"\{(path|line|column)\}")


def arguments_for(editor: Editor, root: Path, positions: Sequence[EditorPosition]) -> list[str]:
    """The first position ends up in front. Most editors leave the last file there, and some the first."""
    front, backwards = positions[0], positions[::-1]
    match editor.family:
        case "vscode":
            return [str(root), "--goto", *map(_suffixed, positions)]
        case "zed":
            return [str(root), *map(_suffixed, backwards)]
        case "jetbrains":
            marked = (_marked(position, "--line {} --column {}", -1) for position in backwards)
            return [str(_project(root, front)), *(word for words in marked for word in words)]
        case "geany":
            return [_suffixed(position, -1) for position in backwards]
        case "helix":
            return [*map(_suffixed, positions)]
        case "emacs":
            return [word for position in backwards for word in _marked(position, "+{}:{}")]
        case "nano":
            return [word for position in positions for word in _marked(position, "+{},{}")]
        case "plus":
            return [*_marked(front, "+{}:{}"), *(position.path for position in positions[1:])]
        case "vim" | "neovim":
            commands = [
                f"silent argument {at} | {_vim_move(position)}" for at, position in enumerate(positions, 1)
            ]
            return ["-c", " | ".join(reversed(commands)), "--", *(position.path for position in positions)]
        case "gvim":
            return ["--remote-silent", f"+{_vim_move(front)}", *(position.path for position in positions)]
        case _:
            return [*map(_suffixed, backwards)]


def filled(words: Sequence[str], position: EditorPosition) -> list[str]:
    """The user's own command. It is split before it is filled, so a path stays one word whatever it holds."""
    values = {"path": position.path, "line": str(position.line or 1), "column": str(position.column or 1)}
    command = [_PLACEHOLDER.sub(lambda found: values[found[1]], word) for word in words]
    return command if any("{path}" in word for word in words) else [*command, position.path]


def _project(root: Path, front: EditorPosition) -> Path:
    """Return the last used JetBrains project around a file. Another folder would become a new one."""
    folders = (folder for folder in Path(front.path).parents if folder.is_relative_to(root))
    used_at = {it: written_at(it.settings / "workspace.xml") for at in folders for it in projects_at(at)}
    return max(used_at, key=used_at.__getitem__).opened_by if any(used_at.values()) else root


def _suffixed(position: EditorPosition, shift: int = 0) -> str:
    return (
        f"{position.path}:{position.line}:{(position.column or 1) + shift}"
        if position.line
        else position.path
    )


def _marked(position: EditorPosition, mark: str, shift: int = 0) -> list[str]:
    return [
        *(mark.format(position.line, (position.column or 1) + shift).split() if position.line else ()),
        position.path,
    ]


def _vim_move(position: EditorPosition) -> str:
    """Vim counts columns in bytes, and a line of 0 leaves the cursor where it is."""
    line, characters = position.line or 0, (position.column or 1) - 1
    return f"call cursor({line},{f'1+max([0,byteidx(getline({line}),{characters})])' if line else 0})"
