"""Each editor's way of being told files and positions. Paths are absolute, so none reads as an option."""

import re
from collections.abc import Sequence
from pathlib import Path

from wherewasi.editors.catalog import Editor
from wherewasi.editors.positions import Spot

_PLACEHOLDER = re.compile(r"\{(path|line|column)\}")


def arguments_for(editor: Editor, root: Path, spots: Sequence[Spot]) -> list[str]:
    """The first spot ends up in front. Most editors leave the last file there, and some the first."""
    front, backwards = spots[0], spots[::-1]
    match editor.family:
        case "vscode":
            return [str(root), "--goto", *map(_suffixed, spots)]
        case "zed":
            return [str(root), *map(_suffixed, backwards)]
        case "jetbrains":
            marked = (_marked(spot, "--line {} --column {}", -1) for spot in backwards)
            return [str(root), *(word for words in marked for word in words)]
        case "geany":
            return [_suffixed(spot, -1) for spot in backwards]
        case "helix":
            return [*map(_suffixed, spots)]
        case "emacs":
            return [word for spot in backwards for word in _marked(spot, "+{}:{}")]
        case "nano":
            return [word for spot in spots for word in _marked(spot, "+{},{}")]
        case "plus":
            return [*_marked(front, "+{}:{}"), *(spot.path for spot in spots[1:])]
        case "vim" | "neovim":
            visits = [f"silent argument {at} | {_vim_move(spot)}" for at, spot in enumerate(spots, 1)]
            return ["-c", " | ".join(reversed(visits)), "--", *(spot.path for spot in spots)]
        case "gvim":
            return ["--remote-silent", f"+{_vim_move(front)}", *(spot.path for spot in spots)]
        case _:
            return [*map(_suffixed, backwards)]


def filled(words: Sequence[str], spot: Spot) -> list[str]:
    """The user's own command. It is split before it is filled, so a path stays one word whatever it holds."""
    values = {"path": spot.path, "line": str(spot.line or 1), "column": str(spot.column or 1)}
    command = [_PLACEHOLDER.sub(lambda found: values[found[1]], word) for word in words]
    return command if any("{path}" in word for word in words) else [*command, spot.path]


def _suffixed(spot: Spot, shift: int = 0) -> str:
    return f"{spot.path}:{spot.line}:{(spot.column or 1) + shift}" if spot.line else spot.path


def _marked(spot: Spot, mark: str, shift: int = 0) -> list[str]:
    return [*(mark.format(spot.line, (spot.column or 1) + shift).split() if spot.line else ()), spot.path]


def _vim_move(spot: Spot) -> str:
    """Vim counts columns in bytes, and a line of 0 leaves the cursor where it is."""
    line, characters = spot.line or 0, (spot.column or 1) - 1
    return f"call cursor({line},{f'1+max([0,byteidx(getline({line}),{characters})])' if line else 0})"
