"""Opening files in a Neovim or an Emacs that is already running. No buffer's unsaved text is touched."""

import os
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

from wherewasi.editors.catalog import editor_running_as
from wherewasi.editors.positions import EditorPosition, path_in
from wherewasi.editors.processes import Process, own_processes
from wherewasi.editors.readers.emacs import open_in
from wherewasi.editors.readers.neovim import positions_in
from wherewasi.editors.servers import emacs, neovim
from wherewasi.editors.terminals import select_tmux_pane
from wherewasi.model.errors import UnavailableError

# Visual, Select and the command line, in which the next key would act on what has just been opened.
_MODES_TO_LEAVE = "vV\x16sS\x13c"
_ESCAPES = 10
_ESCAPE_SECONDS = 0.05

# Names are never part of a command, so none needs escaping.
_SHOW_IN_NEOVIM = """
local function holds_a_file(window)
  local it = vim.bo[vim.api.nvim_win_get_buf(window)]
  local is_fixed = vim.fn.exists("+winfixbuf") == 1 and vim.wo[window].winfixbuf
  local floats = vim.api.nvim_win_get_config(window).relative ~= ""
  return it.buftype == "" and not is_fixed and not floats and not (it.modified and it.bufhidden ~= "")
end
if not holds_a_file(vim.api.nvim_get_current_win()) then
  local other = vim.tbl_filter(holds_a_file, vim.api.nvim_tabpage_list_wins(0))[1]
  if other then vim.api.nvim_set_current_win(other) else vim.cmd("tabnew") end
end
for index, position in ipairs(positions) do
  local buffer = vim.fn.bufadd(position[1])
  local shown = index == #positions and vim.fn.win_findbuf(buffer)[1]
  vim.bo[buffer].buflisted = true
  if shown then vim.api.nvim_set_current_win(shown) else vim.cmd("silent hide buffer " .. buffer) end
  if not vim.bo.modified then vim.cmd("silent! checktime " .. buffer) end
  if position[2] > 0 then
    local line = math.min(position[2], vim.fn.line("$"))
    local text = vim.fn.getline(line)
    local column = vim.fn.byteidxcomp(text, position[3] - 1)
    vim.fn.cursor(line, 1 + (column < 0 and #text or column))
    vim.cmd("normal! zvzz")
  end
end
"""
# Each is put off a moment, so that a question of the editor's own waits for the user and not for us.
_LATER_IN_NEOVIM = f"local positions = ... vim.schedule(function() {_SHOW_IN_NEOVIM} end)"
_SHOW_IN_EMACS = """
(let ((frame (car (filtered-frame-list
                   (lambda (it) (and (not (and (daemonp) (eq it terminal-frame))) (not (frame-parent it)))))))
      (positions (list %s)))
  (when (and frame (not (and (daemonp) (eq (selected-frame) terminal-frame))))
    (setq frame (selected-frame)))
  (when frame
    (run-at-time 0 nil
      (lambda (frame positions)
        (select-frame-set-input-focus frame)
        (when (window-minibuffer-p) (select-window (get-mru-window frame)))
        (dolist (position positions)
          (let ((open (find-buffer-visiting (car position))))
            (pop-to-buffer-same-window (or open (find-file-noselect (car position))))
            (unless (or (buffer-modified-p) (verify-visited-file-modtime)) (revert-buffer t t t))
            (when (> (nth 1 position) 0)
              (widen)
              (goto-char (point-min))
              (forward-line (1- (nth 1 position)))
              (goto-char (min (line-end-position) (+ (point) (1- (nth 2 position)))))
              (dolist (window (get-buffer-window-list nil nil t)) (set-window-point window (point)))))))
      frame positions))
  (if frame "shown" ""))
"""


def show_in_neovim(root: Path, positions: Sequence[EditorPosition]) -> bool:
    """Whether one was at work in the checkout. One in another project is left to that."""
    ranked = [(_claim(*each, root), each) for each in neovim.sockets_of(_running("neovim"))]
    claim, found = max(ranked, key=lambda each: each[0], default=(0, None))
    if not claim or found is None:
        return False
    process, socket = found
    try:
        with closing(neovim.Neovim(socket)) as editor:
            _stop_waiting(editor)
            editor.run(
                _LATER_IN_NEOVIM,
                [(os.fsencode(it.path), it.line or 0, it.column or 1) for it in positions[::-1]],
            )
    except OSError as error:
        raise UnavailableError(
            f"Neovim did not open the files: {error}.", "Finish what it is doing or asking, and try again."
        ) from error
    select_tmux_pane(process)
    return True


def emacs_server(root: Path) -> emacs.Server | None:
    """The one with files of the checkout, or else the newest."""
    servers = emacs.servers_of(_running("emacs"))
    for server in servers if len(servers) > 1 else ():
        with suppress(OSError):
            if open_in(server, root):
                return server
    return next(iter(servers), None)


def show_in_emacs(server: emacs.Server, positions: Sequence[EditorPosition]) -> bool:
    """False if it is a daemon with no frame."""
    listed = " ".join(
        f"(list {emacs.lisp_string(it.path)} {it.line or 0} {it.column or 1})" for it in positions[::-1]
    )
    try:
        return bool(emacs.evaluate(server, _SHOW_IN_EMACS % listed))
    except OSError as error:
        raise UnavailableError(
            f"Emacs did not open the files: {error}.",
            "Finish what it is doing, or press C-g there, and try again.",
        ) from error


def _running(name: str) -> list[Process]:
    return own_processes(lambda program: (editor := editor_running_as(program)) and editor.name == name)


def _claim(process: Process, socket: str, root: Path) -> int:
    """Having a file of the checkout counts for more than having been started in it."""
    started_here = int(bool(process.folder and process.folder.is_relative_to(root)))
    with suppress(OSError), closing(neovim.Neovim(socket)) as editor:
        if not editor.waiting_in():
            if not editor.run("return #vim.api.nvim_list_uis() > 0 and not vim.g.vscode"):
                return 0
            return started_here + 2 * any(path_in(root, position.path) for position in positions_in(editor))
    return started_here or int(
        any(path_in(root, str((process.folder or root) / it)) for it in process.arguments)
    )


def _stop_waiting(editor: neovim.Neovim) -> None:
    """Escape drops a half-typed command or a prompt. While inserting it could end up in the text."""
    for _ in range(_ESCAPES):
        mode, is_waiting = editor.mode()
        if not is_waiting and mode[0] not in _MODES_TO_LEAVE:
            return
        if is_waiting and mode[0] in "iRct":
            break
        editor.call("nvim_input", "<Esc>")
        time.sleep(_ESCAPE_SECONDS)
    raise BlockingIOError("it is waiting for a key")
